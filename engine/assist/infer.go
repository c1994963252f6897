package assist

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// An Inference is the strategy that has the model write a schema from the first page of each host,
// and reads later pages by it with no call. Its members are set before any use.
type Inference struct {
	Goal   string
	Locale string
	// After this many failed pages in a row the next page is inferred from again; with 0, never.
	ReinferAfter int
	// MaxReinferences bounds that for each host. From then on the last schema stays.
	MaxReinferences int

	assistant *Assistant
	hosts     keyed[inferred]
	latest    sync.Map // of *crawl.Schema, by host
}

type inferred struct {
	schema   *crawl.Schema
	asked    int
	failures int
}

// Infer gives an inference with the default bounds. The goal may be empty.
func (a *Assistant) Infer(goal string) *Inference {
	return &Inference{Goal: goal, ReinferAfter: 3, MaxReinferences: 3, assistant: a}
}

// ID implements [crawl.Strategy].
func (n *Inference) ID() string { return fmt.Sprint("infer ", n.assistant.ID(), n.Goal, n.Locale) }

// Schemas gives the fields that were last inferred for each host.
func (n *Inference) Schemas() map[string][]crawl.Field {
	schemas := map[string][]crawl.Field{}
	for host, schema := range n.latest.Range {
		schemas[host.(string)] = schema.(*crawl.Schema).Fields()
	}
	return schemas
}

// Extract implements [crawl.Strategy].
func (n *Inference) Extract(ctx context.Context, page *crawl.Page) ([]crawl.Record, error) {
	if !page.IsHTML() {
		page.Warn("infer", "it gives no record, as a schema is inferred only for HTML")
		return nil, nil
	}
	schema, err := n.schemaFor(ctx, page)
	if err != nil {
		return nil, n.assistant.endsRun(err)
	}
	d, err := n.assistant.read(ctx, schema, page)
	if err != nil {
		return nil, err
	}
	host, release := n.hosts.hold(weburl.Host(page.URL))
	defer release()
	if host.schema == schema {
		if host.failures++; d.invalid == nil {
			host.failures = 0
		}
	}
	return d.record(page, ""), nil
}

func (n *Inference) schemaFor(ctx context.Context, page *crawl.Page) (*crawl.Schema, error) {
	name := weburl.Host(page.URL)
	host, release := n.hosts.hold(name)
	defer release()
	if host.schema != nil && (n.ReinferAfter == 0 || host.failures < n.ReinferAfter) {
		return host.schema, nil
	}
	host.failures = 0
	if host.asked++; host.asked > 1+n.MaxReinferences {
		if host.schema == nil {
			return nil, crawl.Fatal(fmt.Errorf("no schema could be inferred for %s from %d pages; try another goal or model", name, 1+n.MaxReinferences))
		}
		if host.asked == 2+n.MaxReinferences {
			n.assistant.options.Warn(fmt.Sprintf("the schema of %s keeps failing, and stays as it is after %d more inferences", name, n.MaxReinferences))
		}
		return host.schema, nil
	}
	schema, err := n.infer(ctx, page, host.schema)
	switch {
	case err == nil:
		host.schema = schema
		n.latest.Store(name, schema)
	case host.schema == nil:
		return nil, err
	default:
		page.Warn("model", "the old schema stays: "+err.Error())
	}
	return host.schema, nil
}

func (n *Inference) infer(ctx context.Context, page *crawl.Page, old *crawl.Schema) (schema *crawl.Schema, err error) {
	shown, err := TrimmedHTML(page, n.assistant.Settings(RoleInfer).MaxInput)
	if err != nil {
		return nil, err
	}
	question := "Goal: " + cmp.Or(n.Goal, "the main facts of the page")
	if old != nil {
		question += "\nKeep these names and types where they fit: " + value.JSON(formOf(old.Fields()))
	}
	err = n.assistant.Ask(ctx, RoleInfer, question+"\n\nPage:\n"+shown, nil, func(reply Reply) error {
		proposal, err := reply.JSON()
		if err == nil {
			schema, err = n.keepWorking(ctx, page, FieldsOf(proposal))
		}
		return err
	})
	return schema, err
}

// keepWorking makes a schema of the proposed fields that give a value on the page.
func (n *Inference) keepWorking(ctx context.Context, page *crawl.Page, fields []crawl.Field) (*crawl.Schema, error) {
	schema, err := crawl.NewSchema(fields...)
	if err == nil {
		err = schema.SetLocale(n.Locale)
	}
	if err != nil {
		return nil, err
	}
	data, _, err := schema.Read(ctx, page)
	if err != nil {
		return nil, err
	}
	if fields = slices.DeleteFunc(slices.Clone(fields), func(f crawl.Field) bool { return !hasValue(data.Get(f.Field)) }); len(fields) == 0 {
		return nil, errors.New("none of its selectors gives a value on the page")
	}
	return schema.With(fields...)
}

// FieldsOf reads a schema as models write one: a list of fields, an object with such a list under
// "fields", or an object that maps each name to its selector.
func FieldsOf(proposal any) (fields []crawl.Field) {
	fieldOf := func(name string, spec *value.Object) crawl.Field {
		return crawl.Field{Field: name, Selector: spec.Text("selector"), Type: spec.Text("type"), Attr: spec.Text("attr"),
			IsList: spec.Bool("is_list"), Children: FieldsOf(spec.Get("children"))}
	}
	list, _ := proposal.([]any)
	for _, item := range list {
		spec, _ := item.(*value.Object)
		fields = append(fields, fieldOf(cmp.Or(spec.Text("field"), spec.Text("name")), spec))
	}
	object, _ := proposal.(*value.Object)
	if object.Has("fields") {
		return FieldsOf(object.Get("fields"))
	}
	for _, name := range object.Keys() {
		fields = append(fields, fieldOf(name, cmp.Or(object.Object(name), value.NewObject("selector", object.Text(name)))))
	}
	return fields
}

package assist

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// repairsPerHost bounds the questions, whether or not they gave a repair.
const repairsPerHost = 5

// repairs are those of one schema on one host.
type repairs struct {
	kept  []*crawl.Schema
	asked int
}

// heal reads the page by each repair that was kept, and then by a new one. If none passes, the first result stands.
func (h *helped) heal(ctx context.Context, page *crawl.Page, first draft) draft {
	known, release := h.repairs.hold(weburl.Host(page.URL))
	defer release()
	for _, schema := range known.kept {
		if d, ok := h.readRepaired(ctx, schema, page, first); ok {
			return d
		}
	}
	if known.asked++; known.asked > repairsPerHost {
		if known.asked == repairsPerHost+1 {
			h.assistant.options.Warn(fmt.Sprintf("no more repairs of the schema are asked for on %s, after %d", weburl.Host(page.URL), repairsPerHost))
		}
		return first
	}
	schema, changes, err := h.proposeRepair(ctx, page, first)
	if err != nil {
		page.Warn("model", "no repair: "+err.Error())
	}
	if schema == nil {
		return first
	}
	d, ok := h.readRepaired(ctx, schema, page, first)
	if !ok {
		return first
	}
	known.kept = append(known.kept, schema)
	page.Warn("repaired", "the model changed "+strings.Join(changes, "; "))
	return d
}

// readRepaired takes only the doubted fields from a repair: where the user's own selector works, it wins.
func (h *helped) readRepaired(ctx context.Context, schema *crawl.Schema, page *crawl.Page, first draft) (draft, bool) {
	repaired, err := h.assistant.read(ctx, schema, page)
	if err != nil {
		return first, false
	}
	d := draft{data: first.data.Without()}
	for _, name := range first.doubted() {
		if itemsIn(repaired.data.Get(name)) < itemsIn(first.data.Get(name)) { // it passes by leaving out the items that failed
			return first, false
		}
		d.data.Set(name, repaired.data.Get(name))
	}
	return d, h.assistant.options.Validate(d.data) == nil
}

// proposeRepair gives a nil schema when the model has no proposal.
func (h *helped) proposeRepair(ctx context.Context, page *crawl.Page, first draft) (schema *crawl.Schema, changes []string, err error) {
	most := h.assistant.Settings(RoleRepair).MaxInput
	shown, err := TrimmedHTML(page, most)
	if err != nil {
		return nil, nil, err
	}
	fields, _ := value.FromGo(h.Fields()) // they are plain data
	question := fmt.Sprintf("Schema:\n%s\n\nResult:\n%s\n\nIt failed: %v\n\nPage:\n%s", value.JSON(fields), Clip(value.JSON(first.data), most/8), first.invalid, shown)
	err = h.assistant.askObject(ctx, RoleRepair, question, func(reply *value.Object) (err error) {
		schema, changes = nil, nil
		if repaired := withSelectors(h.Fields(), "", reply, &changes); changes != nil {
			schema, err = h.With(repaired...)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return schema, changes, nil
}

// withSelectors gives a copy of the fields with the proposed selectors. Names, types and shapes cannot change.
func withSelectors(fields []crawl.Field, prefix string, proposals *value.Object, changes *[]string) []crawl.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		field, path := &fields[i], prefix+fields[i].Field
		selector, attr := proposals.Text(path), field.Attr
		if proposal := proposals.Object(path); proposal != nil {
			selector, attr = proposal.Text("selector"), proposal.Text("attr")
		}
		if selector != "" && (selector != field.Selector || attr != field.Attr) {
			field.Selector, field.Attr = selector, attr
			if len(field.Children) == 0 {
				field.Kind = "css"
			}
			*changes = append(*changes, fmt.Sprintf("the selector of %s to %q", path, selector))
		}
		field.Children = withSelectors(field.Children, path+".", proposals, changes)
	}
	return fields
}

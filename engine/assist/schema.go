package assist

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// Schema gives the strategy that reads pages by a schema, with the help that the preset turns on.
// A field whose value came from the model is named under _origin.
func (a *Assistant) Schema(schema *crawl.Schema, preset Preset) crawl.Strategy {
	if !preset.Fallback && !preset.Heal && !preset.ModelFirst {
		return schema
	}
	return &helped{Schema: schema, assistant: a, preset: preset}
}

type helped struct {
	*crawl.Schema
	assistant *Assistant
	preset    Preset
	repairs   keyed[repairs] // by host
}

// A draft is a page's record so far.
type draft struct {
	data     *value.Object
	problems []crawl.Problem
	invalid  error
	proposed []string // the top-level fields that hold a value of the model's
}

func (a *Assistant) read(ctx context.Context, schema *crawl.Schema, page *crawl.Page) (d draft, err error) {
	if d.data, d.problems, err = schema.Read(ctx, page); err == nil {
		d.invalid = a.options.Validate(d.data)
	}
	return d, err
}

// record reports what is still wrong, and marks what the model gave.
func (d draft) record(page *crawl.Page, model string) []crawl.Record {
	for _, problem := range d.problems {
		if name := topOf(problem.Field); isIncomplete(d.data.Get(name)) {
			page.Warn(problem.Field, problem.Reason)
		}
	}
	if len(d.proposed) == 0 {
		return []crawl.Record{{Data: d.data}}
	}
	origins := value.NewObject()
	for _, name := range d.proposed {
		origins.Set(name, value.NewObject("model", model))
	}
	data := d.data.Without()
	data.Set("_origin", origins)
	return []crawl.Record{{Data: data}}
}

func topOf(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

func isIncomplete(v any) bool { return crawl.Validate(value.NewObject("v", v)) != nil }

// doubted names the top-level fields to be replaced: the incomplete ones or, when the caller's own
// validator found fault with a complete record, all.
func (d draft) doubted() []string {
	names := slices.DeleteFunc(slices.Clone(d.data.Keys()), func(name string) bool { return !isIncomplete(d.data.Get(name)) })
	if len(names) == 0 {
		return d.data.Keys()
	}
	return names
}

func (h *helped) ID() string { return fmt.Sprint(h.Schema.ID(), h.assistant.ID(), h.preset) }

func (h *helped) Extract(ctx context.Context, page *crawl.Page) ([]crawl.Record, error) {
	extract := h.selectorsFirst
	if h.preset.ModelFirst {
		extract = h.modelFirst
	}
	d, err := extract(ctx, page)
	if err != nil {
		return nil, err
	}
	return d.record(page, h.assistant.Settings(RoleExtract).Model), context.Cause(ctx)
}

func (h *helped) bySelectors(ctx context.Context, page *crawl.Page) (draft, error) {
	d, err := h.assistant.read(ctx, h.Schema, page)
	if err == nil && d.invalid != nil && h.preset.Heal && page.IsHTML() {
		d = h.heal(ctx, page, d)
	}
	return d, err
}

func (h *helped) selectorsFirst(ctx context.Context, page *crawl.Page) (draft, error) {
	d, err := h.bySelectors(ctx, page)
	if err != nil || d.invalid == nil || !h.preset.Fallback {
		return d, err
	}
	filled, err := h.assistant.fill(ctx, h.Schema, page, d.doubted())
	if err != nil {
		page.Warn("model", "no help: "+err.Error())
		return d, nil
	}
	return d.mendedBy(filled), nil
}

func (h *helped) modelFirst(ctx context.Context, page *crawl.Page) (draft, error) {
	d, err := h.assistant.fill(ctx, h.Schema, page, nil)
	if err != nil || d.invalid == nil || !page.IsHTML() {
		return d, h.assistant.endsRun(err)
	}
	selected, err := h.bySelectors(ctx, page)
	if err != nil {
		return d, err
	}
	return d.mendedBy(selected), nil
}

// mendedBy takes from another draft each doubted field that it has whole, or of which d has nothing.
func (d draft) mendedBy(other draft) draft {
	mended := draft{data: d.data.Without(), problems: slices.Concat(d.problems, other.problems), proposed: d.proposed}
	for _, name := range d.doubted() {
		v := other.data.Get(name)
		if !hasValue(v) || isIncomplete(v) && hasValue(d.data.Get(name)) || itemsIn(v) < itemsIn(d.data.Get(name)) {
			continue
		}
		mended.data.Set(name, v)
		mended.proposed = slices.DeleteFunc(mended.proposed, func(known string) bool { return known == name })
		if slices.Contains(other.proposed, name) {
			mended.proposed = append(mended.proposed, name)
		}
	}
	return mended
}

func itemsIn(v any) int {
	list, _ := v.([]any)
	return len(list)
}

func hasValue(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, hasValue)
	case *value.Object:
		return slices.ContainsFunc(v.Keys(), func(name string) bool { return hasValue(v.Get(name)) })
	}
	return !isIncomplete(v)
}

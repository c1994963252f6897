package word

import (
	"errors"
	"strconv"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/office"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

// chart puts the values that were saved with a chart after its paragraph.
func (r *reader) chart() {
	part := r.links.ByID(r.x.RelationshipID()).Target
	if !r.p.Has(part) {
		r.doc.Warn("the part of a chart is missing")
		return
	}
	r.charts++
	name, ctx := "chart "+strconv.Itoa(r.charts), r.doc.Context()
	r.x.Fail(limits.Charge(ctx, r.p.Size(part)))
	r.x.Fail(r.p.Scan(part, func(x *opc.Scanner) {
		r.boxed = append(r.boxed, office.ReadChart(ctx, x, layout.Box{}).Blocks(name, layout.Place{Path: name})...)
	}))
}

// chunk reads a file that Word merges into the body when it opens the document (w:altChunk).
// Programs that make Word files from HTML put all their content there.
func (r *reader) chunk() error {
	part := r.links.ByID(r.x.RelationshipID()).Target
	data, err := r.p.Read(part)
	if err != nil {
		return err
	}
	if err := r.merge(layout.BytesSource(part, data)); err != nil {
		return fault.New(part, "open and save the file in Word, which merges it", "content that it holds as another file cannot be read: %w", causeOf(err))
	}
	return nil
}

func (r *reader) merge(source layout.Source) error {
	inner, err := r.open(source)
	if err != nil {
		return err
	}
	defer inner.Close()
	blocks, err := inner.Blocks()
	for _, block := range blocks {
		if block.Role == layout.RoleHeader || block.Role == layout.RoleFooter {
			continue
		}
		if block.Place = (layout.Place{}); block.Table != nil {
			own := flow.NewTable(len(r.tables))
			own.Cells, own.HeaderRows, own.Nested = block.Table.Cells, block.Table.HeaderRows, r.tableDepth > 0
			block.Table, block.Place, r.tables = own, own.Place, append(r.tables, own)
		}
		r.out = append(r.out, block)
	}
	for _, warning := range inner.Warnings() {
		r.doc.Warn(warning)
	}
	return err
}

// causeOf drops a remedy that is for a file of its own.
func causeOf(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Err
	}
	return err
}

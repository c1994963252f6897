// Package word reads Word (DOCX) and OpenDocument (ODT) texts as blocks.
//
// A document reads as it would with its tracked changes accepted: automatic numbers are
// computed, fields give their saved result, and hidden text and unfilled placeholders are left
// out. Headers, footers, notes and comments are blocks outside the body. There are no pages.
package word

import (
	"context"

	"github.com/ocw-doc/ocw-doc/internal/office"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

const (
	warnPending = "it has tracked changes that are pending; it was read as if they were accepted"
	warnHidden  = "hidden text was left out"
	warnStruck  = "some text is struck through; it was read like the rest"
)

// content is what either format gives.
type content struct {
	blocks     []layout.Block
	tables     []*layout.Table
	properties layout.Properties
}

// An Opener reads a file of another format that a Word file holds as a part of its body.
type Opener func(layout.Source) (*layout.Document, error)

// Read reads a DOCX, DOCM, DOTX or ODT file, which it tells apart by content.
func Read(ctx context.Context, p *opc.Package, name string, options layout.ReadOptions, open Opener) (*layout.Document, error) {
	doc := layout.NewDocument(ctx, layout.KindHTML, "docx", name)
	var found content
	var err error
	if p.Has("content.xml") {
		doc.Format = "odt"
		found, err = readODT(doc, p, options.HiddenText)
	} else {
		found, err = readDOCX(doc, p, options.HiddenText, open)
	}
	if err != nil {
		return nil, err
	}
	if hasStruckText(found.blocks) {
		doc.Warn(warnStruck)
	}
	doc.Flow = func() ([]layout.Block, error) { return found.blocks, nil }
	doc.Grids = func() ([]*layout.Table, error) { return found.tables, nil }
	doc.Properties = func() (properties layout.Properties, err error) {
		properties = found.properties
		properties.Metadata, err = office.Metadata(p)
		return properties, err
	}
	return doc, nil
}

func hasStruckText(blocks []layout.Block) bool {
	var all layout.Style
	gather := func(spans []layout.Span) {
		for _, span := range spans {
			all |= span.Style
		}
	}
	for i := range blocks {
		if gather(blocks[i].Spans); blocks[i].Table != nil {
			for _, cell := range blocks[i].Table.Cells {
				gather(cell.Spans)
			}
		}
	}
	return all&layout.Struck != 0
}

package layout

import (
	"errors"
	"io"
	"sort"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// flowView shows a document through its blocks.
type flowView struct{ d *Document }

func (v flowView) blocks() ([]Block, error) {
	if v.d.Flow == nil {
		return nil, nil
	}
	return v.d.Flow()
}

func (v flowView) rowText() (Text, error) { return v.d.Prose() }

func (v flowView) data() (any, error) {
	text, err := v.d.RowText()
	return text.String, err
}

func (v flowView) member(name string) (any, error) {
	data, err := v.d.Data()
	object, _ := data.(*value.Object)
	return object.Get(name), err
}

func (v flowView) writeText(w io.Writer) error {
	blocks, err := v.d.Blocks()
	if err != nil {
		return err
	}
	var text strings.Builder
	for i := range blocks {
		text.WriteString(blocks[i].shown())
		text.WriteByte('\n')
	}
	_, err = io.WriteString(w, text.String())
	return err
}

func (v flowView) writeJSON(w io.Writer) error {
	data, err := v.d.Data()
	if err != nil {
		return err
	}
	return writeJSONLine(w, data)
}

func (v flowView) writeMarkdown(w io.Writer) error { return v.writeText(w) }

// WriteOutline writes the tree of sections.
func (d *Document) WriteOutline(w io.Writer) error { return errors.ErrUnsupported }

func writeJSONLine(w io.Writer, data any) error {
	line, err := value.AppendJSON(nil, data)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

// shown is a block's text as a reader sees it: after its number, or as rows of tab-separated cells.
func (b *Block) shown() string {
	switch {
	case b.Table != nil:
		var text strings.Builder
		row, col := 0, 0
		for _, cell := range b.Table.Cells {
			if cell.Row != row && text.Len() > 0 {
				text.WriteByte('\n')
				col = 0
			}
			for ; col < cell.Col; col++ {
				text.WriteByte('\t')
			}
			row = cell.Row
			text.WriteString(value.Collapse(cell.Text))
		}
		return text.String()
	case b.Number != "":
		return b.Number + " " + b.Text
	}
	return b.Text
}

func (d *Document) prose() (Text, error) {
	blocks, err := d.Blocks()
	var text strings.Builder
	var starts []int
	var places []Place
	for i := range blocks {
		if blocks[i].Role >= RoleHeader {
			continue
		}
		if len(starts) > 0 {
			text.WriteByte('\n')
		}
		starts, places = append(starts, text.Len()), append(places, blocks[i].Place)
		text.WriteString(blocks[i].shown())
	}
	locate := func(start, _ int) Place {
		if len(places) == 0 {
			return Place{}
		}
		return places[max(0, sort.SearchInts(starts, start+1)-1)]
	}
	return Text{String: text.String(), Locate: locate}, err
}

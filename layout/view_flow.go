package layout

import (
	"io"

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
	if found, err := v.d.beside(name); found != nil || err != nil {
		return found, err
	}
	data, err := v.d.Data()
	object, _ := data.(*value.Object)
	return object.Get(name), err
}

// writeText writes a line for each paragraph and each row of a table.
func (v flowView) writeText(w io.Writer) error {
	blocks, err := v.d.plainBlocks()
	if err != nil {
		return err
	}
	length := 0
	for i := range blocks {
		length += len(blocks[i].Text) + 1
	}
	text := make([]byte, 0, length)
	for i := range blocks {
		text = append(append(text, blocks[i].shown()...), '\n')
	}
	_, err = w.Write(text)
	return err
}

func (v flowView) writeJSON(w io.Writer) error {
	data, err := v.d.Data()
	if err != nil {
		return err
	}
	return writeJSONLine(w, data)
}

// writeJSONWith adds members that are otherwise built only on demand to an object, and writes it.
func (v flowView) writeJSONWith(w io.Writer, object *value.Object, names ...string) error {
	for _, name := range names {
		member, err := v.d.beside(name)
		if err != nil {
			return err
		}
		object.Set(name, member)
	}
	return writeJSONLine(w, object)
}

func writeJSONLine(w io.Writer, data any) error {
	line, err := value.AppendJSON(nil, data)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

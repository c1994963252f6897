package layout

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// dataView shows JSON, JSON Lines and YAML. As text, each scalar is a line: "name: value".
type dataView struct{ flowView }

// blockBytes is about what a block takes in memory, apart from its text.
const blockBytes = 256

func (v dataView) data() (any, error) { return v.d.Tree, nil }

func (v dataView) member(name string) (any, error) { return value.Member(v.d.Tree, name) }

func (v dataView) blocks() (blocks []Block, err error) {
	err = walkScalars(v.d.Tree, "", []byte("$"), func(line string, path []byte) error {
		blocks = append(blocks, Block{Text: line, Place: Place{Path: string(path)}})
		return limits.Charge(v.d.ctx, int64(blockBytes+len(line)))
	})
	return blocks, err
}

func (v dataView) writeText(w io.Writer) error {
	out := bufio.NewWriter(w)
	err := walkScalars(v.d.Tree, "", nil, func(line string, _ []byte) error {
		_, err := out.WriteString(line + "\n")
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// walkScalars visits each scalar with its JSONPath. The items of a list go by the list's name.
func walkScalars(data any, name string, path []byte, visit func(line string, path []byte) error) error {
	if object, ok := value.Plain(data).(*value.Object); ok {
		for key, member := range object.All() {
			if err := walkScalars(member, key+": ", append(append(path, '.'), key...), visit); err != nil {
				return err
			}
		}
		return nil
	}
	if value.IsScalar(data) {
		if written, ok := data.(*value.Sourced); ok && written.Display != nil {
			return visit(name+written.Display.Show(written.Value), path)
		}
		return visit(name+value.Text(data), path)
	}
	var i int64
	for item, err := range value.Items(data) {
		if err == nil {
			err = walkScalars(item, name, append(strconv.AppendInt(append(path, '['), i, 10), ']'), visit)
		}
		if err != nil {
			return err
		}
		i++
	}
	return nil
}

// rowText gives a string as it is, a list of strings as lines, and anything else as JSON.
func (v dataView) rowText() (Text, error) {
	text := Text{Locate: func(int, int) Place { return Place{Path: "$"} }}
	if whole, isText := v.d.Tree.(string); isText {
		text.String = whole
		return text, nil
	}
	var lines []string
	for item, err := range value.Items(v.d.Tree) {
		line, isText := item.(string)
		if !isText || err != nil {
			lines = nil
			break
		}
		lines = append(lines, line)
	}
	if lines != nil {
		text.String = strings.Join(lines, "\n")
		return text, nil
	}
	var encoded strings.Builder
	err := v.writeJSON(&encoded)
	text.String = strings.TrimSuffix(encoded.String(), "\n")
	return text, err
}

func (v dataView) writeJSON(w io.Writer) error {
	items, isLazy := v.d.Tree.(value.Seq)
	if !isLazy {
		return writeJSONLine(w, v.d.Tree)
	}
	const flushAbove = 64 << 10
	pending, separator := []byte{'['}, ""
	for item, err := range items.Items() {
		if err == nil {
			pending, err = value.AppendJSON(append(pending, separator...), item)
		}
		if err == nil && len(pending) > flushAbove {
			_, err = w.Write(pending)
			pending = pending[:0]
		}
		if err != nil {
			return err
		}
		separator = ","
	}
	_, err := w.Write(append(pending, "]\n"...))
	return err
}

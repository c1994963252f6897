package layout

import (
	"cmp"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// htmlView shows HTML, Markdown and Word files.
type htmlView struct{ flowView }

// blocks places each block that has no path of its own under its headings.
func (v htmlView) blocks() ([]Block, error) {
	blocks, err := v.flowView.blocks()
	var open []*Block
	for i := range blocks {
		block := &blocks[i]
		for block.Role == RoleHeading && len(open) > 0 && open[len(open)-1].Level >= block.Level {
			open = open[:len(open)-1]
		}
		path := ""
		if len(open) > 0 {
			path = open[len(open)-1].Place.Path
		}
		if block.Role == RoleHeading {
			path, open = strings.TrimPrefix(path+" > "+headingStep(block), " > "), append(open, block)
		}
		if block.Place.Path == "" {
			block.Place.Path = cmp.Or(block.Part, path, "paragraph "+strconv.Itoa(i+1))
		}
	}
	return blocks, err
}

// headingStep names a heading in a path. One that runs in with its text ends at its first full stop.
func headingStep(heading *Block) string {
	title := heading.Text
	if len(title) > longestTitle {
		title, _, _ = strings.Cut(title, ". ")
	}
	return value.Collapse(heading.Number + " " + title)
}

func (v htmlView) rowText() (Text, error) { return v.d.htmlText() }

func (v htmlView) writeJSON(w io.Writer) error {
	markup, err := v.d.HTML()
	if err != nil {
		return err
	}
	return v.writeJSONWith(w, value.NewObject("kind", string(KindHTML), "html", markup), "outline", "fields", "metadata")
}

// markupText is the file's own text, in which a place is a line.
func (d *Document) markupText() (Text, error) {
	markup, err := d.Markup()
	lines := sync.OnceValue(func() (index placeIndex) {
		at := 0
		for line := range strings.Lines(markup) {
			index.note(at, Place{Path: "line " + strconv.Itoa(len(index.starts)+1)})
			at += len(line)
		}
		return index
	})
	return Text{String: markup, Locate: func(start, end int) Place { index := lines(); return index.locate(start, end) }}, err
}

// xmlView shows XML.
type xmlView struct{ flowView }

func (v xmlView) rowText() (Text, error) { return v.d.markupText() }

func (v xmlView) data() (any, error) {
	markup, err := v.d.Markup()
	return value.NewObject("kind", string(KindXML), "xml", markup), err
}

// textView shows plain text.
type textView struct{ flowView }

func (v textView) rowText() (Text, error) { return v.d.markupText() }

func (v textView) writeText(w io.Writer) error {
	text, err := v.d.Markup()
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	return err
}

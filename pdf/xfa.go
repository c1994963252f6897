package pdf

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/pdf/internal/object"
)

// isDynamicForm reports whether the pages are only a notice that the form needs another viewer.
func (r *reader) isDynamicForm() bool {
	form := r.catalog.Get("AcroForm")
	if !form.Get("XFA").Exists() {
		return false
	}
	return r.catalog.Get("NeedsRendering").True() || len(r.pages) == 1 && !form.Get("Fields").At(0).Exists()
}

// formData gives the values of an XFA form by their dotted paths. A repeated path gets [1], [2] and so on.
func (r *reader) formData() (*value.Object, error) {
	var packets []byte
	for packet := range r.catalog.Get("AcroForm").Get("XFA").Items() {
		if packet.Kind() != object.Dict {
			continue
		}
		var err error
		if packets, err = packet.Stream(packets); err != nil {
			return nil, err
		}
		if err := limits.PDFStream.Check(int64(len(packets))); err != nil {
			return nil, err
		}
	}
	fields, repeats := value.NewObject(), map[string]int{}
	err := walkLeaves(packets, func(path []string, text string) {
		start := slices.Index(path, "datasets") + 2
		if start < 2 || start >= len(path) || path[start-1] != "data" {
			return
		}
		name := strings.Join(path[start:], ".")
		if repeats[name]++; repeats[name] > 1 {
			name = fmt.Sprintf("%s[%d]", name, repeats[name]-1)
		}
		if text != "" {
			fields.Set(name, text)
		}
	})
	if err != nil {
		return nil, object.Damaged("the XFA form's data cannot be read: " + err.Error())
	}
	return fields, nil
}

// walkLeaves visits the elements of XML that hold no others, with the local names that lead to each.
func walkLeaves(data []byte, visit func(path []string, text string)) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	var path []string
	var text []byte
	for leaf := false; ; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			path, text, leaf = append(path, token.Name.Local), text[:0], true
			err = limits.PDFNesting.Check(int64(len(path)))
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			if leaf {
				visit(path, string(bytes.TrimSpace(text)))
			}
			path, leaf = path[:len(path)-1], false
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// A formListing shows a dynamic form's data as rows of a name and a value.
type formListing [][2]string

const listingRows = 48

func (r *reader) listFormData() (formListing, error) {
	fields, err := r.formData()
	if err != nil {
		return nil, err
	}
	var listing formListing
	for _, name := range fields.Keys() {
		listing = append(listing, [2]string{name + ":", fields.Text(name)})
	}
	if len(listing) == 0 {
		return nil, fault.New("", "open it in Adobe Reader and print it to a new PDF", "%w: the PDF is a dynamic XFA form with no text or data filled in", fault.ErrUnsupported)
	}
	return listing, nil
}

// PageCount is the number of pages that the rows fill.
func (l formListing) PageCount() int { return (len(l) + listingRows - 1) / listingRows }

// DrawPage sets one page of rows.
func (l formListing) DrawPage(_ context.Context, number int, into *layout.Drawing) error {
	const size, leading, margin, column = 10, 12, 36, 260
	into.Width, into.Height = 612, 792
	for i, row := range l[(number-1)*listingRows : min(len(l), number*listingRows)] {
		y := float64(680 - leading*i)
		into.Glyphs = typeLine(into.Glyphs, row[0], point{margin, y}, size, column)
		into.Glyphs = typeLine(into.Glyphs, row[1], point{into.Width - margin - column, y}, size, column)
	}
	return nil
}

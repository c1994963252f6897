package layout

import (
	"fmt"
	"io"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout/internal/numbering"
)

// WriteOutline writes the tree of sections, one on a line. A clause with no title shows its first words.
func (d *Document) WriteOutline(w io.Writer) error {
	o, err := d.outline(false)
	if err != nil {
		return err
	}
	var out []byte
	for _, s := range o.sections {
		label := s.Title
		if label == "" && !s.head.ownLine {
			label = openingWords(o.text[s.head.body:max(s.head.body, min(s.end, o.paragraphs[s.head.last].end()))])
		}
		out = append(out, strings.Repeat("  ", s.Level-1)+strings.TrimSpace(s.Number+" "+label)...)
		if s.Place.Page > 0 {
			out = fmt.Appendf(out, "\tpage %d", s.Place.Page)
		} else if s.Place.Slide > 0 {
			out = fmt.Appendf(out, "\tslide %d", s.Place.Slide)
		}
		out = append(out, '\n')
	}
	_, err = w.Write(out)
	return err
}

func openingWords(text string) string {
	const shown = 6
	words := strings.SplitN(text, " ", shown+1)
	if len(words) > shown {
		words[shown] = "…"
	}
	return value.Collapse(strings.Join(words, " "))
}

// beside gives a member that jsonpath sees beside a document's content, built only now: outline, fields,
// metadata, annotations or attachments. Any other name is missing.
func (d *Document) beside(name string) (any, error) {
	switch name {
	case "outline":
		o, err := d.outline(false)
		if err != nil {
			return nil, err
		}
		top, err := d.Outline()
		return o.data(top), err
	case "fields", "metadata", "annotations", "attachments":
		properties, err := d.ReadProperties()
		if err != nil {
			return nil, err
		}
		return properties.member(name)
	}
	return nil, nil
}

func (o *outline) data(sections []*Section) []any {
	return listOf(sections, func(s *Section) any {
		start, end := o.trim(s.head.body, s.end)
		entry := value.NewObject("number", s.Number, "title", s.Title, "level", float64(s.Level))
		if page := max(s.Place.Page, s.Place.Slide); page > 0 {
			entry.Set("page", float64(page))
		}
		entry.Set("text", untabbed(o.text[start:end]))
		entry.Set("children", o.data(s.Children))
		return entry
	})
}

func (p Properties) member(name string) (any, error) {
	switch name {
	case "annotations":
		return listOf(p.Annotations, func(a Annotation) any {
			entry := value.NewObject("type", a.Type, "author", a.Author, "text", a.Text)
			if a.Place.Page > 0 {
				entry.Set("page", float64(a.Place.Page))
			}
			return entry
		}), nil
	case "attachments":
		list := make([]any, len(p.Attachments))
		for i, attachment := range p.Attachments {
			content, err := attachment.Read()
			if err != nil {
				return nil, fmt.Errorf("attachment %s: %w", attachment.Name, err)
			}
			list[i] = value.NewObject("name", attachment.Name, "text", attachmentText(content))
		}
		return list, nil
	case "fields":
		return p.Fields.Without(), nil
	}
	return p.Metadata.Without(), nil
}

// attachmentText is null for a picture or any other file that is not text.
func attachmentText(content []byte) any {
	text, _, err := charset.Decode(content, charset.Labels{})
	if err != nil || strings.ContainsRune(text, 0) {
		return value.Null{}
	}
	return text
}

// withRoles marks the headings and the list items among the paragraphs of pages.
// A title that runs in after a number becomes a block of its own.
func withRoles(blocks []Block) []Block {
	o := newOutline(newProseText(blocks, false))
	headed := map[*Block]*Section{}
	for _, s := range o.sections {
		if first := o.paragraphs[s.head.first]; first.start == s.head.start && (s.head.ownLine || s.Title != "" && s.Number != "") {
			headed[first.Block], headed[o.paragraphs[s.head.last].Block] = s, s
		}
	}
	marked := make([]Block, 0, len(blocks))
	for i, b := range blocks {
		if s := headed[&blocks[i]]; s != nil {
			if o.paragraphs[s.head.first].Block == &blocks[i] {
				marked = append(marked, Block{Role: RoleHeading, Level: s.Level, Text: s.Heading, Size: b.Size, Center: b.Center, Place: b.Place})
			}
			last := o.paragraphs[s.head.last]
			if last.Block != &blocks[i] || s.head.body >= last.end() {
				continue
			}
			b.cut(s.head.body - last.start)
		}
		if b.Role == RoleHeading {
			b.Role, b.Level = RoleParagraph, 0
		}
		if n := numbering.Bullet(b.Text); n > 0 && n < len(b.Text) && b.Role == RoleParagraph {
			b.Role, b.Level, b.Number = RoleListItem, 1, "•"
			b.cut(len(b.Text) - len(strings.TrimLeft(b.Text[n:], " \t")))
		}
		marked = append(marked, b)
	}
	return marked
}

// cut drops the start of a block's text.
func (b *Block) cut(length int) {
	var spans []Span
	for _, span := range b.Spans {
		if span.End > length {
			span.Start, span.End = max(0, span.Start-length), span.End-length
			spans = append(spans, span)
		}
	}
	b.Text, b.Spans, b.lines = b.Text[length:], spans, nil
}

package layout

import (
	"fmt"
	"io"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/value"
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
		return properties.member(name, d.Warn), nil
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

func (p Properties) member(name string, warn func(string)) any {
	switch name {
	case "annotations":
		return listOf(p.Annotations, func(a Annotation) any {
			entry := value.NewObject("type", a.Type, "author", a.Author, "text", a.Text)
			if a.Place.Page > 0 {
				entry.Set("page", float64(a.Place.Page))
			}
			return entry
		})
	case "attachments":
		list := make([]any, len(p.Attachments))
		for i, attachment := range p.Attachments {
			content, err := attachment.Read()
			if err != nil {
				warn(fmt.Sprintf("the attachment %s cannot be read: %v", attachment.Name, err))
			}
			list[i] = value.NewObject("name", attachment.Name, "text", attachmentText(content))
		}
		return list
	case "fields":
		return p.Fields.Without()
	}
	return p.Metadata.Without()
}

// attachmentText is null for a picture or any other file that is not text.
func attachmentText(content []byte) any {
	text, _, err := charset.Decode(content, charset.Labels{})
	if err != nil || content == nil || strings.ContainsRune(text, 0) {
		return value.Null{}
	}
	return text
}

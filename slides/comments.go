package slides

import (
	"cmp"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

// comments reads a slide's comments and their replies, of the classic kind or the threaded one.
func (r *deckReader) comments(slide *layout.Slide, links opc.Relationships) error {
	for _, link := range links.All {
		if link.Type != "comments" {
			continue
		}
		if err := cmp.Or(r.readAuthors(), r.scan(link.Target, func(x *opc.Scanner) { r.readComments(x, slide) })); err != nil {
			return err
		}
	}
	return nil
}

func (r *deckReader) readComments(x *opc.Scanner, slide *layout.Slide) {
	for x.Child(1) {
		r.readComment(x, slide)
	}
}

// readComment keeps a comment before its replies, which the file stores ahead of its text.
func (r *deckReader) readComment(x *opc.Scanner, slide *layout.Slide) {
	at := len(slide.Comments)
	slide.Comments = append(slide.Comments, layout.Annotation{Type: "comment", Author: r.authors[x.AttrText("authorId")]})
	var text []byte
	for depth := x.Depth(); x.Descendant(depth); {
		switch string(x.Name()) {
		case "reply":
			r.readComment(x, slide)
		case "p", "br":
			text = append(text, '\n')
		case "text", "t":
			text = x.AppendText(text)
		}
	}
	slide.Comments[at].Text = strings.TrimSpace(string(text))
}

func (r *deckReader) readAuthors() (err error) {
	if r.authors != nil {
		return nil
	}
	r.authors = map[string]string{}
	for _, kind := range [...]string{"commentAuthors", "authors"} {
		if part := r.related.Part(kind); part != "" && err == nil {
			err = r.scan(part, func(x *opc.Scanner) {
				for x.Child(1) {
					r.authors[x.AttrText("id")] = x.AttrText("name")
				}
			})
		}
	}
	return err
}

package office

import (
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/layout"
)

// Outside gives blocks a role outside the body, as members of a part such as "footnote-2".
// A note or a comment is marked with its kind, so that as text it cannot pass for the body's end.
func Outside(blocks []layout.Block, role layout.Role, part string) []layout.Block {
	for i := range blocks {
		blocks[i].Role, blocks[i].Level, blocks[i].Part = role, 0, part
	}
	if kind, _, _ := strings.Cut(part, "-"); role >= layout.RoleNote && len(blocks) > 0 {
		blocks[0].Number = strings.TrimSpace("[" + kind + "] " + blocks[0].Number)
	}
	return blocks
}

// Comment makes the annotation for a comment's blocks.
func Comment(author, part string, blocks []layout.Block) layout.Annotation {
	text, _ := flow.Join(blocks)
	return layout.Annotation{Type: "comment", Author: author, Text: text, Place: layout.Place{Path: part}}
}

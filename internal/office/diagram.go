package office

import (
	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A Diagram is the data behind a piece of SmartArt.
type Diagram struct {
	Paragraphs []layout.Block // the text of its nodes, in stored order
	DrawingID  string         // the relationship to its drawn shapes, if they were saved
}

// ReadDiagram reads a diagram's data part.
func ReadDiagram(p *opc.Package, part string) (diagram Diagram, err error) {
	var line flow.Line
	err = p.Scan(part, func(x *opc.Scanner) {
		for x.Descendant(1) {
			switch string(x.Name()) {
			case "dataModelExt":
				diagram.DrawingID = x.AttrText("relId")
			case "p":
				for depth := x.Depth(); x.Descendant(depth); {
					switch string(x.Name()) {
					case "t":
						line.AddBytes(x.Text(), flow.Look{})
					case "br":
						line.Break()
					}
				}
				if text, _ := line.Take(); text != "" {
					diagram.Paragraphs = append(diagram.Paragraphs, layout.Block{Text: text})
				}
			}
		}
	})
	return diagram, err
}

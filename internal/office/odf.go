package office

import (
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/opc"
)

// ScanODF reads a file's styles into text. It calls masters on its master pages, and then
// body on its content, which must be of the given kind: "text" or "presentation".
func ScanODF(p *opc.Package, text *ODFText, kind string, masters, body func(x *opc.Scanner)) error {
	scan := func(x *opc.Scanner) {
		for x.Child(1) {
			switch string(x.Name()) {
			case "styles", "automatic-styles":
				text.Styles(x)
			case "master-styles":
				masters(x)
			case "body":
				if !x.Child(2) || string(x.Name()) != kind {
					x.Fail(WrongKind("an OpenDocument " + kind))
				}
				body(x)
			}
		}
	}
	if p.Has("styles.xml") {
		if err := p.Scan("styles.xml", scan); err != nil {
			return err
		}
	}
	return p.Scan("content.xml", scan)
}

// WrongKind is the error for a package that holds another kind of document than the one wanted.
func WrongKind(wanted string) error {
	return fault.New("", `check the file's extension, or leave "as" out`, "%w: it is not %s", fault.ErrFormat, wanted)
}

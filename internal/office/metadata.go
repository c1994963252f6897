// Package office holds what the readers of Word files and of decks share: a package's
// metadata, SmartArt, and the text model of OpenDocument.
package office

import (
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// Metadata reads the title, author and dates of an Office or OpenDocument package.
func Metadata(p *opc.Package) (*value.Object, error) {
	metadata, part := value.NewObject(), "docProps/core.xml"
	if !p.Has(part) {
		part = "meta.xml"
	}
	if !p.Has(part) {
		return metadata, nil
	}
	err := p.Scan(part, func(x *opc.Scanner) {
		for x.Descendant(1) {
			key := metadataKey(string(x.Name()))
			if key == "" || metadata.Has(key) {
				continue
			}
			if text := strings.TrimSpace(string(x.Text())); text != "" {
				metadata.Set(key, text)
			}
		}
	})
	return metadata, err
}

func metadataKey(element string) string {
	switch element {
	case "title", "subject", "description", "keywords", "created", "modified":
		return element
	case "creator", "initial-creator":
		return "author"
	case "keyword":
		return "keywords"
	case "creation-date":
		return "created"
	case "date":
		return "modified"
	}
	return ""
}

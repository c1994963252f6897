// Package charset is the one place where bytes become text.
//
// The encoding is never guessed. A byte-order mark wins, then the [Labels] in their order;
// with none of them the bytes must be UTF-8, and the first line that is not is reported.
package charset

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/transform"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

// UTF8 is the name that [Decode] and [NewReader] give for UTF-8.
const UTF8 = "utf-8"

// Labels are the WHATWG encoding labels that may apply to a file, strongest first.
type Labels struct {
	Chosen   string // by the recipe
	Declared string // by a header or by the file itself; an unknown label counts as none
	Default  string // by the command line

	// Replace turns stray bytes in text that is declared to be UTF-8 into U+FFFD, as a browser does.
	Replace bool
}

// Decode gives the text of data, without its byte-order mark, and the name of its encoding.
func Decode(data []byte, labels Labels) (text, name string, err error) {
	chosen, err := labels.choose(data)
	if err != nil {
		return "", "", err
	}
	data = data[chosen.markSize:]
	if chosen.name != UTF8 || !utf8.Valid(data) {
		data, _, err = transform.Bytes(chosen.decoder, data)
	}
	return string(data), chosen.name, err
}

// NewReader is [Decode] for a stream. Bytes that cannot be decoded fail the Read that meets them.
func NewReader(r io.Reader, labels Labels) (text io.Reader, name string, err error) {
	buffered := bufio.NewReaderSize(r, 16<<10)
	head, _ := buffered.Peek(3) // a read error comes again with the first Read
	chosen, err := labels.choose(head)
	if err != nil {
		return nil, "", err
	}
	_, _ = buffered.Discard(chosen.markSize) // these bytes were just peeked at
	if strict, ok := chosen.decoder.(*strictUTF8); ok {
		return &strictReader{strict: strict, input: buffered}, chosen.name, nil
	}
	return transform.NewReader(buffered, chosen.decoder), chosen.name, nil
}

// Check reports a label that names no encoding.
func Check(label string) error {
	_, err := lookUp(label)
	return err
}

// Marked reports whether data opens with a byte-order mark.
func Marked(data []byte) bool {
	label, _ := mark(data)
	return label != ""
}

type choice struct {
	name     string
	decoder  transform.Transformer
	markSize int
}

func (l Labels) choose(head []byte) (choice, error) {
	if l.Declared != "" && Check(l.Declared) != nil {
		l.Declared = ""
	}
	marked, markSize := mark(head)
	found, err := lookUp(cmp.Or(marked, l.Chosen, l.Declared, l.Default, UTF8))
	if err != nil {
		return choice{}, err
	}
	name, _ := htmlindex.Name(found) // it came from that index
	declared := marked != "" || l.Chosen != "" || l.Declared != ""
	if name != UTF8 || declared && l.Replace {
		return choice{name, found.NewDecoder(), markSize}, nil
	}
	return choice{name, &strictUTF8{declared: declared}, markSize}, nil
}

func lookUp(label string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(strings.TrimSpace(label))
	if err != nil || found == encoding.Replacement {
		return nil, fault.New("", "use a WHATWG label, such as utf-8, windows-1252 or shift_jis", "%w %q", fault.ErrEncoding, label)
	}
	return found, nil
}

func mark(head []byte) (label string, size int) {
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		return UTF8, 3
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return "utf-16le", 2
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return "utf-16be", 2
	}
	return "", 0
}

// OfXML gives the label in the declaration that opens a text, or "".
func OfXML(head string) string {
	declaration, _, _ := strings.Cut(strings.TrimSpace(head), "?>")
	_, rest, found := strings.Cut(declaration, "encoding")
	if quoted := strings.FieldsFunc(rest, func(r rune) bool { return r == '"' || r == '\'' }); found && len(quoted) > 1 && strings.HasPrefix(declaration, "<?xml") {
		return quoted[1]
	}
	return ""
}

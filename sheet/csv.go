package sheet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
)

const csvChunk = 64 << 10

// A csvFile is delimited text, which is decoded again for each walk.
type csvFile struct {
	ctx       context.Context
	doc       *layout.Document
	source    layout.Source
	labels    charset.Labels
	delimiter string
	preamble  int // the size of a "sep=" line
}

// ReadCSV opens delimited text as a workbook of one sheet, whose cells are all text.
func ReadCSV(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	text, encoding, err := charset.NewReader(source.Reader(), options.Charsets())
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(text, csvChunk))
	if err != nil {
		return nil, err
	}
	f := &csvFile{ctx: ctx, source: source, labels: options.Charsets(), doc: layout.NewDocument(ctx, layout.KindWorkbook, "csv", source.Name)}
	name, extension := baseName(source.Name)
	f.delimiter, f.preamble = declaredDelimiter(string(head))
	switch {
	case options.Delimiter != "":
		f.delimiter = options.Delimiter
	case f.delimiter == "":
		tabbed := strings.EqualFold(extension, ".tsv") || strings.Contains(options.ContentType, "tab-separated")
		f.delimiter = detectDelimiter(string(head), len(head) < csvChunk, tabbed)
	}
	if utf8.RuneCountInString(f.delimiter) != 1 || strings.ContainsAny(f.delimiter, "\"\r\n") {
		return nil, fault.New("", "give one character, other than a quote or a line break", "%q cannot be a delimiter", f.delimiter)
	}
	f.doc.CSV = &layout.Dialect{Encoding: encoding, Delimiter: f.delimiter}
	f.doc.Sheets = []*layout.Sheet{{Name: name, Bare: true, Source: f.walk}}
	return f.doc, nil
}

func baseName(name string) (stem, extension string) {
	if address, err := url.Parse(name); err == nil && address.Host != "" {
		name = address.Path
	}
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	return strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
}

func (f *csvFile) walk(_ *layout.SheetDetails, yield func(*layout.SheetRow) bool) error {
	text, _, err := charset.NewReader(f.source.Reader(), f.labels)
	if err != nil {
		return err
	}
	p := newCSVParser(f.delimiter)
	if f.preamble > 0 {
		_, _ = io.CopyN(io.Discard, text, int64(f.preamble)) // these bytes were read once already
		p.line++
	}
	var buffer []byte
	for last := false; !last; {
		if int64(len(buffer)) > limits.CSVRecord.Max {
			return p.atLine(limits.CSVRecord.Exceeded())
		}
		held := len(buffer)
		buffer = slices.Grow(buffer, max(csvChunk, held)) // doubling keeps a long row linear
		n, err := io.ReadFull(text, buffer[held:cap(buffer)])
		if last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !last {
			return err
		}
		rest, err := p.parse(string(buffer[:held+n]), last, yield)
		if p.strayLine > 0 {
			f.doc.Warn(fmt.Sprintf("line %d: a field opens with a quote that nothing closes, so the quote was read as text", p.strayLine))
		}
		if errors.Is(err, errEnough) {
			return nil
		}
		if err = errors.Join(err, context.Cause(f.ctx)); err != nil {
			return err
		}
		buffer = append(buffer[:0], rest...)
	}
	return nil
}

// A csvParser splits text into rows, whose cells are parts of that text.
type csvParser struct {
	delimiter string
	stops     [256]bool // the bytes that may end a field
	row       layout.SheetRow
	line      int // where the next row starts
	breaks    int // line breaks inside the fields of this row
	strayLine int // the first with a quote that opens no field
	arena     textArena
	scratch   []byte
}

func newCSVParser(delimiter string) *csvParser {
	p := &csvParser{delimiter: delimiter, line: 1}
	p.stops[delimiter[0]], p.stops['\n'], p.stops['\r'] = true, true, true
	return p
}

func (p *csvParser) atLine(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		known.Place = "line " + strconv.Itoa(p.line+p.breaks)
	}
	return err
}

// parse gives the whole rows of text, and returns what is left. last says that no more text follows.
func (p *csvParser) parse(text string, last bool, yield func(*layout.SheetRow) bool) (string, error) {
	for text != "" {
		size, err := p.parseRow(text, last)
		if err != nil || size == 0 {
			return text, p.atLine(err)
		}
		if p.row.Line = p.line; !yield(&p.row) {
			return "", errEnough
		}
		p.row.Index++
		p.line += 1 + p.breaks
		text = text[size:]
	}
	return "", nil
}

// parseRow gives the size of the first row with its line break, or 0 if it may go on past the text.
func (p *csvParser) parseRow(text string, last bool) (int, error) {
	cells := p.row.Cells[:0]
	p.breaks = 0
	for at := 0; int64(len(cells)) < limits.CSVFields.Max; at += len(p.delimiter) {
		var field string
		if start := at; at < len(text) && text[at] == '"' {
			if field, at = p.quotedField(text, start); at < 0 && last {
				return 0, fault.New("", `close it, or write a quote inside a field as ""`, "%w: a quote opens here and is never closed", fault.ErrDamaged)
			} else if at < 0 {
				return 0, nil
			}
		} else {
			at = p.fieldEnd(text, at)
			field = text[start:at]
		}
		cells = append(cells, layout.TextCell(field))
		if at < len(text) && text[at] == p.delimiter[0] {
			continue
		}
		p.row.Cells = cells
		switch rest := text[at:]; {
		case !last && (rest == "" || rest == "\r"):
			return 0, nil
		case strings.HasPrefix(rest, "\r\n"):
			return at + 2, nil
		}
		return min(at+1, len(text)), nil
	}
	return 0, limits.CSVFields.Exceeded()
}

// fieldEnd finds the next delimiter or line break.
func (p *csvParser) fieldEnd(text string, at int) int {
	for ; at < len(text); at++ {
		if c := text[at]; p.stops[c] && (c < utf8.RuneSelf || strings.HasPrefix(text[at:], p.delimiter)) {
			break
		}
	}
	return at
}

// quotedField reads a field that opens with a quote. Its end is -1 if the text ends inside the quotes.
func (p *csvParser) quotedField(text string, start int) (field string, end int) {
	p.scratch = p.scratch[:0]
	from, breaks := start+1, 0
	closing := from
	for ; ; closing++ {
		if closing >= len(text) {
			return "", -1
		}
		c := text[closing]
		if c > '"' {
			continue
		}
		if c == '\r' || c == '\n' && text[closing-1] != '\r' {
			breaks++
		} else if c == '"' {
			if !strings.HasPrefix(text[closing+1:], `"`) {
				break
			}
			closing++
			p.scratch, from = append(p.scratch, text[from:closing]...), closing+1
		}
	}
	end = p.fieldEnd(text, closing+1)
	tail := text[closing+1 : end]
	if breaks > 0 && strings.TrimSpace(tail) != "" { // that quote opens a later field: rows must not be swallowed
		if p.strayLine == 0 {
			p.strayLine = p.line + p.breaks
		}
		end = p.fieldEnd(text, start)
		return text[start:end], end
	}
	if p.breaks += breaks; len(p.scratch) == 0 && tail == "" {
		return text[from:closing], end
	}
	p.scratch = append(append(p.scratch, text[from:closing]...), tail...)
	return p.arena.keep(p.scratch), end
}

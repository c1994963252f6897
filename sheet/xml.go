package sheet

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/layout"
)

// IsXML recognises the XML Spreadsheet of Excel 2003, which many programs export under the name .xls.
func IsXML(source layout.Source) bool {
	head := headOf(source)
	return strings.HasPrefix(strings.TrimLeft(head, "\ufeff \t\r\n"), "<") && strings.Contains(head, "Workbook") &&
		strings.Contains(head, "urn:schemas-microsoft-com:office:spreadsheet")
}

func headOf(source layout.Source) string {
	head := make([]byte, 1024)
	n, _ := source.ReadAt(head, 0) // the reader meets the same error, and reports it
	return string(head[:n])
}

// An xmlSheet reads one worksheet of such a file.
type xmlSheet struct {
	*book
	*rowWriter
	x       *opc.Scanner
	byStyle map[string]int // from 1; style 0 is the general one
	arena   textArena
}

func (b *book) readXML(labels charset.Labels) error {
	labels.Declared = cmp.Or(labels.Declared, charset.OfXML(headOf(b.source)))
	text, _, err := charset.NewReader(b.source.Reader(), labels)
	if err != nil {
		return err
	}
	b.doc.Format = "xls"
	b.styles.add(0)
	byStyle := map[string]int{}
	return opc.ScanXML("", text, func(x *opc.Scanner) {
		for style := ""; x.Descendant(1); {
			switch string(x.Name()) {
			case "Style":
				style = x.AttrText("ID")
			case "NumberFormat":
				byStyle[style] = len(b.styles.byStyle)
				b.styles.define(-byStyle[style], codeOfNamedFormat(x.AttrText("Format")))
				b.styles.add(-byStyle[style])
			case "Worksheet":
				hidden := false
				x.Fail(b.addTaped(x.AttrText("Name"), false, func(w *rowWriter) {
					hidden = (&xmlSheet{book: b, rowWriter: w, x: x, byStyle: byStyle}).read()
				}))
				b.doc.Sheets[len(b.doc.Sheets)-1].Hidden = hidden
			}
		}
	})
}

// codeOfNamedFormat spells out the formats that have a name. Those that follow the viewer's locale get none.
func codeOfNamedFormat(format string) string {
	switch format {
	case "Fixed":
		return "0.00"
	case "Standard", "Currency", "Euro Currency":
		return "#,##0.00"
	case "Percent":
		return "0.00%"
	case "Scientific":
		return "0.00E+00"
	case "General Number", "General Date", "Long Date", "Medium Date", "Short Date", "Long Time", "Medium Time", "Short Time", "Yes/No", "True/False", "On/Off":
		return ""
	}
	return format
}

// indexOr gives the place of a row, column or cell, which states it only after a gap.
func (s *xmlSheet) indexOr(next int) int { return max(0, min(s.x.AttrInt("Index", next+1), 1<<30)-1) }

// further reads how many more rows or columns something covers.
func (s *xmlSheet) further(attribute string) int {
	return max(0, min(s.x.AttrInt(attribute, 0), 1<<30))
}

func (s *xmlSheet) read() (hidden bool) {
	for depth, row, col := s.x.Depth(), 0, 0; s.err == nil && s.x.Descendant(depth); {
		switch string(s.x.Name()) {
		case "Column":
			first := s.indexOr(col)
			if col = first + s.further("Span") + 1; s.x.AttrBool("Hidden") {
				s.setColumns(first, col-1, 0, true)
			}
		case "Row":
			s.moveTo(s.indexOr(row))
			row, s.row.Hidden = s.row.Index+s.further("Span")+1, s.x.AttrBool("Hidden")
			s.readCells()
		case "Visible":
			hidden = bytes.Contains(s.x.Text(), []byte("Hidden"))
		case "Table", "WorksheetOptions":
		default:
			s.x.Skip()
		}
	}
	return hidden
}

func (s *xmlSheet) readCells() {
	for depth, col := s.x.Depth(), 0; s.err == nil && s.x.Child(depth); col++ {
		area := layout.CellRange{Row: s.row.Index, RowEnd: s.row.Index + s.further("MergeDown"), Col: s.indexOr(col)}
		area.ColEnd = area.Col + s.further("MergeAcross")
		s.merge(area)
		style := s.byStyle[string(s.x.Attr("StyleID"))]
		for s.x.Child(depth + 1) {
			if string(s.x.Name()) == "Data" {
				s.put(area.Col, s.cell(style))
			}
		}
		col = area.ColEnd
	}
}

func (s *xmlSheet) cell(style int) layout.SheetCell {
	kind, text := s.x.AttrText("Type"), s.x.Text()
	switch number, isNumber := parseNumber(text); {
	case kind == "Number" && isNumber:
		return s.styles.number(style, number)
	case kind == "Boolean":
		return boolCell(opc.IsTrue(text))
	case kind == "DateTime":
		return s.styles.moment(style, strings.TrimPrefix(string(text), "1899-12-31")) // the day of a bare time
	case kind == "Error" && len(text) > 0:
		return layout.SheetCell{Kind: layout.CellError, Text: s.arena.keep(text)}
	}
	return layout.TextCell(s.arena.keep(text))
}

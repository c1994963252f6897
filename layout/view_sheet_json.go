package layout

import (
	"cmp"
	"io"
	"strconv"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// head gives a workbook's members other than its sheets.
func (v sheetView) head() *value.Object {
	head := value.NewObject("kind", string(KindWorkbook))
	if csv := v.d.CSV; csv != nil {
		head.Set("csv", value.NewObject("encoding", csv.Encoding, "delimiter", csv.Delimiter))
	}
	return head
}

// head gives a sheet's members other than its rows.
func (s *Sheet) head() (*value.Object, error) {
	head := value.NewObject("name", s.Name)
	d, err := s.Details()
	if s.Bare || err != nil {
		return head, err
	}
	head.Set("hidden", s.Hidden)
	head.Set("hiddenRows", listOf(d.HiddenRows, func(row int) any { return float64(row) }))
	head.Set("merges", listOf(d.Merges, func(r CellRange) any { return r.String() }))
	var hidden []any
	widths, heights := value.NewObject(), value.NewObject()
	for col := range d.Columns {
		if d.HiddenColumns.Has(col) {
			hidden = append(hidden, float64(col))
		}
		if col < len(d.ColumnWidths) && d.ColumnWidths[col] > 0 {
			widths.Set(strconv.Itoa(col), d.ColumnWidths[col])
		}
	}
	for _, height := range d.RowHeights {
		if height.Row < d.Rows {
			heights.Set(strconv.Itoa(height.Row), height.Points)
		}
	}
	optional := func(key string, member any, present bool) {
		if present {
			head.Set(key, member)
		}
	}
	optional("hiddenColumns", hidden, len(hidden) > 0)
	optional("columnWidths", widths, widths.Len() > 0)
	optional("rowHeights", heights, heights.Len() > 0)
	optional("defaultColumnWidth", d.DefaultColumnWidth, d.DefaultColumnWidth > 0)
	optional("defaultRowHeight", d.DefaultRowHeight, d.DefaultRowHeight > 0)
	optional("comments", listOf(d.Comments, func(c CellComment) any {
		return value.NewObject("cell", CellName(c.Row, c.Col), "author", c.Author, "text", c.Text)
	}), len(d.Comments) > 0)
	return head, nil
}

func listOf[T any](items []T, convert func(T) any) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// everyRow gives the cells of each row from the first to the last that has any.
func (s *Sheet) everyRow(yield func([]SheetCell) bool) error {
	next := 0
	return s.walk(&SheetDetails{}, func(row *SheetRow) bool {
		if len(row.Cells) == 0 {
			return true
		}
		for ; next < row.Index; next++ {
			if !yield(nil) {
				return false
			}
		}
		next++
		return yield(row.Cells)
	})
}

func (v sheetView) data() (any, error) {
	sheets := make([]any, len(v.d.Sheets))
	for i, sheet := range v.d.Sheets {
		head, err := sheet.head()
		if err != nil {
			return nil, err
		}
		rows := []any{}
		walked := sheet.everyRow(func(cells []SheetCell) bool {
			rows = append(rows, listOf(cells, dataOfCell))
			err = limits.Charge(v.d.ctx, int64(40+40*len(cells)))
			return err == nil
		})
		if err = cmp.Or(walked, err); err != nil {
			return nil, err
		}
		head.Set("rows", rows)
		sheets[i] = head
	}
	book := v.head()
	book.Set("sheets", sheets)
	return book, nil
}

func dataOfCell(cell SheetCell) any {
	if display := cell.Display(); display != nil {
		return &value.Sourced{Value: cell.Value(), Display: display}
	}
	return cell.Value()
}

// writeJSON writes what data builds, a row at a time.
func (v sheetView) writeJSON(w io.Writer) error {
	out := &spool{w: w}
	openList := func(head *value.Object, key string) {
		members := value.JSON(head)
		out.buf = append(out.buf, members[:len(members)-1]+`,"`+key+`":[`...)
	}
	openList(v.head(), "sheets")
	for i, sheet := range v.d.Sheets {
		head, err := sheet.head()
		if err != nil {
			return err
		}
		if i > 0 {
			out.buf = append(out.buf, ',')
		}
		openList(head, "rows")
		opener := "["
		err = sheet.everyRow(func(cells []SheetCell) bool {
			out.buf = append(appendJSONCells(append(out.buf, opener...), cells), ']')
			opener = ",["
			return out.ready()
		})
		if err != nil {
			return err
		}
		out.buf = append(out.buf, "]}"...)
	}
	out.buf = append(out.buf, "]}\n"...)
	return out.flush()
}

func appendJSONCells(dst []byte, cells []SheetCell) []byte {
	for i := range cells {
		if i > 0 {
			dst = append(dst, ',')
		}
		switch cell := &cells[i]; cell.Kind {
		case CellNumber, CellBool:
			dst = cell.Append(dst)
		case CellDate:
			dst = append(cell.Append(append(dst, '"')), '"')
		default:
			dst = value.AppendQuoted(dst, cell.Text)
		}
	}
	return dst
}

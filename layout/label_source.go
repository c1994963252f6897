package layout

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// A boardVisit is given the rows, from one up to another, whose labels are to be read.
type boardVisit func(b *board, from, to int)

// walkBoards lays out a document of any format as boards, in reading order.
func (d *Document) walkBoards(keepRunning bool, visit boardVisit) error {
	whole := func(b *board) { visit(b, 0, len(b.rows)) }
	switch d.Kind {
	case KindPDF:
		pages, err := d.Pages()
		for i := 0; err == nil && i < len(pages); i++ {
			var rows []Row
			if _, rows, err = d.visibleRows(pages[i].Number, keepRunning); err == nil {
				whole(pageBoard(pages[i], rows))
			}
		}
		return err
	case KindWorkbook:
		for _, sheet := range d.visibleSheets() {
			if err := d.walkSheetBoards(sheet, visit); err != nil {
				return err
			}
		}
		return nil
	case KindDeck:
		for _, slide := range d.Deck.Slides {
			if !slide.Hidden {
				whole(slideBoard(slide))
				for _, table := range slide.Tables {
					whole(tableBoard(table, Place{Slide: slide.Number}))
				}
			}
		}
		return nil
	case KindJSON:
		walkMembers(d.Tree, "$", whole)
		return nil
	}
	blocks, err := d.Blocks()
	walkBlockBoards(blocks, keepRunning, whole)
	return err
}

func pageBoard(page *Page, rows []Row) *board {
	b := &board{lines: true}
	down := func(box Box) Box { return Box(flipped(box)) }
	for _, rule := range page.Rules {
		if rule.Horizontal() {
			b.rules = append(b.rules, Rule{down(rule.Box)})
		}
	}
	for i := range rows {
		spots := make([]spot, 0, len(rows[i].Cells))
		for j := range rows[i].Cells {
			for _, cell := range partAtLabels(&rows[i].Cells[j]) {
				s := spot{text: cell.Text, box: down(cell.Box), size: cell.Height(), cell: cell, match: Match{Text: cell.Text, Place: Place{Page: page.Number}}}
				s.bold = len(cell.Words) > 0 && cell.Words[0].Style&cell.Words[len(cell.Words)-1].Style&Bold != 0
				for k := range cell.Words {
					s.match.Place.coverWord(&cell.Words[k])
				}
				spots = append(spots, s)
			}
		}
		b.add(spots)
	}
	return b
}

// partAtLabels parts a cell before each bold label that follows the value of another.
func partAtLabels(cell *Cell) []*Cell {
	words := cell.Words
	if strings.Count(cell.Text, ":") < 2 {
		return []*Cell{cell}
	}
	var parts []*Cell
	for start, end := 0, 0; start < len(words); start = end {
		part := &Cell{}
		var texts []string
		for end = start; end < len(words) && (end == start || words[end-1].Style&Bold != 0 || !opensBoldLabel(words[end:])); end++ {
			part.Box, texts = part.Union(words[end].Box), append(texts, words[end].Text)
		}
		part.Text, part.Words = strings.Join(texts, " "), words[start:end]
		parts = append(parts, part)
	}
	return parts
}

func opensBoldLabel(words []Word) bool {
	for i := 0; i < min(len(words), 6) && words[i].Style&Bold != 0; i++ {
		if strings.HasSuffix(words[i].Text, ":") {
			return true
		}
	}
	return false
}

func gridSpot(area CellRange, match Match) spot {
	box := Box{float64(area.Col), float64(area.Row), float64(area.ColEnd + 1), float64(area.RowEnd + 1)}
	return spot{text: match.Text, box: box, size: 0.25, match: match}
}

func tableBoard(t *Table, place Place) *board {
	b := &board{grid: true}
	var row []spot
	for i, cell := range t.Cells {
		if i > 0 && cell.Row != t.Cells[i-1].Row {
			b.add(row)
			row = nil
		}
		if text := value.Trim(cell.Text); text != "" {
			place.Box = cell.Box
			s := gridSpot(CellRange{cell.Row, cell.Col, cell.RowEnd, cell.ColEnd}, Match{Text: text, Place: place})
			s.bold = cell.Row < t.HeaderRows || isAllBold(text, cell.Spans)
			row = append(row, s)
		}
	}
	b.add(row)
	return b
}

func isAllBold(text string, spans []Span) bool {
	bold := 0
	for _, span := range spans {
		if span.Style&Bold != 0 {
			bold += span.End - span.Start
		}
	}
	return bold > 0 && bold >= len(text)-1
}

// walkSheetBoards reads a sheet through a window of rows, so that a large one is never held whole.
func (d *Document) walkSheetBoards(sheet *Sheet, visit boardVisit) error {
	const window = 256
	details, err := sheet.Details()
	if err != nil {
		return err
	}
	merges := make(map[[2]int]CellRange, len(details.Merges))
	for _, merge := range details.Merges {
		merges[[2]int{merge.Row, merge.Col}] = merge
	}
	b, from, hidden := &board{grid: true}, 0, 0
	for row, err := range sheet.Rows() {
		if err != nil {
			return err
		}
		if row.Hidden {
			hidden++
			continue
		}
		if b.add(sheetSpots(sheet.Name, row, hidden, merges)); len(b.rows) < window {
			continue
		}
		visit(b, from, window-reach)
		kept := b.rows[window-2*reach:]
		b, from = &board{grid: true}, reach
		for _, spots := range kept {
			b.add(spots)
		}
		if err := context.Cause(d.ctx); err != nil {
			return err
		}
	}
	visit(b, from, len(b.rows))
	return nil
}

func sheetSpots(name string, row *SheetRow, hiddenAbove int, merges map[[2]int]CellRange) []spot {
	filled := 0
	for col := range row.Cells {
		if row.Cells[col].Kind != CellEmpty {
			filled++
		}
	}
	spots, hiddenLeft := make([]spot, 0, filled), 0
	for col := range row.Cells {
		if row.HiddenColumns.Has(col) {
			hiddenLeft++
		} else if cell := &row.Cells[col]; !cell.blank() {
			area, merged := merges[[2]int{row.Index, col}]
			if !merged {
				area = CellRange{row.Index, col, row.Index, col}
			}
			area = CellRange{area.Row - hiddenAbove, area.Col - hiddenLeft, area.RowEnd - hiddenAbove, area.ColEnd - hiddenLeft}
			spots = append(spots, gridSpot(area, cellMatch(cell, Place{Sheet: name, Cell: CellName(row.Index, col)})))
		}
	}
	return spots
}

func slideBoard(slide *Slide) *board {
	const size = 16 // a usual font size, which a deck's shapes do not keep
	b := &board{}
	var row []spot
	flush := func() {
		slices.SortStableFunc(row, func(a, b spot) int { return cmp.Compare(a.box.X0, b.box.X0) })
		b.add(row)
		row = nil
	}
	for _, shape := range slide.Shapes {
		if len(row) > 0 && shape.Y0 > row[0].box.Y0+min(size, row[0].box.Height()/2) {
			flush()
		}
		text := value.Trim(shape.Text)
		row = append(row, spot{text: text, box: shape.Box, size: size, match: Match{Text: text, Place: Place{Slide: slide.Number, Box: shape.Box}}})
	}
	flush()
	return b
}

// walkBlockBoards makes a board of each table, and of each stretch of paragraphs, whose tabs part cells.
func walkBlockBoards(blocks []Block, keepRunning bool, visit func(*board)) {
	b := &board{grid: true}
	for i := range blocks {
		block := &blocks[i]
		switch {
		case block.Role == RoleComment || !keepRunning && (block.Role == RoleHeader || block.Role == RoleFooter):
		case block.Table != nil:
			visit(b)
			visit(tableBoard(block.Table, block.Place))
			b = &board{grid: true}
		default:
			b.addParagraph(block)
		}
	}
	visit(b)
}

func (b *board) addParagraph(block *Block) {
	text := block.Text
	for _, span := range slices.Backward(block.Spans) { // a bold label opens a line, wherever it stands
		if span.Style&Bold != 0 && span.Start > 0 && span.End <= len(block.Text) && block.Text[span.Start-1] == ' ' && len(text) < 4096 &&
			(strings.HasSuffix(value.Trim(block.Text[span.Start:span.End]), ":") || strings.HasPrefix(block.Text[span.End:], ":")) {
			text = text[:span.Start-1] + "\n" + text[span.Start:]
		}
	}
	lines := []string{text}
	if strings.Contains(text, "\t") {
		lines = strings.Split(text, "\n")
	}
	for _, line := range lines {
		var row []spot
		for part := range strings.SplitSeq(line, "\t") {
			if part = value.Trim(part); part != "" {
				s := gridSpot(CellRange{len(b.rows), len(row), len(b.rows), len(row)}, Match{Text: part, Place: block.Place})
				s.heading = block.Role == RoleHeading
				s.bold = s.heading || isAllBold(block.Text, block.Spans)
				row = append(row, s)
			}
		}
		b.add(row)
	}
}

// walkMembers takes the name of each member of some data as the label of its value.
func walkMembers(data any, path string, visit func(*board)) {
	switch data := value.Plain(data).(type) {
	case []any:
		for i, item := range data {
			walkMembers(item, path+"["+strconv.Itoa(i)+"]", visit)
		}
	case *value.Object:
		for name, member := range data.All() {
			place := Place{Path: path + "[" + value.JSON(name) + "]"}
			switch plain := value.Plain(member).(type) {
			case []any, *value.Object:
				walkMembers(member, place.Path, visit)
			case string, float64, bool, value.LongNumber:
				if text := value.Text(plain); text != "" {
					b := &board{grid: true}
					b.add([]spot{gridSpot(CellRange{}, Match{Text: name + ":"}), gridSpot(CellRange{0, 1, 0, 1}, Match{Text: text, Value: plain, Place: place})})
					visit(b)
				}
			}
		}
	}
}

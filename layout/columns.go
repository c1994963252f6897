package layout

import (
	"math"
	"slices"
	"strings"
)

const (
	leastColumnWidth = 8    // in font sizes
	filledShare      = 0.72 // of its column's width, for a line of running text
	maxColumnCuts    = 8    // one inside another
	maxGutters       = 10   // tried on one stretch of rows
)

// splitColumns puts rows in reading order, as stretches that are each read from top to bottom.
// Columns of prose and signature blocks are read one after the other; tables, forms and hanging numbers row by row.
func splitColumns(page *Page, rows []Row, cuts int, into [][]Row) [][]Row {
	if len(rows) == 0 {
		return into
	}
	var best columnCut
	var parted []Row
	if cuts < maxColumnCuts {
		for _, x := range gutterCandidates(rows) {
			g := gutter{page, partAt(rows, x), x}
			if cut := g.longestCut(); cut.to-cut.from > best.to-best.from {
				best, parted = cut, g.rows
			}
		}
	}
	if best.to == 0 {
		return append(into, rows)
	}
	var left, right []Row
	for _, row := range parted[best.from:best.to] {
		before, after := cellsAround(row.Cells, best.x)
		left, right = appendRow(left, before), appendRow(right, after)
	}
	if readsLeftwards(right) {
		left, right = right, left
	}
	for _, part := range [...][]Row{rows[:best.from], left, right, rows[best.to:]} {
		into = splitColumns(page, part, cuts+1, into)
	}
	return into
}

// partAt divides the cells that took a gutter for one more gap of a loosely justified line.
func partAt(rows []Row, x float64) []Row {
	parted := rows
	for r := range rows {
		before, after := cellsAround(rows[r].Cells, x)
		if len(before) == 0 || before[len(before)-1].X1 < x {
			continue
		}
		cell := before[len(before)-1]
		w := slices.IndexFunc(cell.Words, func(word Word) bool { return word.X0 > x })
		if w < 1 || cell.Words[w].X0 > x+2 || cell.Words[w].X0-cell.Words[w-1].X1 < 0.75*cell.Height() {
			continue
		}
		if &parted[0] == &rows[0] {
			parted = slices.Clone(rows)
		}
		parted[r].Cells = slices.Concat(before[:len(before)-1], []Cell{cell.only(cell.Words[:w]), cell.only(cell.Words[w:])}, after)
	}
	return parted
}

// only gives the part of a cell that some of its words make.
func (c Cell) only(words []Word) Cell {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	c.X0, c.X1, c.Text, c.Words = words[0].X0, words[len(words)-1].X1, strings.Join(texts, " "), words
	return c
}

func appendRow(rows []Row, cells []Cell) []Row {
	if len(cells) == 0 {
		return rows
	}
	return append(rows, Row{Top: cells[0].Y1, Bottom: cells[0].Y0, Cells: cells})
}

func readsLeftwards(rows []Row) bool {
	count := 0
	for i := range rows {
		if r := firstRune(rows[i].Cells[0].Text); r >= 0x590 && r <= 0x8ff { // Hebrew to Arabic
			count++
		}
	}
	return 2*count > len(rows)
}

func cellsAround(cells []Cell, x float64) (before, after []Cell) {
	i := 0
	for i < len(cells) && cells[i].X0 < x {
		i++
	}
	return cells[:i], cells[i:]
}

// gutterCandidates gives, from the left, places just before an edge at which several long cells start.
func gutterCandidates(rows []Row) []float64 {
	margin := math.Inf(1)
	for i := range rows {
		margin = min(margin, rows[i].Cells[0].X0)
	}
	var starts, found []float64
	size := 0.0
	for i := range rows {
		for c := range rows[i].Cells {
			cell := &rows[i].Cells[c]
			least := leastColumnWidth * cell.Height()
			if cell.X0 > margin+least && (cell.Width() > least || isSigningLabel(cell.Text)) {
				starts, size = append(starts, cell.X0), cell.Height()
			}
		}
	}
	slices.Sort(starts)
	for i := 0; i < len(starts) && len(found) < maxGutters; {
		j := i + 1
		for j < len(starts) && starts[j]-starts[i] < 1.5 {
			j++
		}
		if j-i >= 2 {
			if hanging := hangingEdge(rows, starts[i], size); hanging < starts[i]-1.5 {
				found = append(found, hanging-1)
			}
			found = append(found, starts[i]-1)
		}
		i = j
	}
	return found
}

// hangingEdge gives the start of the numbers or headings that stand out to the left of an edge.
func hangingEdge(rows []Row, edge, size float64) float64 {
	least := edge
	for i := range rows {
		before, after := cellsAround(rows[i].Cells, edge-leastColumnWidth*size)
		for c := 0; c < len(after) && after[c].X0 < least; c++ {
			if cell := &after[c]; cell.X1 > edge && cell.X0 > edge-4.5*size || hangsAt(rows[i].Cells, len(before)+c) ||
				c+1 < len(after) && math.Abs(after[c+1].X0-edge) < 1.5 && isMarkerCell(cell) {
				least = cell.X0
			}
		}
	}
	return least
}

package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

const (
	// heldCells is the size from which a table's rows are read again when needed, and not held.
	heldCells     = 200_000
	gridCellBytes = 48
	// sampledRows is how many body rows show which columns hold figures.
	sampledRows = 20
	// titleLines is how many lines may stand between a title and its header.
	titleLines = 4
	// namedRagged is how many uneven rows of a CSV are reported one by one.
	namedRagged = 5
)

// A tableBuilder takes a table's rows as a search meets them.
type tableBuilder struct {
	*FoundTable
	query *TableQuery

	top        []GridCell // the row that matched
	names      [][]string // by column, top to bottom
	headerLeft int
	afterGap   bool
	bodyRows   int
	cellCount  int
	used       ColumnSet
	figures    ColumnSet
	ragged     int
	isTitle    bool // it turned out to be only the title of the next table
}

func newTableBuilder(q *TableQuery, g *grid, b band, row *gridRow) *tableBuilder {
	found := &FoundTable{Place: g.place, Name: g.sheet.Name, grid: g, band: b}
	if first := row.firstStored(b); first != nil {
		found.Title = value.Collapse(first.String())
	}
	t := &tableBuilder{FoundTable: found, query: q, top: slices.Clone(b.of(row.cells)), headerLeft: max(q.HeaderRows, 1)}
	t.addHeader(row)
	return t
}

// of gives those of a row's cells that lie in the band.
func (b band) of(cells []GridCell) []GridCell {
	return cells[min(b.lo, len(cells)):min(b.hi, len(cells))]
}

// take adds a row to the table, or reports that the table has ended before it.
func (t *tableBuilder) take(row *gridRow) bool {
	inHeader := min(row.gap, t.headerLeft)
	if t.headerLeft -= inHeader; t.headerLeft > 0 {
		t.addHeader(row)
		return true
	}
	until, empty := t.query.Until, row.firstStored(t.band) == nil
	if row.gap > inHeader || empty {
		if t.afterGap = true; until != nil && until.MatchString("") {
			return false
		}
	}
	if empty {
		return true
	}
	if until != nil && until.MatchString(row.plainText(t.band)) {
		return false
	}
	if header := t.query.Header; header != nil && t.mayBeHeader(t.band.of(row.cells)) && header.MatchString(row.plainText(t.band)) {
		t.yieldTo(row)
		return false
	}
	t.addBody(row)
	return true
}

// yieldTo ends the table at another's header. Where only one table is wanted, a title that the
// pattern happens to match is not it, and rows under a repeated header are not lost unsaid.
func (t *tableBuilder) yieldTo(header *gridRow) {
	if !t.query.First {
		return
	}
	cells := t.band.of(header.cells)
	t.isTitle = t.onlyLines() && !isLone(cells)
	if slices.EqualFunc(cells, t.top, func(a, b GridCell) bool { return a.SheetCell == b.SheetCell }) {
		t.Warnings = append(t.Warnings, fmt.Sprintf(`%s: the header comes again in row %d, which ends the table; "many": true reads the rest`, t.Name, header.index+1))
	}
}

// onlyLines reports whether the table so far is no more than a few lines of one cell each.
func (t *tableBuilder) onlyLines() bool {
	return t.bodyRows <= titleLines && isLone(t.top) && !slices.ContainsFunc(t.held, func(row []GridCell) bool { return !isLone(row) })
}

// isLone reports whether a row holds one value, which may be merged across it.
func isLone(cells []GridCell) bool {
	first := slices.IndexFunc(cells, func(c GridCell) bool { return c.Kind != CellEmpty })
	return !slices.ContainsFunc(cells, func(c GridCell) bool { return c.Kind != CellEmpty && c.Col != cells[first].Col })
}

// mayBeHeader tells the header of a next table from a data row that the same pattern happens to match.
func (t *tableBuilder) mayBeHeader(cells []GridCell) bool {
	var shared, filled int
	var sameTitle, figureUnderName, nameUnderFigures bool
	for i := range cells {
		cell := &cells[i]
		switch {
		case cell.Kind == CellEmpty:
			continue
		case i < len(t.top) && cell.Kind == t.top[i].Kind && cell.Number == t.top[i].Number && strings.EqualFold(cell.Text, t.top[i].Text):
			sameTitle = sameTitle || filled == 0
			shared++
		case !cell.IsFigure():
			nameUnderFigures = nameUnderFigures || t.figures.Has(i)
		case i < len(t.top) && t.top[i].Kind != CellEmpty && !t.top[i].IsFigure():
			if figureUnderName = true; !sameTitle {
				return false
			}
		}
		filled++
	}
	if figureUnderName {
		return t.afterGap || shared > 1
	}
	if isLone(t.top) && (isLone(cells) && len(t.used) > 1 || !isLone(cells) && t.onlyLines()) {
		return true
	}
	return t.afterGap || shared > 0 || nameUnderFigures
}

// IsFigure reports whether the cell holds a number or a date, stored as one or written as text.
func (c *SheetCell) IsFigure() bool {
	if c.Kind != CellText {
		return c.Kind == CellNumber || c.Kind == CellDate
	}
	digits, letters, leading := 0, 0, true
	for _, r := range c.Text {
		switch {
		case '0' <= r && r <= '9':
			if digits++; leading {
				return true
			}
		case unicode.IsLetter(r):
			letters, leading = letters+1, false
		case leading && !value.IsSpace(r) && !strings.ContainsRune("(+-–−<>=~$€£¥", r):
			leading = false
		}
	}
	return digits > 0 && digits >= letters
}

func (t *tableBuilder) addHeader(row *gridRow) {
	t.headerLeft--
	for i, cell := range t.band.of(row.cells) {
		if i == len(t.names) {
			t.names = append(t.names, nil)
		}
		if name := value.Collapse(cell.String()); name != "" && !slices.Contains(t.names[i], name) {
			t.names[i] = append(t.names[i], name)
		}
	}
}

func (t *tableBuilder) addBody(row *gridRow) {
	cells := t.band.of(row.cells)
	if t.bodyRows++; t.bodyRows == 1 {
		t.firstRow = row.index
	}
	t.lastRow, t.afterGap = row.index, false
	for i := range cells {
		if cells[i].Kind == CellEmpty {
			continue
		}
		if t.used.Add(i); t.bodyRows <= sampledRows && cells[i].IsFigure() {
			t.figures.Add(i)
		}
	}
	if row.line > 0 && len(cells) != len(t.top) {
		t.noteRagged(row.line, cells)
	}
	if t.cellCount += len(cells); t.cellCount > heldCells {
		t.held, t.Large = nil, true
	} else {
		t.held = append(t.held, slices.Clone(cells))
	}
}

// noteRagged reports a CSV row whose fields may have shifted. Empty fields at the end do no harm.
func (t *tableBuilder) noteRagged(line int, cells []GridCell) {
	short, long := cells, t.top
	if len(short) > len(long) {
		short, long = long, short
	}
	if !slices.ContainsFunc(long[len(short):], func(c GridCell) bool { return c.Kind != CellEmpty }) {
		return
	}
	if t.ragged++; t.ragged <= namedRagged {
		t.Warnings = append(t.Warnings, fmt.Sprintf("line %d has %d fields and its header has %d; check it for a missing or unquoted delimiter", line, len(cells), len(t.top)))
	}
}

// finish names the columns, and gives the bytes that the table holds.
func (t *tableBuilder) finish() int64 {
	if t.ragged > namedRagged {
		t.Warnings = append(t.Warnings, fmt.Sprintf("%d more lines do not have the %d fields of their header", t.ragged-namedRagged, len(t.top)))
	}
	repeats := map[string]int{}
	for i := range max(len(t.names), len(t.used)) {
		var name string
		switch {
		case i < len(t.names) && t.names[i] != nil:
			name = strings.Join(t.names[i], " ")
		case t.used.Has(i):
			name = ColumnName(t.band.lo + i)
		default:
			continue
		}
		unique := name
		for repeats[unique] > 0 {
			repeats[name]++
			unique = name + " " + strconv.Itoa(repeats[name])
		}
		repeats[unique] = 1
		t.Columns = append(t.Columns, FoundColumn{Name: unique, At: i})
	}
	if t.Large {
		return 0
	}
	return int64(t.cellCount) * gridCellBytes
}

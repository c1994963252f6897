package layout

import (
	"math"
	"slices"
)

const (
	runningDepth = 7    // rows that a header or a footer may have
	runningBand  = 0.15 // of the page's height, at each end
	runningInset = 0.09 // the part of that band where a body never lies
)

// A bodyPage is a page whose rows are told apart.
type bodyPage struct {
	*Page
	rows        []Row  // all of them, less any line numbers
	roles       []Role // of each row: RoleHeader, RoleFooter, or zero in the body
	body        []Row
	lineNumbers []Cell
}

type bodyPagesKey struct{}

// BodyRows gives the rows of a page, from 1, without running headers and footers, page numbers,
// filing stamps and the line numbers of a margin. The caller must not change them.
func (d *Document) BodyRows(number int) ([]Row, error) {
	if _, err := d.Page(number); err != nil {
		return nil, err
	}
	pages, err := d.bodyPages()
	if err != nil {
		return nil, err
	}
	return pages[number-1].body, nil
}

func (d *Document) bodyPages() ([]bodyPage, error) {
	return Memo(d, bodyPagesKey{}, func() ([]bodyPage, error) {
		pages, err := d.Pages()
		if err != nil {
			return nil, err
		}
		return findRunningRows(pages), nil
	})
}

// findRunningRows peels page numbers and repeated rows from the edges of each page. Where HTML was printed,
// the author's pages end in the middle of the printed ones, so a page number there is an edge too.
func findRunningRows(drawn []*Page) []bodyPage {
	pages := make([]bodyPage, len(drawn))
	for i, page := range drawn {
		p := &pages[i]
		p.Page = page
		p.rows, p.lineNumbers = cutLineNumbers(page.Rows)
		p.roles = make([]Role, len(p.rows))
	}
	breaks := findPageBreaks(pages)
	repeats := findRepeats(pages, breaks)
	for i := range pages {
		p := &pages[i]
		p.peel(repeats[i], 0, 1)
		p.peel(repeats[i], len(p.rows)-1, -1)
		for _, r := range breaks[i] {
			if p.roles[r] == 0 {
				p.roles[r] = RoleFooter
				p.peel(repeats[i], r+1, 1)
				p.peel(repeats[i], r-1, -1)
			}
		}
		p.markLegends()
	}
	markStrays(pages)
	for i := range pages {
		pages[i].body = pages[i].keptRows()
	}
	return pages
}

func (p *bodyPage) keptRows() []Row {
	from, to := 0, len(p.rows)
	for from < to && p.roles[from] != 0 {
		from++
	}
	for from < to && p.roles[to-1] != 0 {
		to--
	}
	if !slices.ContainsFunc(p.roles[from:to], func(role Role) bool { return role != 0 }) {
		return p.rows[from:to:to]
	}
	kept := make([]Row, 0, to-from)
	for r := from; r < to; r++ {
		if p.roles[r] == 0 {
			kept = append(kept, p.rows[r])
		}
	}
	return kept
}

// peel marks the repeated rows from an edge inwards, as far as the last that stands apart from the body.
func (p *bodyPage) peel(repeats []repetition, edge, step int) {
	role := RoleHeader
	if step < 0 {
		role = RoleFooter
	}
	depth := 0
	for r := edge; r >= 0 && r < len(p.rows) && depth < runningDepth && repeats[r] != unrepeated; r += step {
		if repeats[r] == repeatedInPlace && (p.rows[r].Bottom > p.Height/2) != (role == RoleHeader) {
			break // the only text of a page is not its footer
		}
		depth++
	}
	// Where everything repeats, as in copies of a form, only the margin is running.
	whole := depth == runningDepth || depth == len(p.rows)
	for ; depth > 0; depth-- {
		r := edge + (depth-1)*step
		apart := p.standsOff(r, step) || repeats[r] == onMostPages && !sharesColumns(p.rows[r].Cells, p.rows[r+step].Cells)
		if repeats[r] < onMostPages && p.isSpacedLikeBody(r, step) {
			continue
		}
		if repeats[r] == pageNumber || apart && (!whole || p.within(r, runningInset)) {
			break
		}
	}
	for i := range depth {
		if r := edge + i*step; p.roles[r] == 0 {
			p.roles[r] = role
		}
	}
}

// within reports whether a row lies in that share of the page's height at either end.
func (p *bodyPage) within(r int, share float64) bool {
	return p.rows[r].Top < share*p.Height+p.rows[r].size() || p.rows[r].Bottom > (1-share)*p.Height
}

// standsOff reports whether a row is apart from the next one inwards, and no row of a table with it.
func (p *bodyPage) standsOff(r, step int) bool {
	inner := r + step
	if inner < 0 || inner >= len(p.rows) {
		return true
	}
	row, next := &p.rows[r], &p.rows[inner]
	distance := math.Abs(row.Bottom-next.Bottom) / min(row.size(), next.size())
	if distance < 3.2 && sharesColumns(row.Cells, next.Cells) {
		return false
	}
	return distance > 1.55 || math.Abs(row.size()-next.size()) > 0.1*next.size()
}

// isSetApart reports whether a blank line, a running row or the page's edge lies on one side of a row.
func (p *bodyPage) isSetApart(r, step int) bool {
	other := r + step
	return other < 0 || other >= len(p.rows) || p.roles[other] != 0 || math.Abs(p.rows[r].Bottom-p.rows[other].Bottom) > 1.55*p.rows[r].size()
}

// isSpacedLikeBody reports whether a row starts in a small letter and is set as the next two inwards are, as in double-spaced text.
func (p *bodyPage) isSpacedLikeBody(r, step int) bool {
	if r+2*step < 0 || r+2*step >= len(p.rows) {
		return false
	}
	row, next, third := &p.rows[r], &p.rows[r+step], &p.rows[r+2*step]
	return opensLower(row.Cells[0].Text) && row.size() == next.size() && math.Abs(row.Bottom-next.Bottom) < 1.1*math.Abs(next.Bottom-third.Bottom) && math.Abs(row.Bottom-next.Bottom) < 3*row.size()
}

func (r *Row) size() float64 { return max(1, r.Cells[0].Height()) }

// sharesColumns reports whether two rows have several cells one above the other.
func sharesColumns(a, b []Cell) bool {
	if len(a) < 2 || len(b) < 2 {
		return false
	}
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		near := a[i].Height()
		if math.Abs(a[i].X0-b[j].X0) < near || math.Abs(a[i].X1-b[j].X1) < near || math.Abs(a[i].X0+a[i].X1-b[j].X0-b[j].X1) < 2*near {
			shared++
		}
		if a[i].X1 < b[j].X1 {
			i++
		} else {
			j++
		}
	}
	return shared >= 2 && 3*shared >= 2*min(len(a), len(b))
}

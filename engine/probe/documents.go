package probe

import (
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/layout"
)

// PDF is what a probe finds on pages.
type PDF struct {
	Pages   int      `json:"pages"`
	Rows    []Row    `json:"rows"`
	Headers []Header `json:"headers"`
}

func probePDF(doc *layout.Document) (*PDF, error) {
	pages, err := doc.Pages()
	found := &PDF{Pages: len(pages), Rows: []Row{}}
	search := &headerSearch{reach: 2, found: []Header{}}
	for _, page := range pages {
		for _, row := range page.Rows {
			l := line{Where: Where{Page: page.Number}}
			for _, cell := range row.Cells {
				l.add(layout.TextCell(cell.Text))
			}
			if search.add(l); len(found.Rows) < mostRows {
				found.Rows = append(found.Rows, l.row())
			}
		}
		search.end()
	}
	found.Headers = search.found
	return found, err
}

// Workbook is what a probe finds in a workbook or a CSV file.
type Workbook struct {
	CSV     *CSV     `json:"csv,omitempty"`
	Sheets  []Sheet  `json:"sheets"`
	Rows    []Row    `json:"rows"`
	Headers []Header `json:"headers"`
}

// CSV says how delimited text was written.
type CSV struct {
	Encoding  string `json:"encoding"`
	Delimiter string `json:"delimiter"`
}

// A Sheet gives the size of one.
type Sheet struct {
	Name    string `json:"name"`
	Hidden  bool   `json:"hidden"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}

func probeWorkbook(doc *layout.Document) (*Workbook, error) {
	found, search := &Workbook{Rows: []Row{}}, newGridSearch()
	for _, sheet := range doc.Sheets {
		details, err := sheet.Details()
		if err != nil {
			return nil, err
		}
		if found.Sheets = append(found.Sheets, Sheet{sheet.Name, sheet.Hidden, details.Rows, details.Columns}); sheet.Hidden {
			continue
		}
		if err := found.addRows(sheet, details, search); err != nil {
			return nil, err
		}
	}
	if found.Headers = search.found; doc.CSV != nil {
		found.CSV = &CSV{doc.CSV.Encoding, doc.CSV.Delimiter}
	}
	return found, nil
}

func (w *Workbook) addRows(sheet *layout.Sheet, details *layout.SheetDetails, search *headerSearch) error {
	merges := map[int]bool{}
	for _, merge := range details.Merges {
		merges[merge.Row] = true
	}
	listed, hidden, size := 0, 0, &w.Sheets[len(w.Sheets)-1]
	for row, err := range sheet.Rows() {
		if err != nil {
			return err
		}
		if sheet.Bare { // it has no details to give its size
			size.Rows, size.Columns = row.Index+1, max(size.Columns, len(row.Cells))
		}
		if row.Hidden {
			hidden++
			continue
		}
		l := line{Where: Where{Sheet: sheet.Name, Row: row.Index + 1}, index: row.Index - hidden, merges: merges[row.Index]}
		for col, cell := range row.Cells {
			if !row.HiddenColumns.Has(col) {
				l.add(cell)
			}
		}
		if search.add(l); len(l.cells) > 0 && listed < mostSheetRows {
			w.Rows, listed = append(w.Rows, l.row()), listed+1
		}
	}
	search.end()
	return nil
}

// Deck is what a probe finds on slides.
type Deck struct {
	Width   float64  `json:"width"`
	Height  float64  `json:"height"`
	Slides  []Slide  `json:"slides"`
	Headers []Header `json:"headers"`
	Charts  []Chart  `json:"charts"`
	Grids   []Grid   `json:"grids"`
}

// A Slide counts what one holds.
type Slide struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Hidden bool   `json:"hidden"`
	Shapes int    `json:"shapes"`
	Tables int    `json:"tables"`
	Charts int    `json:"charts"`
}

// A Chart names its series.
type Chart struct {
	Slide  int      `json:"slide"`
	Type   string   `json:"type"`
	Title  string   `json:"title,omitempty"`
	Series []Series `json:"series"`
}

// A Series counts its points.
type Series struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
}

// A Grid is a slide with so many small text boxes that they may be a table.
type Grid struct {
	Slide int    `json:"slide"`
	Title string `json:"title"`
	Boxes int    `json:"boxes"`
}

func probeDeck(deck *layout.Deck) *Deck {
	const leastBoxes, longestBox = 6, 40
	found, search := &Deck{Width: deck.Width, Height: deck.Height, Slides: []Slide{}, Charts: []Chart{}, Grids: []Grid{}}, newGridSearch()
	for _, slide := range deck.Slides {
		found.Slides = append(found.Slides, Slide{slide.Number, slide.Title, slide.Hidden, len(slide.Shapes), len(slide.Tables), len(slide.Charts)})
		if slide.Hidden {
			continue
		}
		for _, table := range slide.Tables {
			search.addTable(table, Where{Slide: slide.Number})
		}
		for _, chart := range slide.Charts {
			listed := Chart{slide.Number, chart.Type, chart.Title, []Series{}}
			for _, series := range chart.Series {
				listed.Series = append(listed.Series, Series{series.Name, len(series.Values)})
			}
			found.Charts = append(found.Charts, listed)
		}
		boxes := 0
		for _, shape := range slide.Shapes {
			if shape.Placeholder == "" && utf8.RuneCountInString(shape.Text) <= longestBox {
				boxes++
			}
		}
		if boxes >= leastBoxes {
			found.Grids = append(found.Grids, Grid{slide.Number, slide.Title, boxes})
		}
	}
	found.Headers = search.found
	return found
}

// HTML is what a probe finds in a page, or in Markdown or Word.
type HTML struct {
	Tables      []Header  `json:"tables"`
	Outline     []Heading `json:"outline,omitempty"` // with CSS selectors
	FrontMatter []string  `json:"frontMatter,omitempty"`
}

func probeHTML(doc *layout.Document) (*HTML, error) {
	tables, err := doc.Tables()
	search := newGridSearch()
	for i, table := range tables {
		search.addTable(table, Where{Table: i + 1})
	}
	found := &HTML{Tables: search.found}
	if err != nil || doc.Format == "html" {
		return found, err
	}
	blocks, err := doc.Blocks()
	if err != nil {
		return nil, err
	}
	for _, block := range blocks {
		if heading := shorten(block.Text); block.Role == layout.RoleHeading && len(found.Outline) < mostListed {
			found.Outline = append(found.Outline, Heading{Level: block.Level, Heading: heading, Selector: "section[data-heading=" + cssText(heading) + " i]"})
		}
	}
	properties, err := doc.ReadProperties()
	found.FrontMatter = properties.Metadata.Keys()
	return found, err
}

package layout

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/value"
)

// deckView shows slides.
type deckView struct{ flowView }

// longestTitle is the most bytes that a plain text box may have and still head a slide with no title.
const longestTitle = 100

// blocks gives each slide as a section. Hidden slides, notes and comments lie outside the body.
func (v deckView) blocks() ([]Block, error) {
	count := 0
	for _, slide := range v.d.Deck.Slides {
		count += len(slide.Tables) + 2*len(slide.Charts) + len(slide.Comments) + 1
		for _, shape := range slide.Shapes {
			count += len(shape.Paragraphs)
		}
	}
	blocks := make([]Block, 0, count)
	for _, slide := range v.d.Deck.Slides {
		start, place, number := len(blocks), Place{Slide: slide.Number}, strconv.Itoa(slide.Number)
		if slide.Hidden {
			blocks = append(blocks, Block{Text: "Hidden slide " + number, Place: place})
		}
		blocks = slide.appendBlocks(blocks)
		for i := start; slide.Hidden && i < len(blocks); i++ {
			blocks[i].Role, blocks[i].Part = RoleComment, "hidden-"+number
		}
		if slide.Notes != "" {
			blocks = append(blocks, Block{Role: RoleNote, Part: "notes-" + number, Text: "Notes: " + slide.Notes, Place: place})
		}
		for i, comment := range slide.Comments {
			blocks = append(blocks, Block{Role: RoleComment, Part: "comment-" + number + "-" + strconv.Itoa(i+1), Number: "[comment]", Text: comment.Text, Place: place})
		}
	}
	return blocks, nil
}

// appendBlocks appends the title, and then the slide's other content from the top.
func (s *Slide) appendBlocks(blocks []Block) []Block {
	start := len(blocks)
	title := slices.IndexFunc(s.Shapes, Shape.IsTitle)
	if title < 0 && len(s.Shapes) > 1 && len(s.Shapes[0].Paragraphs) == 1 && len(s.Shapes[0].Text) <= longestTitle {
		title = 0
	}
	for i, shape := range s.Shapes {
		if i == title {
			continue
		}
		for _, paragraph := range shape.Paragraphs {
			paragraph.Place = Place{Slide: s.Number, Box: shape.Box}
			blocks = append(blocks, paragraph)
		}
	}
	for _, table := range s.Tables {
		blocks = append(blocks, Block{Role: RoleTable, Table: table, Place: table.Place})
	}
	for i, chart := range s.Charts {
		blocks = append(blocks, chart.Blocks("chart "+strconv.Itoa(i+1), Place{Slide: s.Number, Box: chart.Box})...)
	}
	slices.SortStableFunc(blocks[start:], func(a, b Block) int { return a.Place.Box.ReadingOrder(b.Place.Box) })
	if title < 0 {
		return blocks
	}
	shape := s.Shapes[title]
	return slices.Insert(blocks, start, Block{Role: RoleHeading, Level: 1, Text: value.Collapse(shape.Text), Place: Place{Slide: s.Number, Box: shape.Box}})
}

// Blocks gives a chart as its title and a table of its values.
func (c Chart) Blocks(name string, place Place) (blocks []Block) {
	if c.Title != "" {
		blocks = append(blocks, Block{Text: c.Title, Place: place})
	}
	if len(c.Series) > 0 {
		blocks = append(blocks, Block{Role: RoleTable, Table: c.table(name, place), Place: place})
	}
	return blocks
}

// table lays a chart out with a row for each category and a column for each series.
func (c Chart) table(name string, place Place) *Table {
	table := &Table{Name: name, Place: place, HeaderRows: 1}
	put := func(row, col int, text string) {
		table.Cells = append(table.Cells, TableCell{Row: row, RowEnd: row, Col: col, ColEnd: col, Text: text, Box: place.Box})
	}
	var categories []string
	points := 0
	put(0, 0, "")
	for col, series := range c.Series {
		put(0, col+1, series.Name)
		if points = max(points, len(series.Values)); len(series.Categories) > len(categories) {
			categories = series.Categories
		}
	}
	for row := range max(points, len(categories)) {
		if row < len(categories) {
			put(row+1, 0, categories[row])
		}
		for col, series := range c.Series {
			if row < len(series.Values) && !math.IsNaN(series.Values[row]) {
				put(row+1, col+1, value.Text(series.Values[row]))
			}
		}
	}
	return table
}

func (v deckView) rowText() (Text, error) {
	var text strings.Builder
	var index placeIndex
	separator := ""
	add := func(line string, place Place) {
		text.WriteString(separator)
		index.note(text.Len(), place)
		text.WriteString(line)
		separator = "\n"
	}
	for _, slide := range v.d.Deck.Slides {
		if slide.Hidden {
			continue
		}
		for _, shape := range slide.Shapes {
			add(shape.Text, Place{Slide: slide.Number, Box: shape.Box})
		}
		for _, table := range slide.Tables {
			for _, row := range slideRows(table) {
				add(strings.Join(row, "\t"), table.Place)
			}
		}
		if slide.Notes != "" {
			add("Notes: "+slide.Notes, Place{Slide: slide.Number})
		}
		if separator != "" {
			separator = "\n\n"
		}
	}
	return Text{String: text.String(), Locate: index.locate}, nil
}

// slideRows gives a table's text by row and column, with "" where a span covers a cell.
func slideRows(table *Table) [][]string {
	height, width := 0, 0
	for _, cell := range table.Cells {
		height, width = max(height, cell.RowEnd+1), max(width, cell.ColEnd+1)
	}
	rows := slices.Collect(slices.Chunk(make([]string, height*width), max(1, width)))
	for _, cell := range table.Cells {
		rows[cell.Row][cell.Col] = cell.Text
	}
	return rows
}

func (v deckView) data() (any, error) {
	deck := v.d.Deck
	return value.NewObject("kind", string(KindDeck), "width", deck.Width, "height", deck.Height, "slides", listOf(deck.Slides, slideData)), nil
}

func textData(text string) any { return text }

// withoutEmpty drops the optional member if its text is empty.
func withoutEmpty(optional string, object *value.Object) any {
	if object.Text(optional) == "" {
		return object.Without(optional)
	}
	return object
}

func slideData(s *Slide) any {
	data := value.NewObject("number", float64(s.Number), "title", s.Title, "hidden", s.Hidden, "shapes", listOf(s.Shapes, shapeData),
		"tables", listOf(s.Tables, slideTableData), "charts", listOf(s.Charts, chartData), "notes", s.Notes)
	if len(s.Comments) > 0 {
		data.Set("comments", listOf(s.Comments, func(c Annotation) any { return value.NewObject("author", c.Author, "text", c.Text) }))
	}
	return withoutEmpty("title", data)
}

func shapeData(s Shape) any {
	return withoutEmpty("placeholder", value.NewObject("x", hundredths(s.X0), "y", hundredths(s.Y0), "width", hundredths(s.Width()), "height", hundredths(s.Height()),
		"text", s.Text, "placeholder", s.Placeholder))
}

func hundredths(length float64) float64 { return cmp.Or(math.Round(length*100)/100, 0) } // never -0

func slideTableData(table *Table) any {
	merges := []any{}
	for _, cell := range table.Cells {
		if cell.RowEnd > cell.Row || cell.ColEnd > cell.Col {
			merges = append(merges, CellRange{cell.Row, cell.Col, cell.RowEnd, cell.ColEnd}.String())
		}
	}
	rows := listOf(slideRows(table), func(row []string) any { return listOf(row, textData) })
	return value.NewObject("name", table.Name, "rows", rows, "merges", merges)
}

func chartData(c Chart) any {
	return withoutEmpty("title", value.NewObject("type", c.Type, "title", c.Title, "series", listOf(c.Series, func(s Series) any {
		return value.NewObject("name", s.Name, "categories", listOf(s.Categories, textData), "values", listOf(s.Values, pointData))
	})))
}

func pointData(point float64) any {
	if math.IsNaN(point) {
		return value.Null{}
	}
	return point
}

package office

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ocw-doc/ocw-doc/internal/flow"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/opc"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A chartReader reads the values cached in a chart, of the classic kind or of Office 2016's.
type chartReader struct {
	layout.Chart
	ctx   context.Context
	x     *opc.Scanner
	epoch time.Time
	data  map[string]layout.Series // Office 2016 keeps the values apart from the series
}

// ReadChart reads a chart's part.
func ReadChart(ctx context.Context, x *opc.Scanner, box layout.Box) layout.Chart {
	c := chartReader{ctx: ctx, x: x, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), data: map[string]layout.Series{}}
	c.Box = box
	const chartDepth = 2 // of c:chart, whose own title is not an axis's
	for x.Descendant(1) {
		switch name := string(x.Name()); {
		case name == "date1904" && (x.Attr("val") == nil || x.AttrBool("val")):
			c.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		case name == "title" && x.Depth() == chartDepth+1:
			c.Title = c.text()
		case name == "data":
			id := x.AttrText("id")
			c.data[id] = c.series()
		case name == "ser", name == "series":
			if c.Type = cmp.Or(c.Type, x.AttrText("layoutId")); x.Attr("ownerIdx") == nil { // not a line derived from another series
				c.Series = append(c.Series, c.series())
			}
		case name == "extLst":
			x.Skip() // series that were filtered out
		case strings.HasSuffix(name, "Chart"):
			c.Type = cmp.Or(c.Type, strings.TrimSuffix(name, "Chart"))
		}
	}
	return c.Chart
}

// text reads a title or a name, whether typed or taken from cells.
func (c *chartReader) text() string {
	var text []byte
	for depth := c.x.Depth(); c.x.Descendant(depth); {
		switch string(c.x.Name()) {
		case "p", "br":
			text = append(text, ' ')
		case "v":
			text = c.x.AppendText(append(text, ' '))
		case "t":
			text = c.x.AppendText(text)
		case "txPr":
			c.x.Skip()
		}
	}
	return value.Collapse(string(text))
}

func (c *chartReader) series() (series layout.Series) {
	for depth := c.x.Depth(); c.x.Child(depth); {
		switch string(c.x.Name()) {
		case "tx":
			series.Name = c.text()
		case "cat", "xVal", "strDim":
			series.Categories = c.cached(true)
		case "val", "yVal", "numDim":
			if series.Values == nil {
				series.Values = numbers(c.cached(false))
			}
		case "dataId":
			data := c.data[c.x.AttrText("val")]
			series.Categories, series.Values = data.Categories, data.Values
		}
	}
	return series
}

// cached gives the points of a cache by their index. Of several levels of categories the leaves come first.
func (c *chartReader) cached(showDates bool) (texts []string) {
	dates, seenLevel := false, false
	for depth := c.x.Depth(); c.x.Descendant(depth); {
		switch string(c.x.Name()) {
		case "formatCode":
			dates = showDates && isDateFormat(string(c.x.Text()))
		case "ptCount":
			texts = c.grown(texts, c.x.AttrInt("val", 0))
		case "lvl":
			if seenLevel {
				return texts
			}
			texts, seenLevel = c.grown(texts, c.x.AttrInt("ptCount", 0)), true
		case "pt":
			at := c.x.AttrInt("idx", len(texts))
			if texts = c.grown(texts, at+1); at >= 0 && at < len(texts) {
				texts[at] = c.point(dates)
			}
		case "extLst":
			c.x.Skip()
		}
	}
	return texts
}

func (c *chartReader) point(isDate bool) string {
	text := strings.TrimSpace(string(c.x.Text()))
	if serial, err := strconv.Atoi(text); isDate && err == nil {
		return c.epoch.AddDate(0, 0, serial).Format(time.DateOnly)
	}
	return text
}

func isDateFormat(code string) bool {
	code = strings.ToLower(code)
	return strings.Contains(code, "yy") || strings.Contains(code, "mmm") || strings.Contains(code, "m/d") || strings.Contains(code, "d/m")
}

func (c *chartReader) grown(texts []string, count int) []string {
	if count <= len(texts) {
		return texts
	}
	if err := cmp.Or(limits.ChartPoints.Check(int64(count)), limits.Charge(c.ctx, int64(count-len(texts))*flow.CellBytes)); err != nil {
		c.x.Fail(err)
		return texts
	}
	return append(texts, make([]string, count-len(texts))...)
}

func numbers(texts []string) []float64 {
	values := make([]float64, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = strconv.ParseFloat(text, 64); err != nil {
			values[i] = math.NaN()
		}
	}
	return values
}

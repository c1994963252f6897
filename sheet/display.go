package sheet

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// newDisplay gives the way that a format code shows a number or a date.
func newDisplay(code string, renderer *renderer) value.Display {
	var digits digitsFormat
	rest, percent := strings.CutSuffix(code, "%")
	rest, digits.grouped = strings.CutPrefix(rest, "#,##")
	whole, fraction, point := strings.Cut(rest, ".")
	if whole == "" || point && fraction == "" || strings.Trim(whole+fraction, "0") != "" {
		return &codeFormat{code: code, renderer: renderer}
	}
	digits.whole, digits.fraction, digits.percent = len(whole), len(fraction), percent
	return &digits
}

// A digitsFormat is one of the commonest kind, such as 00000, #,##0.00 or 0.0%.
// Whole columns have them, and the general renderer is fifty times slower.
type digitsFormat struct {
	whole, fraction  int
	grouped, percent bool
}

func (f *digitsFormat) Show(stored any) string {
	number, ok := stored.(float64)
	if !ok {
		return value.Text(stored)
	}
	shift := f.fraction
	if f.percent {
		shift += 2
	}
	digits := roundedDigits(math.Abs(number), shift)
	var text []byte
	if number < 0 && digits != "" {
		text = append(text, '-')
	}
	digits = strings.Repeat("0", max(0, f.whole+f.fraction-len(digits))) + digits
	for i := range len(digits) {
		switch left := len(digits) - f.fraction - i; {
		case left == 0:
			text = append(text, '.')
		case f.grouped && i > 0 && left > 0 && left%3 == 0:
			text = append(text, ',')
		}
		text = append(text, digits[i])
	}
	if f.percent {
		text = append(text, '%')
	}
	return string(text)
}

// roundedDigits gives number × 10^shift as a whole number, or "" for zero. It rounds the 15 decimal
// digits that a spreadsheet keeps, half up, so 1.005 gives 1.01 although its binary value is lower.
func roundedDigits(number float64, shift int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(number, 'e', 14, 64), "e")
	digits, _ := strconv.ParseInt(mantissa[:1]+mantissa[2:], 10, 64)
	power, _ := strconv.Atoi(exponent)
	if power += shift - 14; power < 0 {
		unit := int64(math.Pow10(min(-power, 18)))
		digits, power = (digits+unit/2)/unit, 0
	}
	if digits == 0 {
		return ""
	}
	return strconv.FormatInt(digits, 10) + strings.Repeat("0", power)
}

// A codeFormat is any other format.
type codeFormat struct {
	code     string
	renderer *renderer
	cell     string // its own in the renderer's scratch sheet
}

// A renderer holds the scratch workbook through which excelize applies a format to a number.
type renderer struct {
	mu      sync.Mutex
	scratch *excelize.File
	cells   int
}

const scratchSheet = "Sheet1"

func (f *codeFormat) Show(stored any) string {
	number, ok := stored.(float64)
	if text, isDate := stored.(string); isDate {
		number, ok = parseMoment(text)
	}
	if ok {
		if text, err := f.render(number); err == nil {
			return strings.TrimSpace(text)
		}
	}
	return value.Text(stored)
}

func (f *codeFormat) render(number float64) (_ string, err error) {
	r := f.renderer
	r.mu.Lock()
	defer r.mu.Unlock()
	defer fault.Recover(&err)
	if r.scratch == nil {
		r.scratch = excelize.NewFile()
	}
	if f.cell == "" {
		cell := layout.CellName(r.cells, 0)
		style, err := r.scratch.NewStyle(&excelize.Style{CustomNumFmt: &f.code})
		if err != nil {
			return "", err
		}
		if err := r.scratch.SetCellStyle(scratchSheet, cell, cell, style); err != nil {
			return "", err
		}
		f.cell = cell
		r.cells++
	}
	if err := r.scratch.SetCellFloat(scratchSheet, f.cell, number, -1, 64); err != nil {
		return "", err
	}
	return r.scratch.GetCellValue(scratchSheet, f.cell)
}

// parseMoment gives the serial number of an ISO date from 1900 on, or of a time of day.
func parseMoment(text string) (float64, bool) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "T"), "Z")
	form := "2006-01-02T15:04:05"
	switch {
	case len(text) > 2 && text[2] == ':':
		t, err := time.Parse(time.TimeOnly, text)
		return t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds() / secondsInDay, err == nil
	case len(text) < len(form):
		form = form[:len(text)]
	}
	t, err := time.Parse(form, text)
	return layout.Serial(t), err == nil && len(text) >= len(time.DateOnly) && t.Year() >= 1900
}

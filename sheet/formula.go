package sheet

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/xuri/excelize/v2"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A calculator works out the formulas of an XLSX that were saved without their results.
type calculator struct {
	mu     sync.Mutex
	inputs *inputCheck
	err    error
}

// lacksResult reports whether a formula was never calculated. Empty text is a result.
func (s *xlsxSheet) lacksResult(c *xmlCell) bool {
	return !c.saved || len(c.value) == 0 && c.kind != typeText || s.recalculate && string(c.value) == "0"
}

func (s *xlsxSheet) calculate(c *xmlCell) layout.SheetCell {
	if s.fail(context.Cause(s.ctx)); s.err != nil {
		return layout.SheetCell{}
	}
	result, err := s.evaluate(s.name, layout.CellName(s.row.Index, c.col))
	number, notNumber := strconv.ParseFloat(result, 64)
	switch {
	case err != nil:
		return s.uncalculated(s.name, s.row.Index, c.col, err)
	case isFormulaError(result):
		return layout.SheetCell{Kind: layout.CellError, Text: result}
	case result == "TRUE", result == "FALSE":
		return boolCell(result == "TRUE")
	case notNumber == nil && isPrintedNumber(result):
		return s.styles.number(c.style, number)
	}
	return layout.TextCell(result)
}

func isFormulaError(text string) bool {
	switch text {
	case "#DIV/0!", "#N/A", "#NULL!", "#NUM!", "#REF!", "#VALUE!":
		return true
	}
	return false
}

// isPrintedNumber tells a number from text such as 007 or 1.50, as excelize gives both as strings.
func isPrintedNumber(text string) bool {
	digits, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), "E")
	whole, fraction, _ := strings.Cut(digits, ".")
	return strings.Trim(whole+fraction, "0123456789") == "" && (whole == "0" || whole != "" && whole[0] != '0') && !strings.HasSuffix(fraction, "0")
}

func (o *officeBook) evaluate(sheet, cell string) (_ string, err error) {
	c := &o.calculator
	c.mu.Lock()
	defer c.mu.Unlock()
	defer fault.Recover(&err)
	if c.inputs == nil {
		c.inputs = &inputCheck{ctx: o.ctx, verdicts: map[[2]string]error{}, sizes: map[string][2]int{}}
		c.inputs.file, c.err = o.openWhole()
	}
	if c.err != nil {
		return "", c.err
	}
	if err := c.inputs.check(sheet, cell); err != nil {
		return "", err
	}
	return resultOf(c.inputs.file, sheet, cell)
}

// resultOf calculates a cell. An error that a spreadsheet would show, such as #DIV/0!, is a result.
func resultOf(file *excelize.File, sheet, cell string) (string, error) {
	result, err := file.CalcCellValue(sheet, cell, excelize.Options{RawCellValue: true})
	switch {
	case err == nil:
		return result, nil
	case isFormulaError(err.Error()):
		return err.Error(), nil
	case isFormulaError(result) && !strings.Contains(err.Error(), "not support"):
		return result, nil
	}
	return "", err
}

// openWhole loads the workbook into excelize, which holds it in about ten times the size of its XML.
func (o *officeBook) openWhole() (*excelize.File, error) {
	var size, cost int64
	for _, name := range o.parts.Names() {
		part := min(o.parts.Size(name), limits.PackageBytes.Max)
		if size, cost = size+part, cost+part; strings.HasSuffix(name, ".xml") {
			cost += 9 * part
		}
	}
	if err := limits.PackageBytes.Check(size); err != nil {
		return nil, err
	}
	if err := limits.Charge(o.ctx, cost); err != nil {
		_ = limits.Charge(o.ctx, -cost) // the saved cells can still be read
		return nil, err
	}
	most := limits.PackageBytes.Max // equal limits keep every part out of temporary files
	return excelize.OpenReader(o.source.Reader(), excelize.Options{Password: o.password, UnzipSizeLimit: most, UnzipXMLSizeLimit: most})
}

// namedUncalculated is how many cells without a result are named in warnings.
const namedUncalculated = 10

// uncalculatedCells are those that warnings have named.
type uncalculatedCells struct {
	named sync.Map
	count atomic.Int64
}

// uncalculated gives the cell for a formula whose result is not known, and warns of it.
func (b *book) uncalculated(sheet string, row, col int, cause error) layout.SheetCell {
	place := sheet + "!" + layout.CellName(row, col)
	if b.unknown.count.Load() > namedUncalculated {
		b.doc.Warn("more formulas have no saved result")
	} else if _, again := b.unknown.named.LoadOrStore(place, true); !again {
		b.unknown.count.Add(1)
		b.doc.Warn(fmt.Sprintf("%s: its formula has no saved result and could not be calculated (%v); open and save the workbook in a spreadsheet program", place, cause))
	}
	return layout.SheetCell{Kind: layout.CellUnknown, Text: "#UNCALCULATED!"}
}

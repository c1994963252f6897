package sheet

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/xuri/efp"
	"github.com/xuri/excelize/v2"

	"github.com/ocw-doc/ocw-doc/layout"
)

// An inputCheck follows a formula's references. excelize takes an input that it cannot
// calculate, or one that leads back to the formula, for zero, which gives a plausible wrong result.
type inputCheck struct {
	ctx      context.Context
	file     *excelize.File
	verdicts map[[2]string]error // by sheet and reference
	sizes    map[string][2]int   // the rows and columns of each sheet
}

var errCircular = errors.New("it depends on itself")

// check says why the cells of a reference cannot all be calculated.
func (c *inputCheck) check(sheet, reference string) error {
	if at := strings.LastIndexByte(reference, '!'); at >= 0 {
		sheet, reference = reference[:at], reference[at+1:]
	}
	key := [2]string{sheet, strings.ReplaceAll(reference, "$", "")}
	if verdict, seen := c.verdicts[key]; seen {
		return verdict
	}
	c.verdicts[key] = errCircular
	verdict := c.checkAnew(sheet, key[1])
	c.verdicts[key] = verdict
	return verdict
}

func (c *inputCheck) checkAnew(sheet, reference string) error {
	if _, _, isCell := layout.ParseCell(reference); isCell {
		if formula, err := c.file.GetCellFormula(sheet, reference); err == nil {
			return c.checkCell(sheet, reference, formula)
		}
	}
	for _, name := range c.file.GetDefinedName() {
		if strings.EqualFold(name.Name, reference) && (name.Scope == sheet || name.Scope == "Workbook") {
			return c.checkInputs(sheet, name.RefersTo)
		}
	}
	cells, err := c.usedPart(sheet, reference)
	for row := cells.Row; row <= cells.RowEnd && err == nil; row++ {
		err = context.Cause(c.ctx)
		for col := cells.Col; col <= cells.ColEnd && err == nil; col++ {
			err = c.check(sheet, layout.CellName(row, col))
		}
	}
	return err
}

func (c *inputCheck) checkCell(sheet, cell, formula string) error {
	if formula == "" {
		return nil
	}
	if err := c.checkInputs(sheet, formula); err != nil {
		return err
	}
	_, err := resultOf(c.file, sheet, cell)
	return err
}

func (c *inputCheck) checkInputs(sheet, formula string) error {
	parser, function := efp.ExcelParser(), ""
	for _, token := range parser.Parse(formula) {
		isInput := token.TSubType == efp.TokenSubTypeRange && strings.TrimSuffix(function, "S") != "ROW" && strings.TrimSuffix(function, "S") != "COLUMN"
		if function = ""; token.TType == efp.TokenTypeFunction {
			function = strings.ToUpper(token.TValue)
		}
		if isInput {
			if err := c.check(sheet, token.TValue); err != nil {
				return err
			}
		}
	}
	return nil
}

// usedPart gives the part of a range, or of whole columns or rows, that a sheet uses.
func (c *inputCheck) usedPart(sheet, reference string) (layout.CellRange, error) {
	size, known := c.sizes[sheet]
	if !known {
		rows, err := c.file.GetRows(sheet, excelize.Options{RawCellValue: true})
		if err != nil {
			return layout.CellRange{}, err
		}
		for _, row := range rows {
			size = [2]int{len(rows), max(size[1], len(row))}
		}
		c.sizes[sheet] = size
	}
	from, to, isRange := strings.Cut(reference, ":")
	for _, form := range []string{reference, from + "1:" + to + strconv.Itoa(excelize.TotalRows), "A" + from + ":XFD" + to} {
		if cells, ok := layout.ParseRange(form); ok && isRange {
			cells.RowEnd, cells.ColEnd = min(cells.RowEnd, size[0]-1), min(cells.ColEnd, size[1]-1)
			return cells, nil
		}
	}
	return layout.CellRange{}, errors.New("the reference " + reference + " is not known")
}

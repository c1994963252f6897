// Command generate writes the workbook of the price-list example.
package main

//go:generate go run . ../documents/northwind.xlsx

import (
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/xuri/excelize/v2"
)

const sheet = "Prices"

func main() {
	book := excelize.NewFile()
	problems := []error{book.SetSheetName("Sheet1", sheet)}
	spring, summer := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC), time.Date(2027, 6, 14, 0, 0, 0, 0, time.UTC)
	for i, row := range [][]any{
		{"Northwind Storage: price list 2027"},
		{},
		{"Group", "Code", "Product", "Cost", "Net price", "Discount", "Valid from"},
		{"Pallets", 417, "Euro pallet", 7.1, 12.5, 0.075, spring},
		{nil, 418, "Half pallet", 4.2, 8.25, 0, spring},
		{nil, 419, "Withdrawn pallet", 1, 2, 0, spring},
		{"Racks", 1020, "Rack, 3 bays", 840, 1250, 0.12, summer},
		{"Total", nil, nil, nil, 1270.75},
	} {
		problems = append(problems, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
	}
	for _, column := range [][2]string{{"B", "00000"}, {"E", `#,##0.00\ "€"`}, {"F", "0.0%"}, {"G", "dd/mm/yyyy"}} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &column[1]})
		problems = append(problems, err, book.SetCellStyle(sheet, column[0]+"4", column[0]+"8", style))
	}
	err := errors.Join(errors.Join(problems...),
		book.MergeCell(sheet, "A1", "G1"), book.MergeCell(sheet, "A4", "A6"), book.SetColWidth(sheet, "A", "G", 16),
		book.SetRowVisible(sheet, 6, false), book.SetColVisible(sheet, "D", false), book.SaveAs(os.Args[1]))
	if err != nil {
		log.Fatal(err)
	}
}

package document_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ocw-doc/ocw-doc/document"
)

func ExampleOpen() {
	doc, err := document.Open(context.Background(), "../examples/agreements/other-formats/supply-agreement.docx", document.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer doc.Close()

	tables, err := doc.Tables()
	if err != nil {
		log.Fatal(err)
	}
	for _, cell := range tables[0].Cells {
		if cell.Col == 0 {
			fmt.Println(cell.Text)
		}
	}
	// Output:
	// Product
	// Bread flour
	// Pastry flour
	// Whole rye
}

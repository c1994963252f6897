package learn_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/ocw-doc/ocw-doc/engine/learn"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// Each case has Markdown documents with the wanted value v of each, and then an unseen one with what must come of it.
func TestWhatIsLearntFromFewExamples(t *testing.T) {
	const law = "This deal is governed by the courts and statutes of %s, without exception."
	for name, c := range map[string]struct {
		seen         []string // a document, its value, and so on
		unseen, want string
		says         string
	}{
		"another spelling of a date":    {[]string{"Signed: 3 March 2026", "03/03/2026", "Signed: 14 May 2026", "5/14/26"}, "Signed: July 1, 2027", `"2027-07-01"`, ""},
		"another spelling of a number":  {[]string{"Fee: $1,250.50", "1.250,50", "Fee: $80.00", "80"}, "Fee: $12,000.25", `12000.25`, ""},
		"another letter case":           {[]string{"Buyer: Alder Ltd", "ALDER LTD", "Buyer: O’Dowd", "o'dowd"}, "Buyer: Corvid", `"Corvid"`, ""},
		"the order of day and month":    {[]string{"Due: 04/03/2026", "2026-03-04", "Due: 01/02/2026", "2026-02-01"}, "Due: 05/06/2026", `"2026-06-05"`, ""},
		"the mark of thousands":         {[]string{"Units: 1.250", "1250", "Units: 80", "80"}, "Units: 2.500", `2500`, ""},
		"dates that nothing settles":    {[]string{"Due: 04/03/2026", "04/03/2026", "Due: 01/02/2026", "01/02/2026"}, "Due: 05/06/2026", `"05/06/2026"`, "kept as text"},
		"a spreadsheet's day number":    {[]string{"Due: 4 March 2026", "46085", "Due: 1 February 2026", "46054"}, "Due: 5 June 2026", `"2026-06-05"`, ""},
		"exponents and wide digits":     {[]string{"Fee: 1,250.50", "1.2505E+03", "Fee: 80.00", "８０"}, "Fee: 7.25", `7.25`, ""},
		"decomposed accents":            {[]string{"Buyer: Müller", "Mu\u0308ller", "Buyer: Ada", "Ada"}, "Buyer: Bo", `"Bo"`, ""},
		"a cell left blank by a slip":   {[]string{"Fee: 10\n\nPaid", "10", "Fee: 20\n\nPaid", "20", "Fee: 30\n\nOpen", ""}, "Fee: 40\n\nPaid", "", "where the example is blank"},
		"a percentage":                  {[]string{"Rate: 12%", "0.12", "Rate: 7.5%", "0.075"}, "Rate: 20%", `0.2`, ""},
		"leading zeros":                 {[]string{"Zip: 00417", "00417", "Zip: 10452", "10452"}, "Zip: 02134", `"02134"`, ""},
		"a word in place of a number":   {[]string{"Fee: 10", "10", "Fee: 20", "20"}, "Fee: to be agreed", `null`, ""},
		"n/a among numbers":             {[]string{"Fee: 10", "10", "Fee: 20", "20", "Tax: 5", "n/a"}, "Fee: 7", `7`, ""},
		"labels that differ":            {[]string{"Tenant: Ada", "Ada", "Lessee: Bo", "Bo"}, "Owner: Cy\n\nLessee: Dev", `"Dev"`, `"Tenant" or "Lessee"`},
		"a label with a changing rate":  {[]string{"VAT 7%: 14.00", "14", "VAT 19%: 38.00", "38"}, "VAT 20%: 5.50", `5.5`, ""},
		"a blank rules a tie out":       {[]string{"Net: 5.00\n\nPaid: 5.00", "5", "Net: 6.00\n\nPaid: 6.00", "6", "Net: 7.00", ""}, "Net: 9.00\n\nPaid: 2.00", `2`, ""},
		"two labels that both fit":      {[]string{"Net: 5.00\n\nPaid: 5.00", "5", "Net: 6.00\n\nPaid: 6.00", "6"}, "Net: 9.00\n\nPaid: 9.00", `9`, "also fit"},
		"one label in two sections":     {[]string{"## Seller\nName: Ada\n## Buyer\nName: Bo", "Bo", "## Seller\nName: Cy\n## Buyer\nName: Dev", "Dev"}, "## Buyer\nName: Elin\n## Seller\nName: Femi", `"Elin"`, ""},
		"a sentence under any heading":  {[]string{"## Law\nSee below. " + fmt.Sprintf(law, "Ohio"), fmt.Sprintf(law, "Ohio"), "## Other\n" + fmt.Sprintf(law, "Utah") + " That is all.", fmt.Sprintf(law, "Utah")}, "## End\nNo more. " + fmt.Sprintf(law, "Iowa"), value.JSON(fmt.Sprintf(law, "Iowa")), ""},
		"marks of patterns in a label":  {[]string{"Fee (a+b) {{x}}: 10", "10", "Fee (a+b) {{x}}: 20", "20"}, "Fee (a+b) {{x}}: 30", `30`, ""},
		"a mistyped value":              {[]string{"Fee: 10", "10", "Fee: 20", "20", "Fee: 30", "31"}, "Fee: 40", "", `"31" is not in 2.md, where the value of the label "Fee" is "30"`},
		"a blank where there is one":    {[]string{"Fee: 10", "10", "Fee: 20", "20", "Fee: 30", ""}, "Fee: 40", "", `in 2.md it is "30", where the example is blank`},
		"values with nothing in common": {[]string{"we met Ada once there", "Ada", "so then\n\nit was Bo who came", "Bo"}, "Cy", "", "share no label"},
		"no value at all":               {[]string{"Fee: 10", "", "Fee: 20", ""}, "Fee: 40", "", "no example has a value"},
	} {
		t.Run(name, func(t *testing.T) {
			folder, table := t.TempDir(), "file\tv\n"
			for i := 0; i < len(c.seen); i += 2 {
				table += filepath.Base(write(t, folder, fmt.Sprint(i/2, ".md"), c.seen[i])) + "\t" + c.seen[i+1] + "\n"
			}
			write(t, folder, "unseen/x.md", c.unseen)
			fields, records := learnAndRun(t, folder, table)
			said := strings.ReplaceAll(fmt.Sprint(fields[0].Sentence(), fields[0].Why, fields[0].Notes), folder+string(filepath.Separator), "")
			got := ""
			if records != nil {
				got = value.JSON(records["x.md"].Get("v"))
			}
			if got != c.want || !strings.Contains(said, c.says) {
				t.Errorf("got %s, want %s; it says: %s", got, c.want, said)
			}
		})
	}
}

func TestAWorkbookOfExamplesGivesItsStoredValues(t *testing.T) {
	folder, book := t.TempDir(), excelize.NewFile()
	write(t, folder, "in/a b#1.md", "Due: 4 March 2026\n\nFee: 1,250.50")
	write(t, folder, "in/b.md", "Due: 1 February 2026\n\nFee: 80.00")
	for i, row := range [][]any{{"File"}, {}, {"Due date", "FILE", "Fee incl. tax"}, {46085, `in\a b#1.md`, 1250.5}, {}, {46054, "in/b.md", 80}, {nil, "Total", 1330.5}} {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("B", i+1), &row)
	}
	style, _ := book.NewStyle(&excelize.Style{NumFmt: 14})
	_ = book.SetCellStyle("Sheet1", "B4", "B6", style)
	content, _ := book.WriteToBuffer()
	result, err := learn.Learn(t.Context(), write(t, folder, "e.xlsx", content.Bytes()), learn.Options{Folder: filepath.Join(folder, "My Fees")})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s %s %s %s", result.Output, result.Input, result.InputPath, result.Warnings)
	for _, want := range []string{`"dueDate": { "type": "date"`, `"feeInclTax": { "type": "number"`, "file:../in/a%20b%231.md", "my-fees.ocw-in.json", "row 7 is left out"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestABadTableIsRefusedWithItsCause(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "a.md", "Fee: 10")
	write(t, folder, "broken.pdf", "%PDF-1.7 and no more")
	for table, want := range map[string]string{
		"name,fee\na.md,10":          `no header has a column "file"`,
		"file,fee\n":                 "no row stands under the header",
		"file,fee,fee\na.md,1,2":     `two columns are named "fee"`,
		"file,fee\ngone.md,10":       "row 2: there is no file",
		"file,fee\na.md,10\na.md,11": "has other values in row 2",
		"file,fee\nbroken.pdf,10":    "broken.pdf",
	} {
		if _, err := learn.Learn(t.Context(), write(t, folder, "e.csv", table), learn.Options{Folder: folder}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", table, err, want)
		}
	}
}

func TestAFileThatAppearsMeanwhileIsNotReplaced(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "a.md", "Fee: 10")
	result, err := learn.Learn(t.Context(), write(t, folder, "e.csv", "file,fee\na.md,10"), learn.Options{Folder: folder, Name: "fees"})
	if err != nil {
		t.Fatal(err)
	}
	write(t, folder, "fees.ocw-in.json", "mine")
	err = result.Save()
	kept, _ := os.ReadFile(result.InputPath)
	if _, half := os.Stat(result.OutputPath); err == nil || string(kept) != "mine" || half == nil {
		t.Errorf("got %v, %q, and for the other file %v", err, kept, half)
	}
}

package sheet

import "testing"

func TestCellsOfAnXMLSpreadsheet(t *testing.T) {
	doc := mustRead(t, []byte(`<?xml version="1.0" encoding="windows-1252"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="d"><NumberFormat ss:Format="d/m/yy"/></Style><Style ss:ID="s"><NumberFormat ss:Format="Standard"/></Style></Styles>
<Worksheet ss:Name="S"><Table><Column ss:Index="2" ss:Hidden="1"/>
<Row><Cell ss:MergeAcross="1"><Data ss:Type="String">Caf`+"\xe9"+`</Data><Comment><Data>note</Data></Comment></Cell><Cell><Data ss:Type="Boolean">1</Data></Cell></Row>
<Row ss:Index="3" ss:Hidden="1"><Cell ss:Index="2" ss:StyleID="s"><Data ss:Type="Number">1.5</Data></Cell>
<Cell ss:StyleID="d"><Data ss:Type="Number">46000</Data></Cell><Cell><Data ss:Type="DateTime">2027-01-04T00:00:00.000</Data></Cell>
<Cell><Data ss:Type="DateTime">1899-12-31T08:15:00.000</Data></Cell></Row>
</Table><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>`))
	wantMember(t, doc, "rows", `[["Café","",true],[],["",1.5,"2025-12-09","2027-01-04","08:15:00"]]`)
	wantMember(t, doc, "merges", `["A1:B1"]`)
	wantMember(t, doc, "hiddenRows", `[2]`)
	wantMember(t, doc, "hiddenColumns", `[1]`)
	wantMember(t, doc, "hidden", `true`)
}

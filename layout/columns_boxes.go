package layout

// ColumnBoxes gives the stretches of a page's body, from 1, in the order in which they are read.
// A page of one column has one.
func (d *Document) ColumnBoxes(number int) ([]Box, error) {
	page, err := d.Page(number)
	if err != nil {
		return nil, err
	}
	rows, err := d.BodyRows(number)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var boxes []Box
	for _, column := range splitColumns(page, rows, 0, nil) {
		var box Box
		for _, row := range column {
			for _, cell := range row.Cells {
				box = box.Union(cell.Box)
			}
		}
		boxes = append(boxes, box)
	}
	return boxes, nil
}

package layout

// BodyRows gives the rows of a page, from 1, without running headers and footers, page numbers,
// filing stamps and the line numbers of a margin. The caller must not change them.
func (d *Document) BodyRows(number int) ([]Row, error) {
	page, err := d.Page(number)
	if err != nil {
		return nil, err
	}
	return page.Rows, nil
}

package layout

import (
	"errors"
)

// PageCount is the number of drawn pages.
func (d *Document) PageCount() int { return 0 }

// Page gives the page of that number, from 1. It is read when first asked for.
func (d *Document) Page(number int) (*Page, error) { return nil, errors.ErrUnsupported }

// Pages gives every page. A document whose pages all need OCR gives [fault.ErrNeedsOCR].
func (d *Document) Pages() ([]*Page, error) { return nil, errors.ErrUnsupported }

// UnreadPages lists the pages read so far that need OCR and did not get it.
func (d *Document) UnreadPages() []int { return nil }

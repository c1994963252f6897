package pdf

import (
	"context"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/pdf/internal/ocr"
)

// readScan reads a page from its picture, if it needs that and OCR is there, and reports whether it did.
func (r *reader) readScan(ctx context.Context, number int, imageDPI float64, into *layout.Drawing) (read bool, err error) {
	options := r.options.OCR
	if options.Off || !options.Always && (!into.NeedsOCR || !ocr.Installed()) {
		return false, nil
	}
	dpi := scanResolution(options.DPI, imageDPI, into.Width*into.Height)
	if err := limits.ScanPixels.Check(int64(min(into.Width*into.Height*dpi*dpi/(72*72), 1e18))); err != nil {
		return false, err
	}
	if r.unprotected == nil {
		r.unprotected = r.file.WithoutPassword()
	}
	// pdftoppm takes no notice of UserUnit.
	pixels, err := ocr.Render(ctx, r.unprotected, number, dpi*r.pages[number-1].unit())
	if err != nil {
		return false, err
	}
	typed := slices.DeleteFunc(slices.Clone(into.Glyphs), func(g layout.Glyph) bool { return options.Always || g.Rune == utf8.RuneError })
	if len(typed) < len(into.Glyphs)/2 {
		typed = nil // scraps of words
	}
	into.Reset()
	into.Glyphs = append(into.Glyphs, typed...)
	return true, ocr.Read(ctx, ocr.Picture{Pixels: pixels, DPI: dpi}, options.Languages, into)
}

// scanResolution is the one asked for, else the scan's own within what suits Tesseract, and lower for a poster.
func scanResolution(asked int, own, area float64) float64 {
	const least, most, usualPixels = 150, 300, 40e6
	if asked > 0 {
		return float64(asked)
	}
	dpi := float64(most)
	if own > 0 {
		dpi = min(max(math.Round(own), least), most)
	}
	return min(dpi, 72*math.Sqrt(usualPixels/area))
}

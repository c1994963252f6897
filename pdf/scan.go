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

// planScan leaves a page to be read from its picture, if it needs that and OCR is there.
func (r *reader) planScan(number int, imageDPI float64, into *layout.Drawing) error {
	options := r.options.OCR
	if options.Off || !options.Always && (!into.NeedsOCR || !ocr.Installed()) {
		return nil
	}
	dpi := scanResolution(options.DPI, imageDPI, into.Width*into.Height)
	if err := limits.ScanPixels.Check(int64(min(into.Width*into.Height*dpi*dpi/(72*72), 1e18))); err != nil {
		return err
	}
	if r.unprotected == nil {
		r.unprotected = r.file.WithoutPassword()
	}
	typed := slices.DeleteFunc(slices.Clone(into.Glyphs), func(g layout.Glyph) bool { return options.Always || g.Rune == utf8.RuneError })
	if len(typed) < len(into.Glyphs)/2 {
		typed = nil // scraps of words
	}
	into.Reset()
	into.Glyphs = append(into.Glyphs, typed...)
	file, unit := r.unprotected, r.pages[number-1].unit() // pdftoppm takes no notice of UserUnit
	into.Rest = func(ctx context.Context) error {
		pixels, err := ocr.Render(ctx, file, number, dpi*unit)
		if err != nil {
			return err
		}
		return ocr.Read(ctx, ocr.Picture{Pixels: pixels, DPI: dpi}, options.Languages, into)
	}
	return nil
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

package pdf

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image"
	imagecolor "image/color"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
	"slices"

	"golang.org/x/image/tiff"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
	"github.com/ocw-doc/ocw-doc/pdf/internal/ocr"
)

// A scanFile is an image file, whose pages are read by OCR.
type scanFile struct {
	data    []byte
	pages   []scanPage
	options layout.OCROptions
}

type scanPage struct {
	directory []byte // of a TIFF: the offset of the page's tags, as the header spells it
	dpi       float64
}

// ReadImage opens a PNG, JPEG or TIFF file as a PDF of scanned pages. They are read later, under ctx.
func ReadImage(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	data, err := source.Bytes(ctx)
	if err != nil {
		return nil, fault.InFile(source.Name, err)
	}
	file, format := &scanFile{data: data, options: options.OCR}, "tiff"
	if file.pages = tiffPages(data); file.pages == nil {
		if _, format, err = image.DecodeConfig(bytes.NewReader(data)); err != nil {
			return nil, fault.InFile(source.Name, imageError(err))
		}
		file.pages = []scanPage{{dpi: declaredDPI(data)}}
	} else {
		file.data = slices.Clone(data) // its header is changed for each page
	}
	doc := layout.NewDocument(ctx, layout.KindPDF, format, source.Name)
	doc.Drawings = file
	return doc, nil
}

func imageError(err error) error {
	cause := fault.ErrDamaged
	if errors.Is(err, image.ErrFormat) {
		cause = fault.ErrFormat
	}
	return fault.New("", "save it again as a PNG, JPEG or TIFF file", "%w: the image cannot be read: %v", cause, err)
}

// PageCount is 1, or the number of pictures in a TIFF.
func (f *scanFile) PageCount() int { return len(f.pages) }

// DrawPage reads one picture.
func (f *scanFile) DrawPage(ctx context.Context, number int, into *layout.Drawing) error {
	if f.options.Off || !ocr.CanRead() {
		into.NeedsOCR = true
		return nil
	}
	page := f.pages[number-1]
	if page.directory != nil {
		copy(f.data[4:], page.directory) // the decoder reads the first page only
	}
	pixels, err := decodeGray(ctx, f.data)
	picture := ocr.Picture{Pixels: pixels, DPI: page.dpi}
	if _, unsupported := errors.AsType[tiff.UnsupportedError](err); unsupported {
		picture.File = slices.Clone(f.data)
	} else if errors.Is(err, fault.ErrLimit) {
		return err
	} else if err != nil {
		return imageError(err)
	}
	// Cameras and screenshots declare 72 or 96, whatever they show: take those for a sheet of paper.
	if picture.DPI < 100 || picture.DPI > 2400 {
		if picture.DPI = 300; pixels != nil {
			picture.DPI = max(96, float64(min(pixels.Rect.Dx(), pixels.Rect.Dy()))/8.5)
		}
	}
	into.Rest = func(ctx context.Context) error { return ocr.Read(ctx, picture, f.options.Languages, into) }
	return nil
}

func decodeGray(ctx context.Context, data []byte) (*image.Gray, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	pixels := int64(size.Width) * int64(size.Height)
	if err := limits.ScanPixels.Check(pixels); err != nil {
		return nil, err
	}
	held := pixels * bytesPerPixel(size.ColorModel)
	defer func() { _ = limits.Charge(ctx, -held) }()
	if err := limits.Charge(ctx, held); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	switch decoded := decoded.(type) {
	case nil:
		return nil, err
	case *image.Gray:
		return decoded, err
	case *image.YCbCr:
		return &image.Gray{Pix: decoded.Y, Stride: decoded.YStride, Rect: decoded.Rect}, err
	}
	if err != nil {
		return nil, err
	}
	gray := image.NewGray(decoded.Bounds())
	draw.Draw(gray, gray.Rect, image.White, image.Point{}, draw.Src) // paper, for what is transparent
	draw.Draw(gray, gray.Rect, decoded, gray.Rect.Min, draw.Over)
	return gray, nil
}

// bytesPerPixel counts a decoded picture and its grey copy.
func bytesPerPixel(model imagecolor.Model) int64 {
	switch model {
	case imagecolor.RGBA64Model, imagecolor.NRGBA64Model:
		return 9
	case imagecolor.RGBAModel, imagecolor.NRGBAModel, imagecolor.CMYKModel:
		return 5
	}
	return 3
}

// declaredDPI reads a PNG's pHYs chunk or a JPEG's JFIF header, and gives 0 without one.
func declaredDPI(data []byte) float64 {
	head := data[:min(len(data), 1<<16)]
	if _, chunk, ok := bytes.Cut(head, []byte("\x00\x00\x00\x09pHYs")); ok && len(chunk) >= 9 && chunk[8] == 1 {
		return float64(binary.BigEndian.Uint32(chunk)) * 0.0254
	}
	if len(head) >= 16 && string(head[6:11]) == "JFIF\x00" && head[13] <= 2 {
		return float64(binary.BigEndian.Uint16(head[14:])) * [...]float64{0, 1, 2.54}[head[13]]
	}
	return 0
}

// tiffPages follows a TIFF's chain of directories. Any other file has none.
func tiffPages(data []byte) (pages []scanPage) {
	const tagSubfile, tagResolution, tagUnit, thumbnail, centimetres = 254, 282, 296, 1, 3
	var order binary.ByteOrder = binary.LittleEndian
	if bytes.HasPrefix(data, []byte("MM\x00*")) {
		order = binary.BigEndian
	} else if !bytes.HasPrefix(data, []byte("II*\x00")) {
		return nil
	}
	at := func(offset int) []byte { // reads past the end give zeros
		field := make([]byte, 4)
		copy(field, data[min(max(offset, 0), len(data)):])
		return field
	}
	short := func(offset int) int { return int(order.Uint16(at(offset))) }
	long := func(offset int) int { return int(order.Uint32(at(offset))) }
	seen, tags := map[int]bool{0: true}, 0
	for link := 4; !seen[long(link)] && tags < len(data); {
		start := long(link)
		page, scale, isPage := scanPage{directory: at(link)}, 1.0, true
		seen[start], link, tags = true, start+2+12*short(start), tags+short(start)
		for entry := start + 2; entry < link; entry += 12 {
			switch tag := short(entry); {
			case tag == tagSubfile:
				isPage = long(entry+8)&thumbnail == 0
			case tag == tagResolution:
				page.dpi = float64(long(long(entry+8))) / float64(max(1, long(long(entry+8)+4)))
			case tag == tagUnit && short(entry+8) == centimetres:
				scale = 2.54
			}
		}
		if page.dpi *= scale; isPage {
			pages = append(pages, page)
		}
	}
	return pages
}

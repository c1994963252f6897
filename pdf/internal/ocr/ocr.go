// Package ocr reads the picture of a page with Tesseract, and draws PDF pages with pdftoppm.
//
// [Read] gives the same glyphs and rules that a PDF's own content would, so that layout
// treats both alike. It finds the page's orientation and tilt, and judges bold by the ink.
// Both programs are found on the PATH and fed through pipes; nothing is written to disk.
package ocr

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/layout"
)

// A Picture is one scanned page.
type Picture struct {
	Pixels *image.Gray
	File   []byte // in place of Pixels: a TIFF, whose first page only Tesseract can decode
	DPI    float64
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// CanRead reports whether [Read] has its program.
func CanRead() bool { return onPath("tesseract") }

// Installed reports whether [Render] and [Read] both have theirs.
func Installed() bool { return CanRead() && onPath("pdftoppm") }

func run(ctx context.Context, input io.Reader, program string, args ...string) (output []byte, messages string, err error) {
	if !onPath(program) {
		return nil, "", fault.New("", "install Tesseract and pdftoppm (Debian: tesseract-ocr, poppler-utils)", "%w, and %s is not on the PATH", fault.ErrNeedsOCR, program)
	}
	var stderr strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Stdin, command.Stderr = input, &stderr
	command.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1") // pages already run side by side
	output, err = command.Output()
	if cause := context.Cause(ctx); cause != nil {
		return nil, "", cause
	}
	if messages = strings.Join(strings.Fields(stderr.String()), " "); err != nil {
		err = fault.New("", "check that it works on this file, or turn OCR off", "%s failed (%v): %.300s", program, err, messages)
	}
	return output, messages, err
}

// Render draws one page of a PDF as it is displayed.
func Render(ctx context.Context, pdf []byte, page int, dpi float64) (*image.Gray, error) {
	number := strconv.Itoa(page)
	output, _, err := run(ctx, bytes.NewReader(pdf), "pdftoppm", "-f", number, "-l", number, "-r", fmt.Sprintf("%.2f", dpi), "-gray", "-cropbox", "-")
	if err != nil {
		return nil, err
	}
	var width, height int
	if _, err := fmt.Fscanf(bytes.NewReader(output), "P5\n%d %d", &width, &height); err != nil || width*height > len(output) {
		return nil, fault.New("", "print the file to a new PDF", "pdftoppm could not draw the page")
	}
	return &image.Gray{Pix: output[len(output)-width*height:], Stride: width, Rect: image.Rect(0, 0, width, height)}, nil
}

// encoded gives the picture as a file, without a copy of its pixels.
func (p Picture) encoded() io.Reader {
	if p.Pixels == nil {
		return bytes.NewReader(p.File)
	}
	width, height := p.Pixels.Rect.Dx(), p.Pixels.Rect.Dy()
	parts := []io.Reader{strings.NewReader(fmt.Sprintf("P5\n%d %d\n255\n", width, height))}
	for y := range height {
		parts = append(parts, bytes.NewReader(p.Pixels.Pix[y*p.Pixels.Stride:][:width]))
	}
	return io.MultiReader(parts...)
}

func (p Picture) tesseract(ctx context.Context, args ...string) ([]byte, string, error) {
	common := []string{"stdin", "stdout", "--dpi", strconv.Itoa(int(math.Round(p.DPI))), "-c", "tessedit_page_number=0"}
	return run(ctx, p.encoded(), "tesseract", append(common, args...)...)
}

// A reading is what was found in a picture, turned one way.
type reading struct {
	Picture
	sheet
	rules []stroke
	turn  int // quarters clockwise
}

func (p Picture) recognise(ctx context.Context, languages string, turn int) (*reading, error) {
	r := &reading{Picture: p, turn: turn}
	if p.Pixels != nil {
		r.Pixels = turned(p.Pixels, turn)
		r.rules = findRules(r.Pixels, p.DPI)
	}
	const wholePage, scatteredWords = "3", "11"
	err := r.readWords(ctx, languages, wholePage)
	if err == nil && r.letters() == 0 { // a word or two are too few for it to see a page in
		err = r.readWords(ctx, languages, scatteredWords)
	}
	return r, err
}

func (r *reading) readWords(ctx context.Context, languages, mode string) error {
	output, messages, err := r.tesseract(ctx, "-l", languages, "--psm", mode, "-c", "tessedit_create_hocr=1")
	if _, missing, ok := strings.Cut(messages, "Failed loading language '"); ok {
		missing, _, _ = strings.Cut(missing, "'")
		return fault.New("", "install it (Debian: tesseract-ocr-"+strings.ReplaceAll(missing, "_", "-")+")", "%w, and Tesseract lacks the language %s", fault.ErrNeedsOCR, missing)
	}
	r.sheet = parseHOCR(output)
	return err
}

// Read adds the words and rules of a picture to a drawing, and sets its size. Glyphs that the
// drawing holds already are exact, so they stay in place of what is read at the same spot.
func Read(ctx context.Context, picture Picture, languages []string, into *layout.Drawing) error {
	names := "eng"
	if len(languages) > 0 {
		names = strings.Join(languages, "+")
	}
	best, err := picture.recognise(ctx, names, 0)
	if err != nil {
		return err
	}
	for _, turn := range best.turnsToTry(ctx) {
		other, err := picture.recognise(ctx, names, turn)
		if err != nil {
			return err
		}
		if other.sureLetters() > best.sureLetters() {
			best = other
		}
		if best.isSure() {
			break
		}
	}
	best.draw(into)
	return nil
}

// turnsToTry is empty for a page that read well. Tesseract's own guess needs a good deal of text,
// and data that may not be installed; without it, every way is tried.
func (r *reading) turnsToTry(ctx context.Context) []int {
	if r.Pixels == nil || len(r.lines) == 0 || r.isSure() {
		return nil
	}
	output, _, _ := r.tesseract(ctx, "--psm", "0")
	guess := regexp.MustCompile(`Rotate: (\d+)\s+Orientation confidence: ([\d.]+)`).FindSubmatch(output)
	if guess == nil {
		return []int{1, 3, 2}
	}
	degrees, _ := strconv.Atoi(string(guess[1]))
	switch confidence, _ := strconv.ParseFloat(string(guess[2]), 64); {
	case confidence < 2:
		return []int{1, 3, 2}
	case degrees == 0:
		return nil
	}
	return []int{degrees / 90}
}

// turned gives a picture turned clockwise by so many quarters.
func turned(from *image.Gray, quarters int) *image.Gray {
	for range quarters {
		width, height := from.Rect.Dx(), from.Rect.Dy()
		to := image.NewGray(image.Rect(0, 0, height, width))
		for y := range height {
			for x, shade := range from.Pix[y*from.Stride:][:width] {
				to.Pix[x*to.Stride+height-1-y] = shade
			}
		}
		from = to
	}
	return from
}

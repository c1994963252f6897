package limits

const splitPDF = "split the file, or print it to a new PDF"

// The bounds on PDFs and scans.
var (
	PDFPages      = declare("PDF", "pages in one file", 200_000, splitPDF)
	PDFObjects    = declare("PDF", "objects in one file", 8_388_607, splitPDF)
	PDFStream     = declare("PDF", "bytes in one inflated stream", 256<<20, splitPDF)
	PDFPageBytes  = declare("PDF", "bytes of drawing instructions run for one page", 512<<20, splitPDF)
	PDFNesting    = declare("PDF", "levels of nested forms, fields or page groups", 100, splitPDF)
	PDFGlyphs     = declare("PDF", "glyphs on one page", 2_000_000, splitPDF)
	PDFShapes     = declare("PDF", "rules, fills and images on one page", 2_000_000, splitPDF)
	PDFCMapRanges = declare("PDF", "ranges in one character map", 500_000, splitPDF)
	ScanPixels    = declare("PDF", "pixels in one page read by OCR", 150_000_000, "scan the page at a lower resolution")
)

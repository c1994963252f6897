package document

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/richardlehane/mscfb"
	"github.com/xuri/excelize/v2"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/layout"
)

const (
	zipSignature      = "PK\x03\x04"
	gzipSignature     = "\x1f\x8b"
	compoundSignature = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
)

// unwrap undoes gzip and Office encryption, and gives the format whose signature the result bears, or "".
func unwrap(ctx context.Context, source layout.Source, options Options) (layout.Source, format, error) {
	head := bytesAt(source, 0)
	opens := func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) }
	switch {
	case opens(zipSignature):
		return source, packageFormat(source), nil
	case opens(compoundSignature):
		return openCompound(ctx, source, options.Password)
	case opens(gzipSignature):
		inflated, err := gunzip(ctx, source)
		return inflated, "", err
	case opens(`{\rtf`) && options.As != string(formatText):
		return source, "", oldFormat("Rich Text (.rtf)", ".docx")
	case isPDF(source, head):
		return source, formatPDF, nil
	case isImage(head):
		return source, formatImage, nil
	}
	return source, "", nil
}

func packageFormat(source layout.Source) format {
	archive, err := zip.NewReader(source, source.Size)
	if err != nil && archive == nil {
		return formatUnknown
	}
	found := formatUnknown
	for _, entry := range archive.File {
		if entry.Name == "mimetype" {
			return openDocumentFormat(entry)
		}
		switch folder, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(entry.Name), `\`, "/"), "/"); folder {
		case "xl":
			return formatWorkbook
		case "ppt":
			found = formatDeck
		case "word":
			found = formatWord
		}
	}
	return found
}

func openDocumentFormat(mimetype *zip.File) format {
	content, err := mimetype.Open()
	if err != nil {
		return formatUnknown
	}
	defer content.Close()
	mediaType, _ := io.ReadAll(io.LimitReader(content, sniffSize)) // what was read is enough to judge
	if found := formatOfMediaType(string(mediaType)); found.binary() {
		return found
	}
	return formatUnknown
}

// openCompound tells apart the files that share the old Office container.
func openCompound(ctx context.Context, source layout.Source, password string) (layout.Source, format, error) {
	compound, err := mscfb.New(source)
	if err != nil {
		return source, formatUnknown, nil
	}
	for _, stream := range compound.File {
		if len(stream.Path) > 0 {
			continue // part of an embedded object
		}
		switch strings.ToLower(stream.Name) {
		case "workbook", "book":
			return source, formatWorkbook, nil
		case "worddocument":
			return source, "", oldFormat("Word 97-2003 (.doc)", ".docx")
		case "powerpoint document":
			return source, "", oldFormat("PowerPoint 97-2003 (.ppt)", ".pptx")
		case "encryptedpackage":
			return decrypt(ctx, source, password)
		}
	}
	return source, formatUnknown, nil
}

func oldFormat(name, newer string) error {
	return fault.New("", "save it as "+newer+", for instance with: soffice --convert-to "+newer[1:]+" FILE", "%s is %w", name, fault.ErrUnsupported)
}

// defaultPassword opens the workbooks that Excel encrypts only to protect their structure.
const defaultPassword = "VelvetSweatshop"

func decrypt(ctx context.Context, source layout.Source, password string) (layout.Source, format, error) {
	data, err := source.Bytes(ctx)
	if err != nil {
		return source, "", err
	}
	for _, attempt := range [...]string{password, defaultPassword} {
		if attempt == "" {
			continue
		}
		plain, err := excelize.Decrypt(data, &excelize.Options{Password: attempt})
		if err == nil && bytes.HasPrefix(plain, []byte(zipSignature)) {
			source = layout.BytesSource(source.Name, plain)
			return source, packageFormat(source), nil
		}
	}
	if password != "" {
		return source, "", fault.New("", "check OCW_PASSWORD", "%w, and the one given does not open it", fault.ErrPassword)
	}
	return source, "", fault.New("", "give it in OCW_PASSWORD", "%w", fault.ErrPassword)
}

func gunzip(ctx context.Context, source layout.Source) (layout.Source, error) {
	var data []byte
	inflating, err := gzip.NewReader(source.Reader())
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(inflating, limits.StreamBytes.Max+1))
	}
	if err != nil {
		return source, fault.New("", "download it again", "%w gzip data: %v", fault.ErrDamaged, err)
	}
	if err := limits.StreamBytes.Check(int64(len(data))); err != nil {
		return source, err
	}
	return layout.BytesSource(source.Name, data), limits.Charge(ctx, int64(len(data)))
}

func readPipe(pipe io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(pipe, limits.StreamBytes.Max+1))
	if err != nil {
		return nil, err
	}
	return data, limits.StreamBytes.Check(int64(len(data)))
}

// Recognised reports whether a source bears the signature of a PDF or an Office file, whatever its name.
func Recognised(source layout.Source) bool {
	head := bytesAt(source, 0)
	if bytes.HasPrefix(head, []byte(zipSignature)) {
		return packageFormat(source) != formatUnknown
	}
	return bytes.HasPrefix(head, []byte(compoundSignature)) || isPDF(source, head)
}

package markup

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/charset"
	"github.com/ocw-doc/ocw-doc/internal/fault"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/layout"
)

// streamAbove is the size of a JSON Lines file from which it is read as it is walked.
const streamAbove = 4 << 20

// ReadJSON reads JSON, bare or in one of the wrappers that sites put around it.
func ReadJSON(ctx context.Context, source layout.Source, options layout.ReadOptions) (*layout.Document, error) {
	text, err := decode(ctx, source, options.Charsets(), nil)
	if err == nil {
		err = limits.Charge(ctx, jsonCost(text))
	}
	if err != nil {
		return nil, err
	}
	doc := layout.NewDocument(ctx, layout.KindJSON, "json", source.Name)
	if doc.Tree, err = value.ParseWrappedJSON(text); err == nil {
		return doc, nil
	}
	if errors.Is(err, fault.ErrLimit) {
		return nil, err
	}
	remedy := "mend the file"
	if first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n"); rest != "" {
		if _, firstErr := value.ParseJSON(first); firstErr == nil {
			remedy = `it looks like JSON Lines: name it .jsonl, or read it with "as": "jsonl"`
		}
	}
	return nil, fault.New("", remedy, "%w: %v", fault.ErrDamaged, err)
}

// ReadJSONLines reads a list with one value on each line that is not blank.
func ReadJSONLines(ctx context.Context, source layout.Source, options layout.ReadOptions) (doc *layout.Document, err error) {
	doc = layout.NewDocument(ctx, layout.KindJSON, "jsonl", source.Name)
	doc.Tree = jsonLines{ctx, source, options.Charsets()}
	if source.Size <= streamAbove {
		if doc.Tree, err = value.Resolve(doc.Tree); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

// jsonLines is a [value.Seq].
type jsonLines struct {
	ctx    context.Context
	source layout.Source
	labels charset.Labels
}

func (j jsonLines) Items() iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		text, _, err := charset.NewReader(j.source.Reader(), j.labels)
		if err == nil {
			err = j.walk(text, yield)
		}
		if err != nil {
			yield(nil, fault.InFile(j.source.Name, err))
		}
	}
}

// scanLine is [bufio.ScanLines] that also takes a lone carriage return for a line's end.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	at := bytes.IndexAny(data, "\r\n")
	if at >= 0 && at+1 < len(data) && data[at] == '\r' && data[at+1] != '\n' {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (j jsonLines) walk(text io.Reader, yield func(any, error) bool) error {
	lines := bufio.NewScanner(text)
	lines.Split(scanLine)
	lines.Buffer(nil, int(limits.JSONLineBytes.Max))
	for number := 1; lines.Scan() && lines.Err() == nil; number++ {
		if err := context.Cause(j.ctx); err != nil {
			return err
		}
		line := strings.TrimSpace(lines.Text())
		if line == "" {
			continue
		}
		item, err := value.ParseJSON(line)
		if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
			syntax.Line = number
			return fault.New("", "mend or remove the line", "%w: %v", fault.ErrDamaged, syntax)
		} else if err != nil {
			return err
		}
		if !yield(item, nil) {
			return nil
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return limits.JSONLineBytes.Exceeded()
	}
	return lines.Err()
}

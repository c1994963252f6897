// Package settings reads the runner's small JSON files into structs, strictly and with plain errors.
package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/ocw-doc/ocw-doc/internal/fault"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile decodes the JSON file at path into a struct. An unknown key is an error.
func ReadFile(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return fault.InFile(path, Decode(data, into))
}

// Decode is [ReadFile] for bytes.
func Decode(data []byte, into any) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explain(data, err)
	}
	if _, err := decoder.Token(); err != io.EOF {
		return fault.New(lineAt(data, decoder.InputOffset()), "", "not valid JSON (text follows the end)")
	}
	return nil
}

func explain(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.New(lineAt(data, syntax.Offset), "", "not valid JSON (%v)", err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fault.New(lineAt(data, wrong.Offset), "", "%s", strings.TrimSpace(fmt.Sprintf("%s must be %s, not a JSON %s", wrong.Field, typeName(wrong.Type), wrong.Value)))
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fault.New(lineAt(data, int64(bytes.Index(data, []byte(key)))), "", "unknown key %s", key)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("not valid JSON (it is empty or ends early)")
	}
	return err
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number"
}

func lineAt(data []byte, offset int64) string {
	return fmt.Sprint("line ", 1+bytes.Count(data[:min(max(offset, 0), int64(len(data)))], []byte("\n")))
}

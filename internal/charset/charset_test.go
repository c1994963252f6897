package charset

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

func bothWays(t *testing.T, data string, labels Labels) (string, error) {
	t.Helper()
	whole, _, wholeErr := Decode([]byte(data), labels)
	stream, _, err := NewReader(iotest.OneByteReader(strings.NewReader(data)), labels)
	var streamed []byte
	if err == nil {
		streamed, err = io.ReadAll(stream)
	}
	if (err == nil) != (wholeErr == nil) || err == nil && string(streamed) != whole || err != nil && err.Error() != wholeErr.Error() {
		t.Fatalf("whole: %q, %v; streamed: %q, %v", whole, wholeErr, streamed, err)
	}
	return whole, err
}

func TestTheStrongestLabelWins(t *testing.T) {
	for name, c := range map[string]struct {
		data   string
		labels Labels
	}{
		"no label":              {"café", Labels{}},
		"UTF-8 mark":            {"\xef\xbb\xbfcafé", Labels{Chosen: "latin1"}},
		"UTF-16LE mark":         {"\xff\xfec\x00a\x00f\x00\xe9\x00", Labels{}},
		"UTF-16BE mark":         {"\xfe\xff\x00c\x00a\x00f\x00\xe9", Labels{Default: "latin1"}},
		"chosen over declared":  {"caf\xe9", Labels{Chosen: "windows-1252", Declared: "utf-8"}},
		"declared over default": {"café", Labels{Declared: "UTF-8", Default: "latin1"}},
		"unknown declaration":   {"caf\xe9", Labels{Declared: "none", Default: "latin1"}},
	} {
		if got, err := bothWays(t, c.data, c.labels); got != "café" || err != nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAnUndeclaredCodePageIsRefusedWithItsLine(t *testing.T) {
	_, err := bothWays(t, strings.Repeat("naïve\n", 9000)+"caf\xe9\n", Labels{Replace: true})
	if !errors.Is(err, fault.ErrEncoding) || !strings.Contains(err.Error(), "line 9001") || !strings.Contains(err.Error(), "--encoding") {
		t.Errorf("got %v", err)
	}
}

func TestStrayBytesInDeclaredUTF8AreReplacedOnlyOnRequest(t *testing.T) {
	if _, err := bothWays(t, "a\xe9b", Labels{Declared: "utf-8"}); !errors.Is(err, fault.ErrEncoding) {
		t.Errorf("got %v", err)
	}
	if got, _ := bothWays(t, "a\xe9b", Labels{Declared: "utf-8", Replace: true}); got != "a\ufffdb" {
		t.Errorf("got %q", got)
	}
}

func TestAnUnknownLabelIsRefused(t *testing.T) {
	if _, err := bothWays(t, "a", Labels{Chosen: "klingon"}); !errors.Is(err, fault.ErrEncoding) {
		t.Errorf("got %v", err)
	}
}

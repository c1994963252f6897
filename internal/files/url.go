package files

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// IsURL reports whether text is a file: URL.
func IsURL(text string) bool { return len(text) >= 5 && strings.EqualFold(text[:5], "file:") }

// IsRelativeURL reports whether text is a file: URL such as file:in/a.pdf.
func IsRelativeURL(text string) bool {
	if !IsURL(text) {
		return false
	}
	rest := text[5:]
	return !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, `\`) && !hasDrive(rest)
}

func hasDrive(path string) bool {
	return len(path) >= 2 && path[1] == ':' && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z'
}

// URL gives the absolute file: URL of a path.
func URL(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return urlOfAbsolute(path)
}

// URLs gives a function like [URL] for many paths, which asks for the working folder only once.
func URLs() func(path string) string {
	folder, err := os.Getwd()
	return func(path string) string {
		if err != nil || !filepath.IsLocal(path) {
			return URL(path)
		}
		return urlOfAbsolute(filepath.Join(folder, path))
	}
}

func urlOfAbsolute(path string) string {
	text := append(make([]byte, 0, 128), "file:///"...)
	for _, c := range []byte(strings.TrimPrefix(filepath.ToSlash(path), "/")) {
		if c <= ' ' || c > '~' || strings.IndexByte("\"#%<>?\\^`{}", c) >= 0 { // fewer than net/url escapes, as in browsers
			text = fmt.Appendf(text, "%%%02X", c)
		} else {
			text = append(text, c)
		}
	}
	return string(text)
}

// Path gives the path that a file: URL names. A relative URL gives a relative path.
func Path(fileURL string) (string, error) {
	rest, _, _ := strings.Cut(fileURL[5:], "#")
	rest, _, _ = strings.Cut(strings.ReplaceAll(rest, `\`, "/"), "?")
	if after, ok := strings.CutPrefix(rest, "//"); ok {
		host, path, _ := strings.Cut(after, "/")
		switch {
		case hasDrive(host):
			rest = after
		case host == "" || host == "localhost":
			rest = "/" + path
		default:
			return "", fmt.Errorf("%s names the host %q; write file:///absolute/path or file:relative/path", fileURL, host)
		}
	}
	if decoded, err := url.PathUnescape(rest); err == nil { // else the % is part of the name
		rest = decoded
	}
	if filepath.Separator == '\\' && hasDrive(strings.TrimPrefix(rest, "/")) {
		rest = strings.TrimPrefix(rest, "/")
	}
	return filepath.Clean(filepath.FromSlash(rest)), nil
}

// Short gives a path below the working directory as a relative one, which is how a user would write it.
func Short(path string) string {
	cwd, _ := os.Getwd()
	if rel, err := filepath.Rel(cwd, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

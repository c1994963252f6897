package weburl

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestURLsAreWrittenAsABrowserWould(t *testing.T) {
	for _, c := range [][3]string{
		{"", "HTTP://A.test", "http://a.test/"},
		{"", " https://a.test:443/x y?q=é ", "https://a.test/x%20y?q=%C3%A9"},
		{"", "https://bücher.test/a/../b", "https://xn--bcher-kva.test/b"},
		{"", "mailto:a@b.test", "mailto:a@b.test"},
		{"https://a.test/x/y?z", "../w#top", "https://a.test/w#top"},
		{"https://a.test/x/y", "//b.test", "https://b.test/"},
		{"file:///data/a.csv", "b c.csv", "file:///data/b%20c.csv"},
	} {
		if got, err := Resolve(c[0], c[1]); got != c[2] || err != nil {
			t.Errorf("Resolve(%q, %q) = %q, %v; want %q", c[0], c[1], got, err, c[2])
		}
	}
	for _, bad := range []string{"", "/path", "a.test", "http://", "http://[x"} {
		if got, err := Normalize(bad); err == nil {
			t.Errorf("Normalize(%q) = %q; want an error", bad, got)
		}
	}
}

func TestLinkAgreesWithTheParser(t *testing.T) {
	bases := []string{"http://a.test/", "https://u:p@a.test:8443/x/y?q=/z#f/g", "http://a.test/x/", "file:///x/y"}
	pieces := []string{"http://a.test", "/", "//", ".", "..", "a", "B1", "?", "#", "=&", "%2e", " ", ":", `\`, "é", "'", "@"}
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SampledFrom(bases).Draw(t, "base")
		href := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "href"), "")
		want, err := Resolve(base, href)
		want, _, _ = strings.Cut(want, "#")
		if got, ok := Link(base, href); ok != (err == nil && IsHTTP(want)) || ok && got != want {
			t.Fatalf("Link(%q, %q) = %q, %v; want %q, %v", base, href, got, ok, want, err)
		}
	})
}

func TestPartsOfANormalURL(t *testing.T) {
	for url, want := range map[string]string{
		"https://u:p@a.test:8443/x@y": "https://u:p@a.test:8443 a.test:8443 a.test",
		"http://[::1]/":               "http://[::1] [::1] [::1]",
		"http://[::1]:81/?a//":        "http://[::1]:81 [::1]:81 [::1]",
	} {
		if got := Root(url) + " " + Host(url) + " " + Hostname(url); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
	if !Within("x.a.test", "a.test") || !Within("a.test", "a.test") || Within("xa.test", "a.test") {
		t.Error("a subdomain is matched at a dot")
	}
}

package studio

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/studiolink"
)

func TestEveryRequestNeedsTheToken(t *testing.T) {
	s := startOn(t, engine.Options{}, nil)
	for _, path := range []string{"/", "/index.js", "/api/watch", "/api/export/csv", "/sources/x/file", "/?token=" + strings.Repeat("0", 48)} {
		if response, _ := s.send(http.MethodGet, path, nil); response.StatusCode != http.StatusUnauthorized {
			t.Errorf("%s: %s", path, response.Status)
		}
	}
	if len(s.token) != 48 || !strings.HasPrefix(s.URL(), "http://127.0.0.1:") {
		t.Errorf("the address is %s", s.URL())
	}
}

func TestTheCookieServesOnlyStudiosOwnPage(t *testing.T) {
	s := startOn(t, engine.Options{}, nil)
	opened, _ := s.send(http.MethodGet, "/?token="+s.token, nil, "Sec-Fetch-Site", "cross-site")
	cookies := opened.Cookies()
	if len(cookies) != 1 || !cookies[0].HttpOnly || cookies[0].SameSite != http.SameSiteStrictMode {
		t.Fatalf("%s with the cookies %v", opened.Status, cookies)
	}
	for header, want := range map[[2]string]int{
		{"Origin", "http://" + s.host}:    http.StatusOK,
		{"Origin", "http://127.0.0.1:1"}:  http.StatusForbidden,
		{"Origin", "null"}:                http.StatusForbidden,
		{"Sec-Fetch-Site", "same-site"}:   http.StatusForbidden,
		{"Host", "rebound.example:80"}:    http.StatusForbidden,
		{studiolink.TokenHeader, "wrong"}: http.StatusUnauthorized,
	} {
		response, _ := s.send(http.MethodPost, "/api/workspace", []byte("{}"), "Cookie", cookies[0].Name+"="+cookies[0].Value, header[0], header[1])
		if response.StatusCode != want || response.Header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%v: %s, want %d", header, response.Status, want)
		}
	}
}

func TestMalformedCommandsAreRefused(t *testing.T) {
	s := startOn(t, engine.Options{}, nil)
	for _, c := range []struct {
		command  string
		argument any
		want     int
	}{
		{"recipe/read", object{"recipe": 3}, http.StatusBadRequest},
		{"recipe/read", object{"recipie": "a"}, http.StatusBadRequest},
		{"try", object{"chain": []any{"text"}}, http.StatusBadRequest},
		{"recipe/read", object{"recipe": "../a.json"}, http.StatusUnprocessableEntity},
		{"source/page", object{"source": "gone", "index": 1}, http.StatusUnprocessableEntity},
		{"recipe/read", object{"recipe": strings.Repeat("a", int(limits.RequestBytes.Max))}, http.StatusRequestEntityTooLarge},
	} {
		if status, body := s.post(c.command, c.argument); status != c.want {
			t.Errorf("%s: %d %s, want %d", c.command, status, body, c.want)
		}
	}
}

package browser

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func status(code int) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Why", "test")
		w.WriteHeader(code)
	}
}

func TestNavigation(t *testing.T) {
	dialogs := make(chan string, 1)
	_, p := openIn(t, shared, ContextOptions{OnDialog: func(_, message string) { dialogs <- message }})
	ctx := t.Context()
	site := serve(t, map[string]any{
		"/{$}": `<a id=link href=/moved>a</a> <form method=post action=/end><button id=post>b</button></form> <a id=empty href=/empty>c</a>
			<button id=push onclick="history.pushState(0, '', '/pushed')">d</button> <button id=stay>e</button>
			<button id=later onclick="setTimeout(() => location = '/end')">f</button> <button id=ask onclick="if (confirm('Sure?')) location = '/end'">g</button>`,
		"/moved":  http.RedirectHandler("/end", http.StatusFound).ServeHTTP,
		"/script": `<script>location = '/end'</script>`,
		"/end":    `<h1>End</h1>`,
		"/empty":  status(204), "/gone": status(404),
		"/cut": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"/app": `<script>fetch('/data').then(r => r.json()).then(d => document.title = d.n)</script>`,
		"/data": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"n":7}`)
		},
	})
	describe := func(v *Visit) string {
		if v == nil {
			return "none"
		}
		return fmt.Sprint(strings.TrimPrefix(v.URL, site), " ", v.Status, " ", v.Posted, " ", v.Header.Get("X-Why"))
	}

	for path, want := range map[string]string{"/moved": "/end 200 false ", "/script": "/end 200 false ", "/gone": "/gone 404 false test"} {
		if got := describe(must[*Visit](t)(p.Goto(ctx, site+path, Load))); got != want {
			t.Errorf("goto %s: got %q, want %q", path, got, want)
		}
	}
	_, err := p.Goto(ctx, site+"/cut", Load)
	if failure, ok := errors.AsType[*LoadError](err); !ok || failure.Code != "net::ERR_EMPTY_RESPONSE" {
		t.Errorf("got %v, want an empty response", err)
	}

	for selector, want := range map[string]string{
		"#link": "/end 200 false ", "#post": "/end 200 true ", "#later": "/end 200 false ", "#push": "/pushed 0 false ", "#empty": "none", "#stay": "none", "#ask": "none",
	} {
		must[*Visit](t)(p.Goto(ctx, site, Load))
		mark := p.Mark()
		check(t, p.Click(ctx, Target{Selector: selector}))
		if got := describe(must[*Visit](t)(p.Settle(ctx, mark, 0))); got != want {
			t.Errorf("click %s: got %q, want %q", selector, got, want)
		}
	}
	if got := <-dialogs; got != "Sure?" {
		t.Errorf("got dialog %q", got)
	}

	check(t, p.Run(ctx, "setTimeout(() => location = '/end?again', 50); document.body.innerHTML = ''", nil))
	check(t, p.WaitVisible(ctx, "h1", 0))

	p.Observe()
	must[*Visit](t)(p.Goto(ctx, site+"/app", NetworkIdle))
	wantValue(t, p, "document.title", `"7"`)
	if seen := p.Responses(); len(seen) != 1 || string(must[[]byte](t)(p.Body(ctx, seen[0]))) != `{"n":7}` {
		t.Errorf("got responses %+v", seen)
	}
}

func TestStateMovesToAnotherContext(t *testing.T) {
	site := serve(t, map[string]any{"/": ""})
	first, p := openIn(t, shared, ContextOptions{})
	must[*Visit](t)(p.Goto(t.Context(), site, Load))
	check(t, p.Run(t.Context(), "document.cookie = 'a=1'; localStorage.b = 2", nil))
	state := State{must[[]Cookie](t)(first.Cookies(t.Context())), must[[]Origin](t)(first.LocalStorage(t.Context()))}

	second, p := openIn(t, shared, ContextOptions{UserAgent: "tester", Width: 500, Height: 400})
	check(t, second.Restore(t.Context(), state))
	must[*Visit](t)(p.Goto(t.Context(), site, Load))
	wantValue(t, p, "[document.cookie, localStorage.b, navigator.userAgent, innerWidth]", `["a=1","2","tester",500]`)
}

func TestAProxyGetsItsPasswordAndHeadersStayWithTheirHost(t *testing.T) {
	site, other := serve(t, nil), serve(t, nil)
	var images, leaks atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:secret")):
			w.Header().Set("Proxy-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		case r.URL.Path == "/logo.png":
			images.Add(1)
		case r.URL.Path == "/away":
			http.Redirect(w, r, other+"/lib.js", http.StatusFound)
		case r.URL.Path == "/lib.js" && r.Header.Get("X-Key") != "":
			leaks.Add(1)
		default:
			fmt.Fprintf(w, "<html><title>key %s</title><img src=/logo.png><script src=/away></script>", r.Header.Get("X-Key"))
		}
	}))
	defer proxy.Close()
	_, p := openIn(t, shared, ContextOptions{
		Proxy: &Proxy{Server: proxy.URL, Username: "ada", Password: "secret"}, BlockResources: []string{"image"},
		Headers: func(url, _ string) map[string]string {
			if strings.HasPrefix(url, site+"/") {
				return map[string]string{"X-Key": "7"}
			}
			return nil
		},
	})
	must[*Visit](t)(p.Goto(t.Context(), site, Load))
	wantValue(t, p, "document.title", `"key 7"`)
	if images.Load() != 0 || leaks.Load() != 0 {
		t.Errorf("%d images were fetched, and the key left its host %d times", images.Load(), leaks.Load())
	}
}

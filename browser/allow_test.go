package browser

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/websocket"
)

// A handshake reads a proxy's opening, answers it and gives the host to join, or "" to hang up.
type handshake func(in *bufio.Reader, out io.Writer) (host string, first *http.Request)

func httpHandshake(in *bufio.Reader, out io.Writer) (string, *http.Request) {
	request, err := http.ReadRequest(in)
	switch {
	case err != nil:
		return "", nil
	case request.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:secret")):
		fmt.Fprint(out, "HTTP/1.1 407 Login\r\nProxy-Authenticate: Basic realm=\"test\"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n")
		return "", nil
	case request.Method == http.MethodConnect:
		fmt.Fprint(out, "HTTP/1.1 200 OK\r\n\r\n")
		return request.Host, nil
	}
	request.Close = true
	return request.Host, request
}

func socksHandshake(in *bufio.Reader, out io.Writer) (string, *http.Request) {
	read := func(n byte) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(in, data) // a short one names no host
		return data
	}
	read(read(2)[1])
	_, _ = out.Write([]byte{5, 0})
	var name string
	if read(4)[3] == 1 {
		name = net.IP(read(4)).String()
	} else {
		name = string(read(read(1)[0]))
	}
	host := fmt.Sprint(name, ":", binary.BigEndian.Uint16(read(2)))
	_, _ = out.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
	return host, nil
}

// serveProxy joins callers to the sites, and to no other host. It counts the connections that it made.
func serveProxy(t *testing.T, shake handshake, joined *atomic.Int32, sites string) string {
	listener := must[net.Listener](t)(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(caller net.Conn) {
		defer caller.Close()
		in := bufio.NewReader(caller)
		host, first := shake(in, caller)
		if !strings.Contains(sites, "//"+host+" ") {
			return
		}
		site, err := new(net.Dialer).DialContext(t.Context(), "tcp", host)
		if err != nil {
			return
		}
		if joined.Add(1); first != nil {
			_ = first.Write(site)
		}
		go func() { _, _ = io.Copy(site, in); _ = site.Close() }()
		_, _ = io.Copy(caller, site)
	}
	go func() {
		for caller, err := listener.Accept(); err == nil; caller, err = listener.Accept() {
			go relay(caller)
		}
	}()
	return listener.Addr().String()
}

func TestAllowCoversWhatAPageAsksForItself(t *testing.T) {
	var reached, joined atomic.Int32
	other := serve(t, map[string]any{"/": func(http.ResponseWriter, *http.Request) { reached.Add(1) }})
	site := serve(t, map[string]any{
		"/{$}": `<img src="` + other + `/a.png"><iframe src="` + other + `"></iframe>`,
		"/socket": websocket.Server{Handler: func(c *websocket.Conn) {
			fmt.Fprint(c, "hello")
			_, _ = c.Read(make([]byte, 1)) // until the page has gone
		}}.ServeHTTP,
		"/away": http.RedirectHandler(other, http.StatusFound).ServeHTTP,
	})
	b := New(Options{Allow: func(url string) error {
		if strings.HasPrefix(url, site+"/") {
			return nil
		}
		return errors.New("refused")
	}})
	defer b.Close()
	inWorker := func(script string) string {
		return `new Promise(done => new Worker(URL.createObjectURL(new Blob(["` + script + `"]))).onmessage = e => done(e.data))`
	}
	const report = `; s.onmessage = s.onerror = e => postMessage(e.data ?? 'refused')`
	for name, proxy := range map[string]*Proxy{
		"direct": nil,
		"http":   {Server: "http://" + serveProxy(t, httpHandshake, &joined, site+" "+other+" "), Username: "ada", Password: "secret"},
		"socks":  {Server: "socks5://" + serveProxy(t, socksHandshake, &joined, site+" "+other+" ")},
	} {
		t.Run(name, func(t *testing.T) {
			_, p := openIn(t, b, ContextOptions{Proxy: proxy})
			before := joined.Load()
			must[*Visit](t)(p.Goto(t.Context(), site, Load))
			loaded := joined.Load()
			wantValue(t, p, inWorker("const s = new WebSocket('"+site+"/socket')"+report), `"hello"`)
			if proxy != nil && (loaded == before || joined.Load() == loaded) {
				t.Error("the page or its socket went round the proxy")
			}
			wantValue(t, p, `new Promise(done => new WebSocket('`+other+`').onclose = e => done(e.code))`, "1008")
			wantValue(t, p, inWorker("fetch('"+other+"').catch(() => postMessage(1))"), "1")
			wantValue(t, p, inWorker("const s = new WebSocket('"+other+"')"+report), `"refused"`)
			_, err := p.Goto(t.Context(), site+"/away", Load)
			if wantError(t, err, "net::ERR_BLOCKED_BY_CLIENT"); reached.Load() != 0 {
				t.Errorf("the other host got %d requests", reached.Load())
			}
		})
	}
}

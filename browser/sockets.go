package browser

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"
)

// A socketGuard is a proxy on loopback that carries the web sockets of allowed hosts and no others.
// Request interception does not see web sockets, and js/confine.js does not reach those of workers and pop-ups.
type socketGuard struct {
	allow    func(url string) error
	upstream *Proxy // nil for a direct connection
}

// guardSockets gives the proxy that Chromium is to be told of in place of upstream, which may be nil.
func (p *process) guardSockets(ctx context.Context, upstream *Proxy) (_ *Proxy, stop func(), _ error) {
	own := httpproxy.FromEnvironment() // a rule of ours would replace it
	if p.options.Allow == nil || p.options.Endpoint != "" || upstream == nil && own.HTTPProxy+own.HTTPSProxy != "" {
		return upstream, func() {}, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	server := &http.Server{Handler: socketGuard{p.options.Allow, upstream}, ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	told := Proxy{Server: "direct://"}
	if upstream != nil {
		told = *upstream
	}
	// Web sockets take the proxy that is named for SOCKS, whatever its kind.
	told.Server = fmt.Sprintf("http=%s;https=%[1]s;socks=http://%s", told.Server, listener.Addr())
	return &told, func() { _ = server.Close() }, nil
}

func (g socketGuard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || g.allow("http://"+r.Host+"/") != nil {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	site, err := g.dial(r.Context(), r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer site.Close()
	page, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer page.Close()
	if _, err := io.WriteString(page, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(page, site)
		_ = page.Close() // which ends the copy below
	}()
	_, _ = io.Copy(site, page)
}

func (g socketGuard) dial(ctx context.Context, host string) (net.Conn, error) {
	var dialer proxy.ContextDialer = proxy.Direct
	if g.upstream == nil {
		return dialer.DialContext(ctx, "tcp", host)
	}
	server, err := url.Parse(g.upstream.Server)
	if err != nil {
		return nil, err
	}
	if server.Port() == "" {
		server.Host += map[string]string{"http": ":80", "https": ":443", "socks5": ":1080"}[server.Scheme]
	}
	switch server.Scheme {
	case "socks5":
		socks, _ := proxy.SOCKS5("tcp", server.Host, nil, nil) // it cannot fail
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", host)
	case "https":
		dialer = &tls.Dialer{}
	}
	conn, err := dialer.DialContext(ctx, "tcp", server.Host)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := g.connect(conn, host); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks an HTTP proxy for a tunnel. Nothing follows its answer until the page has spoken.
func (g socketGuard) connect(conn net.Conn, host string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: host}, Host: host, Header: http.Header{}}
	if login := g.upstream.Username + ":" + g.upstream.Password; login != ":" {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	answer, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err == nil && answer.StatusCode != http.StatusOK {
		return fmt.Errorf("the proxy answered %s", answer.Status)
	}
	return err
}

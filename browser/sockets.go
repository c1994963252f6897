package browser

import (
	"context"
	"io"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/http/httpproxy"
)

// guardSockets starts a proxy that carries the web sockets of allowed hosts and no others, and gives
// Chromium's rule for using it. Request interception does not see web sockets, and js/confine.js
// does not reach those of workers and pop-ups. The rule is empty when another proxy has to carry them.
func (p *process) guardSockets(ctx context.Context) (rule string, err error) {
	if own := httpproxy.FromEnvironment(); p.options.Allow == nil || p.options.ProfileProxy != nil || own.HTTPProxy+own.HTTPSProxy != "" {
		return "", nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: http.HandlerFunc(p.tunnel), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	p.release = append(p.release, func() { _ = server.Close() })
	// Web sockets take the proxy that is named for SOCKS, whatever its kind.
	return "http=direct://;https=direct://;socks=http://" + listener.Addr().String(), nil
}

func (p *process) tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || p.options.Allow("http://"+r.Host+"/") != nil {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	site, err := new(net.Dialer).DialContext(r.Context(), "tcp", r.Host)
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

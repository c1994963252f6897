package main

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/ocw-doc/ocw-doc/engine"
	"github.com/ocw-doc/ocw-doc/engine/items"
)

// serveInbox takes items over HTTP until it is closed.
func serveInbox(cmd *cobra.Command, address string, onResult func(engine.ItemResult)) (_ engine.Source, closeInbox func(), _ error) {
	address, local := listenAddress(address)
	if !local {
		return nil, nil, usagef("--listen %s: the inbox serves this machine only; give a port, or 127.0.0.1:PORT", address)
	}
	listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", address)
	if err != nil {
		return nil, nil, err
	}
	token := os.Getenv("OCW_INBOX_TOKEN")
	if token == "" {
		token = rand.Text()
		cmd.PrintErrln("token:", token)
	}
	cmd.PrintErrf("inbox: http://%s/items\n", listener.Addr())

	inbox := &items.Inbox{OnResult: onResult}
	server := &http.Server{Handler: items.Handler(inbox, token), ReadHeaderTimeout: time.Minute}
	go server.Serve(listener) //nolint:errcheck // it ends with Shutdown
	context.AfterFunc(cmd.Context(), inbox.Close)
	return inbox, func() {
		inbox.Abort(items.ErrClosed)
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = server.Shutdown(ctx) // a caller that is this slow loses its answer
	}, nil
}

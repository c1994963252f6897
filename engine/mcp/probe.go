package mcp

import (
	"cmp"
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ocw-doc/ocw-doc/engine/probe"
	"github.com/ocw-doc/ocw-doc/internal/files"
)

func (s *server) probe(ctx context.Context, _ *call, in struct {
	URL     string `json:"url" jsonschema:"an http or https URL, or a file"`
	Browser bool   `json:"browser,omitempty" jsonschema:"also load it in a browser, and list the JSON that it fetches"`
	reach
}) (*sdk.CallToolResult, error) {
	running, err := s.optionsFor(in.reach)
	if in.URL == files.Stdin {
		err = errors.New("url cannot name standard input")
	}
	if err = cmp.Or(err, s.local(isLocal(in.URL), "a local document"), refuseStreams(in.URL)); err != nil {
		return nil, err
	}
	options := probe.Options{Network: running.Network, Documents: running.Documents}
	if in.Browser {
		release, err := s.mayLaunch(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
		options.Browser = &running.Browser
	}
	report, err := probe.Probe(ctx, in.URL, options)
	if err != nil {
		return nil, err
	}
	return jsonResult(report, false)
}

package studio

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/ocw-doc/ocw-doc/internal/studiolink"
)

// The operations of package studiolink. The page carries them out, so the user sees them happen.

func (s *Server) status(context.Context, nothing) (studiolink.Status, error) {
	status := studiolink.Status{Running: true, URL: "http://" + s.host + "/", Folder: s.Folder()}
	s.pages.locked(func() { status.Pages = len(s.pages.watching) })
	if id := s.sampling.Load(); id != nil {
		status.Sampling = *id
	}
	return status, nil
}

func (s *Server) agentOpen(ctx context.Context, request studiolink.OpenRequest) (json.RawMessage, error) {
	return s.pages.ask(ctx, "open", request, 0)
}

func (s *Server) agentPick(ctx context.Context, request studiolink.PickRequest) (json.RawMessage, error) {
	if (request.Selector == "") == (request.Text == "") {
		return nil, errors.New("give either a selector or a text")
	}
	if _, err := s.open(); err != nil {
		return nil, err
	}
	return s.pages.ask(ctx, "pick", request, 0)
}

func (s *Server) agentSample(ctx context.Context, request studiolink.SampleRequest) (json.RawMessage, error) {
	if _, err := s.open(); err != nil {
		return nil, err
	}
	request.MaxRecords, request.WaitSeconds = cmp.Or(max(request.MaxRecords, 0), 10), min(cmp.Or(max(request.WaitSeconds, 0), 60), 300)
	return s.pages.ask(ctx, "sample", request, time.Duration(request.WaitSeconds)*time.Second)
}

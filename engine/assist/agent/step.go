package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// The kinds of decision.
const (
	Extract = "extract"
	Follow  = "follow"
	Act     = "act"
	Stop    = "stop"
)

// A Decision is one step.
type Decision struct {
	Kind   string        `json:"kind"`
	Reason string        `json:"reason,omitempty"`
	Fields []crawl.Field `json:"fields,omitempty"` // to extract
	URL    string        `json:"url,omitempty"`    // to follow
	Intent string        `json:"intent,omitempty"` // to act on
}

// The kinds of outcome.
const (
	OutcomeNone      = "none"
	OutcomeExtracted = "extracted"
	OutcomeFollowed  = "followed"
	OutcomeActed     = "acted"
	OutcomeFailed    = "failed"
	OutcomeStopped   = "stopped"
)

// An Outcome is what came of a step.
type Outcome struct {
	Kind   string `json:"kind"`
	URL    string `json:"url,omitempty"`
	Status int    `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`
}

func failed(cause error) Outcome { return Outcome{Kind: OutcomeFailed, Reason: cause.Error()} }

// arrive loads the start page or, in a resumed run, the page where it was.
func (r *run) arrive(ctx context.Context) error {
	s := r.state
	if err := r.site.load(ctx, s.URL); err != nil {
		return err
	}
	if s.Last.Kind == OutcomeActed {
		s.Last.Reason = "the run was resumed and the page loaded again, so what earlier actions did to it may be gone"
	}
	s.visit(s.URL)
	r.landed()
	return r.save()
}

// landed notes the page that is now shown, and its links.
func (r *run) landed() {
	s, page := r.state, r.site.page
	s.URL = page.URL
	s.visit(page.URL)
	links, _ := page.Links("") // a page that cannot be read has none
	links = slices.DeleteFunc(links, func(link string) bool { return r.site.vet(link) != nil })
	links = links[:min(len(links), keptLeads)]
	s.Leads = append(links, slices.DeleteFunc(s.Leads, func(lead string) bool { return slices.Contains(links, lead) })...)
	s.Leads = slices.DeleteFunc(s.Leads, func(lead string) bool { return slices.Contains(s.Visited, lead) })
	s.Leads = s.Leads[:min(len(s.Leads), keptLeads)]
}

// execute gives an error only for what ends the run. The step is then still to be done.
func (r *run) execute(ctx context.Context, decision Decision) (Outcome, error) {
	switch decision.Kind {
	case Extract:
		return r.extract(ctx, decision.Fields)
	case Follow:
		return r.follow(ctx, decision.URL), nil
	case Act:
		return r.act(ctx, decision.Intent)
	case Stop:
		return Outcome{Kind: OutcomeStopped, Reason: decision.Reason}, nil
	}
	return failed(fmt.Errorf("%q is no kind of step", decision.Kind)), nil
}

func (r *run) follow(ctx context.Context, href string) Outcome {
	url, ok := weburl.Link(r.state.URL, href)
	if url = weburl.WithoutUser(url); !ok {
		return failed(fmt.Errorf("%q is not an http or https address", href))
	}
	if slices.Contains(r.state.Visited, url) {
		return failed(errors.New(url + " was already visited"))
	}
	if err := r.site.load(ctx, url); err != nil {
		r.state.Leads = slices.DeleteFunc(r.state.Leads, func(lead string) bool { return lead == url })
		return failed(err)
	}
	if ctx.Err() == nil { // otherwise the step is done again, and must not count as a second visit
		r.state.visit(url)
		r.landed()
	}
	return Outcome{Kind: OutcomeFollowed, URL: r.site.page.URL, Status: r.site.page.Status}
}

func (r *run) act(ctx context.Context, intent string) (Outcome, error) {
	err := r.site.act(ctx, intent)
	if err != nil && r.Assistant != nil && r.Assistant.Err() != nil {
		return Outcome{}, r.Assistant.Err()
	} else if err != nil {
		return failed(err), nil
	}
	r.landed()
	return Outcome{Kind: OutcomeActed, URL: r.state.URL}, nil
}

func (r *run) extract(ctx context.Context, fields []crawl.Field) (Outcome, error) {
	record, err := r.read(ctx, fields)
	if err != nil {
		return failed(err), nil
	}
	text := value.JSON(record.Data)
	if slices.ContainsFunc(r.state.Records, func(known savedRecord) bool { return known.Data == text }) {
		return failed(errors.New("this record was already extracted")), nil
	}
	if err := r.emit(record); err != nil {
		return Outcome{}, err
	}
	r.state.Records = append(r.state.Records, savedRecord{record.URL, text})
	return Outcome{Kind: OutcomeExtracted}, nil
}

func (r *run) read(ctx context.Context, fields []crawl.Field) (record crawl.Record, err error) {
	page := r.site.page
	schema, err := crawl.NewSchema(fields...)
	if err == nil {
		err = schema.SetLocale(r.Locale)
	}
	if err != nil {
		return record, err
	}
	data, problems, err := schema.Read(ctx, page)
	if err != nil {
		return record, err
	}
	if err := r.Validate(data); err != nil {
		reasons := []string{err.Error()}
		for _, problem := range problems {
			reasons = append(reasons, problem.Field+": "+problem.Reason)
		}
		return record, errors.New(strings.Join(reasons, "; "))
	}
	record = crawl.RecordOf(page, data)
	for _, process := range r.Processors {
		if err := process(ctx, page, &record); err != nil {
			return record, fmt.Errorf("the record was dropped: %w", err)
		}
	}
	return record, nil
}

package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

const (
	defaultPages = 50
	mostPages    = 1000
	defaultURLs  = 1000
)

func (s *server) addSiteTools() {
	addTool(s, "scrape", onlyReads, "Get the main content of a web page, or a document on the web, as Markdown.", s.scrape)
	addTool(s, "map", onlyReads, "List a site's URLs, from its sitemaps and the page's links, one on each line.", s.mapSite)
	addTool(s, "crawl", onlyReads, "Read a site's pages, breadth first, as JSON Lines of url, title and markdown. It returns when the crawl ends.", s.crawl)
	addTool(s, "extract", onlyReads, "Extract fields from a page by selectors, as a line of JSON. It uses no model.", s.extract)
	addTool(s, "extract_with_prompt", onlyReads, "Have the server's model extract what a prompt asks for from a page, as a line of JSON.", s.extractWithPrompt)
	addTool(s, "extract_inferred", onlyReads, "Have the server's model write a schema for a page. Gives the record, and the schema for use with extract.", s.extractInferred)
}

type pageArguments struct {
	URL     string `json:"url"`
	Browser bool   `json:"browser,omitempty" jsonschema:"load it in a browser, so that its scripts run"`
}

func (s *server) loading() crawl.Loading {
	return crawl.Loading{Network: s.Engine.Network, Browser: s.Engine.Browser, Documents: s.Engine.Documents}
}

// A visit is one crawl for a call: its records, and what the caller should know besides.
type visit struct {
	records []crawl.Record
	lost    []string // a line for each page that failed or stayed blocked
	notes   []string
}

func (v *visit) hear(notice crawl.Notice) {
	label, into := string(notice.Kind), &v.lost
	switch notice.Kind {
	case crawl.Exhausted:
		label = "blocked"
	case crawl.Failed:
	case crawl.Skipped, crawl.Warning:
		into = &v.notes
	default:
		return
	}
	if parts := []string{label, notice.URL, notice.Field, notice.Reason}; len(*into) < shownWarnings {
		*into = append(*into, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": "))
	}
}

// visit gives an error when there is no record. With pages, it sweeps the site.
func (s *server) visit(ctx context.Context, c *call, page pageArguments, strategy crawl.Strategy, pages int) (*visit, error) {
	release, err := s.mayLaunch(ctx) // a blocked page climbs to the browser
	if err != nil {
		return nil, err
	}
	defer release()
	v := &visit{}
	options := crawl.Options{Plan: crawl.Plan{Start: []string{page.URL}, Load: crawl.Load{Browser: page.Browser}}, Loading: s.loading(), Strategy: strategy, MaxPages: pages}
	if pages > 0 {
		options.Sweep = &crawl.Sweep{}
	}
	options.Notify = func(notice crawl.Notice) {
		if v.hear(notice); notice.Kind == crawl.Succeeded || notice.Kind == crawl.Failed || notice.Kind == crawl.Exhausted {
			c.progress(ctx, max(pages, 1), notice.URL)
		}
	}
	report, err := crawl.Run(ctx, options, func(record crawl.Record) error {
		if pages > 0 {
			record.Data = clip(record.Data, limit, limit).(*value.Object) // no more can be shown
		}
		v.records = append(v.records, record)
		return nil
	})
	if v.notes = append(v.lost, v.notes...); err == nil && len(v.records) == 0 {
		err = errors.New(cmp.Or(strings.Join(v.notes, "\n"), "the page gave no record"))
	}
	if pages > 0 {
		v.notes = slices.Insert(v.notes, 0, fmt.Sprintf("%d pages: %d failed, %d blocked, %d skipped; %d more are known.",
			report.Pages, report.Failed, report.Blocked, report.Skipped, report.Waiting))
	}
	return v, err
}

func (s *server) lines(ctx context.Context, c *call, page pageArguments, strategy crawl.Strategy, pages int, more func() []string) (*sdk.CallToolResult, error) {
	v, err := s.visit(ctx, c, page, strategy, pages)
	if err != nil {
		return nil, err
	}
	records := make([]any, len(v.records))
	for i, record := range v.records {
		records[i] = record.Data
	}
	if more != nil {
		v.notes = append(more(), v.notes...)
	}
	return linesResult(records, v.notes...), nil
}

func (s *server) scrape(ctx context.Context, c *call, in struct {
	pageArguments
	WholePage bool `json:"wholePage,omitempty" jsonschema:"keep menus, banners and footers"`
	Offset    int  `json:"offset,omitempty" jsonschema:"where to go on, when a result was cut"`
}) (*sdk.CallToolResult, error) {
	v, err := s.visit(ctx, c, in.pageArguments, crawl.Markdown{WholePage: in.WholePage}, 0)
	if err != nil {
		return nil, err
	}
	return partResult(v.records[0].Markdown(), in.Offset, v.notes...)
}

func (s *server) crawl(ctx context.Context, c *call, in struct {
	pageArguments
	MaxPages *int `json:"maxPages,omitempty" jsonschema:"50 by default, and at most 1000"`
}) (*sdk.CallToolResult, error) {
	pages := *cmp.Or(in.MaxPages, new(defaultPages))
	if pages <= 0 {
		return nil, errors.New("maxPages must be 1 or more")
	}
	return s.lines(ctx, c, in.pageArguments, crawl.Markdown{}, min(pages, mostPages), nil)
}

func (s *server) extract(ctx context.Context, c *call, in struct {
	pageArguments
	Schema any `json:"schema" jsonschema:"a list of {field, selector, type, attr, is_list, children}, or its JSON text. A selector is CSS, XPath or JSONPath; a type is string, integer, float, boolean, datetime or url"`
}) (*sdk.CallToolResult, error) {
	schema, err := crawl.ParseSchema(c.text("schema"))
	if err == nil {
		err = schema.SetLocale(s.Engine.Locale)
	}
	if err != nil {
		return nil, fmt.Errorf("schema: %w", err)
	}
	return s.lines(ctx, c, in.pageArguments, schema, 0, nil)
}

func (s *server) extractWithPrompt(ctx context.Context, c *call, in struct {
	pageArguments
	Prompt string `json:"prompt" jsonschema:"what to extract"`
	Model  string `json:"model,omitempty" jsonschema:"in place of the server's"`
}) (*sdk.CallToolResult, error) {
	if strings.TrimSpace(in.Prompt) == "" {
		return nil, errors.New("the prompt is blank")
	}
	assistant, err := s.assistant(in.Model, nil)
	if err != nil {
		return nil, err
	}
	return s.lines(ctx, c, in.pageArguments, assistant.Prompt(in.Prompt), 0, func() []string { return []string{"model: " + assistant.Usage().String()} })
}

func (s *server) extractInferred(ctx context.Context, c *call, in struct {
	pageArguments
	Goal  string `json:"goal,omitempty" jsonschema:"what the record is to hold"`
	Model string `json:"model,omitempty" jsonschema:"in place of the server's"`
}) (*sdk.CallToolResult, error) {
	assistant, err := s.assistant(in.Model, nil)
	if err != nil {
		return nil, err
	}
	inference := assistant.Infer(in.Goal)
	inference.Locale = s.Engine.Locale
	return s.lines(ctx, c, in.pageArguments, inference, 0, func() (notes []string) {
		for _, fields := range inference.Schemas() {
			schema, _ := value.FromGo(fields) // plain data
			notes = append(notes, "schema: "+value.JSON(schema))
		}
		return append(notes, "model: "+assistant.Usage().String())
	})
}

func (s *server) mapSite(ctx context.Context, _ *call, in struct {
	URL          string `json:"url"`
	Search       string `json:"search,omitempty" jsonschema:"keep the URLs that hold this text, in any case"`
	MaxURLs      int    `json:"maxUrls,omitempty" jsonschema:"1000 by default"`
	AllowOffsite bool   `json:"allowOffsite,omitempty" jsonschema:"keep the URLs of other hosts"`
	Offset       int    `json:"offset,omitempty" jsonschema:"where to go on, when a result was cut"`
}) (*sdk.CallToolResult, error) {
	if in.MaxURLs < 0 {
		return nil, errors.New("maxUrls must be 1 or more")
	}
	release, err := s.mayLaunch(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	v := &visit{}
	options := crawl.MapOptions{Loading: s.loading(), Search: in.Search, MaxURLs: cmp.Or(in.MaxURLs, defaultURLs), Offsite: in.AllowOffsite}
	options.Notify = v.hear
	urls, err := crawl.Map(ctx, in.URL, options)
	if err != nil {
		return nil, err
	}
	switch len(urls) {
	case 0:
		v.notes = append(v.notes, "No URL was found.")
	case options.MaxURLs:
		v.notes = append(v.notes, "The list stops at maxUrls; there may be more.")
	}
	return partResult(strings.Join(urls, "\n"), in.Offset, v.notes...)
}

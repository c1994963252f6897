package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocw-doc/ocw-doc/engine/assist"
	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// A Decider picks the next step. An error ends the run, which can be resumed.
type Decider interface {
	Decide(ctx context.Context, view View) (Decision, error)
}

// A View is what a decider sees.
type View struct {
	Goal           string
	Page           *crawl.Page
	Links          []string   // up to 50 that were not followed: this page's, then those of earlier pages
	Records        []string   // so far, as JSON
	Decisions      []Decision // the last 10
	Visited        []string   // the last 30
	Step, MaxSteps int        // Step is from 1
	Last           Outcome
	CanAct         bool
}

func (r *run) view() View {
	s := r.state
	view := View{Goal: s.Goal, Page: r.site.page, Links: slices.Clone(s.Leads[:min(len(s.Leads), 50)]), Decisions: last(s.Decisions, 10),
		Step: s.Steps + 1, MaxSteps: s.MaxSteps, Last: s.Last, CanAct: r.site.canAct()}
	for _, url := range last(s.Visited, 30) {
		view.Visited = append(view.Visited, weburl.WithoutUser(url))
	}
	for _, record := range s.Records {
		view.Records = append(view.Records, record.Data)
	}
	return view
}

func last[T any](list []T, n int) []T { return slices.Clone(list[max(len(list)-n, 0):]) }

// ModelDecider has the assistant's model decide, by calling a tool.
func ModelDecider(assistant *assist.Assistant) Decider { return modelDecider{assistant} }

type modelDecider struct{ assistant *assist.Assistant }

func tool(name, description, parameter, schema string) assist.Tool {
	properties, required := `"reason": {"type": "string", "description": "Why, in a sentence."}`, `"reason"`
	if parameter != "" {
		properties, required = fmt.Sprintf("%s, %q: %s", properties, parameter, schema), fmt.Sprintf("%s, %q", required, parameter)
	}
	return assist.Tool{Name: name, Description: description, Parameters: `{"type": "object", "properties": {` + properties + `}, "required": [` + required + `]}`}
}

func tools(canAct bool) []assist.Tool {
	const field = `"field": {"type": "string"}, "selector": {"type": "string", "description": "CSS"}, "attr": {"type": "string"}, "is_list": {"type": "boolean"},
		"type": {"type": "string", "enum": ["string", "integer", "float", "boolean", "datetime", "url"]}`
	const list = `{"type": "array", "items": {"type": "object", "required": ["field", "selector"], "properties": {%s}}}`
	offered := []assist.Tool{
		tool(Extract, "Keep one record from this page, read by CSS selectors. Every field must match. For rows, use a field with is_list and children.",
			"fields", fmt.Sprintf(list, field+`, "children": `+fmt.Sprintf(list, field))),
		tool(Follow, "Go to a page of this site that has not been visited.", "url", `{"type": "string"}`),
		tool(Stop, "End the run.", "", ""),
	}
	if canAct {
		offered = append(offered, tool(Act, "Do one thing on this page: a click, typing into a field, a key or a scroll.", "intent", `{"type": "string"}`))
	}
	return offered
}

func (m modelDecider) Decide(ctx context.Context, view View) (decision Decision, err error) {
	offered := tools(view.CanAct)
	err = m.assistant.Ask(ctx, assist.RoleDecide, describe(view, m.assistant.Settings(assist.RoleDecide).MaxInput), offered, func(reply assist.Reply) error {
		name, arguments := callIn(reply)
		if !slices.ContainsFunc(offered, func(t assist.Tool) bool { return t.Name == name }) {
			return errors.New("it calls none of the tools")
		}
		decision = Decision{Kind: name, Reason: arguments.Text("reason"), URL: arguments.Text("url"), Intent: arguments.Text("intent"),
			Fields: assist.FieldsOf(arguments.Get("fields"))}
		if lacks := map[string]bool{Extract: decision.Fields == nil, Follow: decision.URL == "", Act: decision.Intent == ""}; lacks[name] {
			return fmt.Errorf("the call of %s lacks its argument", name)
		}
		return nil
	})
	return decision, err
}

// callIn also reads the call that a server without tool support leaves in the text.
func callIn(reply assist.Reply) (name string, arguments *value.Object) {
	parsed, _ := assist.Reply{Text: cmp.Or(reply.Arguments, reply.Text)}.JSON() // what is missing is told to the model
	object, _ := parsed.(*value.Object)
	if reply.Tool != "" {
		return reply.Tool, object
	}
	return object.Text("name"), cmp.Or(object.Object("arguments"), object.Object("parameters"))
}

// describe shares the characters between the page's Markdown, to read, and its HTML, to write selectors for.
func describe(view View, characters int) string {
	var text strings.Builder
	section := func(title string, lines ...string) {
		if body := strings.Join(lines, "\n"); body != "" {
			fmt.Fprintf(&text, "%s:\n%s\n\n", title, body)
		}
	}
	asJSON := func(v any) string {
		encoded, _ := json.Marshal(v) // plain data
		return string(encoded)
	}
	fmt.Fprintf(&text, "Goal: %s\nStep %d of at most %d\nURL: %s\nLast outcome: %s\n\n", view.Goal, view.Step, view.MaxSteps, view.Page.URL, asJSON(view.Last))
	var decisions, records []string
	for _, decision := range view.Decisions {
		decisions = append(decisions, asJSON(decision))
	}
	for _, record := range view.Records {
		records = append(records, assist.Clip(record, max(characters/4/len(view.Records), 120)))
	}
	section("Latest decisions", decisions...)
	section("Records so far", records...)
	section("Visited", view.Visited...)
	section("Links", view.Links...)
	article, err := view.Page.Markdown(false)
	if err != nil {
		article.Markdown = "It cannot be read: " + err.Error()
	}
	html, _ := assist.TrimmedHTML(view.Page, characters-min(value.Length(article.Markdown), characters/3)) // a document has none
	section("Page", assist.Clip(article.Markdown, characters-value.Length(html)))
	section("Its HTML", html)
	return text.String()
}

package assist

import (
	"context"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

// Prompt gives the strategy that asks the model, once for each page, for what the prompt describes.
// A reply that is a list becomes {items}, and any other that is no object {value}.
func (a *Assistant) Prompt(prompt string) crawl.Strategy { return prompted{a, prompt} }

type prompted struct {
	assistant *Assistant
	prompt    string
}

func (p prompted) ID() string { return "prompt " + p.assistant.ID() + p.prompt }

func (p prompted) Extract(ctx context.Context, page *crawl.Page) ([]crawl.Record, error) {
	text, err := p.assistant.markdownOf(page, RolePrompt, false)
	if err != nil {
		return nil, err
	}
	var answer any
	err = p.assistant.Ask(ctx, RolePrompt, "Request: "+p.prompt+"\n\nPage:\n"+text, nil, func(reply Reply) (err error) {
		answer, err = reply.JSON()
		return err
	})
	if err != nil {
		return nil, p.assistant.endsRun(err)
	}
	data, isObject := answer.(*value.Object)
	if value.IsList(answer) {
		data = value.NewObject("items", answer)
	} else if !isObject {
		data = value.NewObject("value", answer)
	}
	return []crawl.Record{{Data: data}}, nil
}

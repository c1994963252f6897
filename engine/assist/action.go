package assist

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ocw-doc/ocw-doc/engine/crawl"
	"github.com/ocw-doc/ocw-doc/internal/dom"
	"github.com/ocw-doc/ocw-doc/internal/value"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
	"github.com/ocw-doc/ocw-doc/markup"
)

// actionTimeoutMs is short, since the action's element is known to be on the page.
const actionTimeoutMs = 10_000

// Resolver gives what carries out semantic actions. An action that worked is kept for its intent
// and host; one that stops working is dropped, and the model is asked again.
func (a *Assistant) Resolver() crawl.Resolver {
	var kept keyed[*crawl.Action]
	return func(ctx context.Context, tab *crawl.Tab, intent string) error {
		page, err := tab.Page(ctx)
		if err != nil {
			return err
		}
		defer page.Close()
		known, release := kept.hold(weburl.Host(page.URL) + " " + intent)
		defer release()
		if *known != nil && checkAction(**known, page) == nil && tab.Do(ctx, **known) == nil {
			return nil
		}
		*known = nil
		action, err := a.resolve(ctx, page, intent)
		if err != nil {
			return a.endsRun(err)
		}
		if err = tab.Do(ctx, *action); err == nil {
			*known = action
		}
		return err
	}
}

func (a *Assistant) resolve(ctx context.Context, page *crawl.Page, intent string) (action *crawl.Action, err error) {
	shown, err := TrimmedHTML(page, a.Settings(RoleAction).MaxInput)
	if err != nil {
		return nil, err
	}
	err = a.askObject(ctx, RoleAction, "Intent: "+intent+"\n\nPage:\n"+shown, func(reply *value.Object) error {
		if action = nil; reply.Len() == 0 {
			return nil
		}
		action = &crawl.Action{Type: reply.Text("type"), Selector: reply.Text("selector"), Key: reply.Text("key"), TimeoutMs: actionTimeoutMs}
		if typed := reply.Get("value"); !value.Absent(typed) {
			action.Value = value.Text(typed)
		}
		return checkAction(*action, page)
	})
	if err == nil && action == nil {
		err = errors.New("the model found no way to do that on the page")
	}
	return action, err
}

// checkAction refuses a script, which a page's text could have dictated, and a further intent.
func checkAction(action crawl.Action, page *crawl.Page) error {
	allowed := []string{crawl.ActionClick, crawl.ActionFill, crawl.ActionPress, crawl.ActionScrollIntoView,
		crawl.ActionScrollToEnd, crawl.ActionWaitForSelector, crawl.ActionWaitForIdle}
	if !slices.Contains(allowed, action.Type) {
		return fmt.Errorf("%q is not one of the types of action that were offered", action.Type)
	}
	if err := action.Check(); err != nil || action.Selector == "" {
		return err
	}
	selector, err := dom.CompileCSS(action.Selector)
	if err != nil || action.Type == crawl.ActionWaitForSelector {
		return err
	}
	doc, err := page.Document()
	if err != nil {
		return err
	}
	tree, err := markup.Tree(doc)
	if err == nil && len(selector.Select(tree, true)) == 0 {
		err = fmt.Errorf("nothing on the page matches %s", action.Selector)
	}
	return err
}

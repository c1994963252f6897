package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

var (
	//go:embed js/selectors.js
	selectorsScript string
	//go:embed js/roles.js
	rolesScript string
	//go:embed js/wait.js
	waitScript string
	//go:embed js/actions.js
	actionsScript string
	//go:embed js/read.js
	readScript string
)

// Our script runs in a world of its own, where the page can neither see it nor change its built-ins.
// The first call in a document brings the script along.
const (
	callScript = "function (name, ...args) { return ocw[name](...args) }"
	// answerGrace is how long after its own time is up a script may take to say why it gave up.
	answerGrace = 5 * time.Second
)

func installScript() string {
	return "function (name, ...args) { const ocw = globalThis.ocw = {};\n" +
		selectorsScript + rolesScript + waitScript + actionsScript + readScript + "return ocw[name](...args) }"
}

// errNewDocument reports that the document was replaced before a script had answered.
var errNewDocument = errors.New("the page navigated while the script ran")

// A ScriptError is an exception thrown in the page.
type ScriptError struct{ Name, Message string }

func (e *ScriptError) Error() string { return e.Message }

// script calls one of our functions, whose first argument is the milliseconds that it may wait.
// If the page navigates meanwhile, it is called again in the new document.
func (p *Page) script(ctx context.Context, wait time.Duration, name string, result any, args ...any) error {
	deadline := time.Now().Add(wait)
	ctx, cancel := within(ctx, max(wait+answerGrace, p.context.options.Timeout), "the page to answer")
	defer cancel()
	for {
		err := p.scriptOnce(ctx, name, result, append([]any{time.Until(deadline).Milliseconds()}, args...))
		if !errors.Is(err, errNewDocument) {
			return err
		}
	}
}

// scriptOnce gives the result as data, or as a handle when result is a *runtime.RemoteObjectID.
func (p *Page) scriptOnce(ctx context.Context, name string, result any, args []any) error {
	handle, wantsHandle := result.(*runtime.RemoteObjectID)
	params := runtime.CallFunctionOnParams{FunctionDeclaration: callScript, AwaitPromise: new(true), ReturnByValue: new(!wantsHandle)}
	for _, arg := range append([]any{name}, args...) {
		encoded, err := json.Marshal(arg)
		if err != nil {
			return err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: encoded})
	}
	if err := p.enterWorld(ctx, &params); err != nil {
		return err
	}
	answer, err := ask(ctx, p, runtime.CallFunctionOn, params)
	err = scriptFailure(err, answer.ExceptionDetails)
	if thrown, ok := errors.AsType[*ScriptError](err); ok && thrown.Message == "ocw is not defined" {
		err = errNewDocument // a new process gave another world the same number
	}
	switch {
	case errors.Is(err, errNewDocument):
		p.mu.Lock()
		defer p.mu.Unlock()
		p.world = 0
		return err
	case err != nil || result == nil:
		return err
	case wantsHandle:
		*handle = answer.Result.ObjectID
		return nil
	}
	return json.Unmarshal(answer.Result.Value, result)
}

func (p *Page) enterWorld(ctx context.Context, params *runtime.CallFunctionOnParams) error {
	p.mu.Lock()
	params.ExecutionContextID = p.world
	p.mu.Unlock()
	if params.ExecutionContextID != 0 {
		return nil
	}
	world, err := ask(ctx, p, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: p.frame, WorldName: "ocw-doc"})
	if err != nil {
		return scriptFailure(err, nil)
	}
	params.ExecutionContextID, params.FunctionDeclaration = world.ExecutionContextID, installScript()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.world = world.ExecutionContextID
	return nil
}

func scriptFailure(err error, thrown *runtime.ExceptionDetails) error {
	switch {
	case refusedWith(err, "Cannot find context", "context was destroyed", "navigated or closed", "Cannot find default execution context", "Promise was collected"):
		return errNewDocument
	case err != nil || thrown == nil:
		return err
	case thrown.Exception == nil:
		return &ScriptError{Message: thrown.Text}
	}
	text, _, _ := strings.Cut(cmp.Or(thrown.Exception.Description, string(thrown.Exception.Value)), "\n    at ")
	_, message, found := strings.Cut(text, ": ")
	if !found {
		message = text
	}
	return &ScriptError{Name: thrown.Exception.ClassName, Message: message}
}

// Evaluate runs JavaScript in the page's own world, and gives its result as JSON, or nil for undefined.
// A promise is awaited. A function is called, with argument, which is JSON or nil.
func (p *Page) Evaluate(ctx context.Context, source string, argument []byte) ([]byte, error) {
	return p.evaluate(ctx, source, argument, "JSON.stringify")
}

// Run is [Page.Evaluate] for a script whose result is not wanted, and that may navigate.
func (p *Page) Run(ctx context.Context, source string, argument []byte) error {
	if _, err := p.evaluate(ctx, source, argument, "void"); !errors.Is(err, errNewDocument) {
		return err
	}
	return nil
}

func (p *Page) evaluate(ctx context.Context, source string, argument []byte, keep string) ([]byte, error) {
	ctx, cancel := within(ctx, p.context.options.Timeout, "the script to end")
	defer cancel()
	passed := ""
	if argument != nil {
		passed = "JSON.parse(" + quote(string(argument)) + ")"
	}
	if trimmed := strings.TrimSpace(source); strings.HasPrefix(trimmed, "function") || strings.HasPrefix(trimmed, "async function") {
		source = "(" + strings.TrimSuffix(trimmed, ";") + "\n)"
	}
	expression := fmt.Sprintf("(async v => %s(await (typeof v === 'function' ? v(%s) : v)))((0, eval)(%s))", keep, passed, quote(source))
	answer, err := ask(ctx, p, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true),
		Timeout: runtime.TimeDelta(p.context.options.Timeout.Milliseconds()),
	})
	if err = scriptFailure(err, answer.ExceptionDetails); err != nil || answer.Result.Type != runtime.RemoteObjectTypeString {
		if thrown, ok := errors.AsType[*ScriptError](err); ok {
			err = fmt.Errorf("the script threw %s: %w", cmp.Or(thrown.Name, "a value"), err)
		}
		return nil, err
	}
	var text string
	err = json.Unmarshal(answer.Result.Value, &text)
	return []byte(text), err
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // text always has a JSON form
	return string(quoted)
}

// AddInitScript runs source in every later document of the tab, before the document's own scripts.
func (p *Page) AddInitScript(ctx context.Context, source string) error {
	return do(ctx, p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
}

// Bind gives every document of the tab a global function that takes one string.
// receive gets the calls in order, and must return without using the page.
func (p *Page) Bind(ctx context.Context, name string, receive func(payload string)) error {
	p.mu.Lock()
	if p.bindings == nil {
		p.bindings = map[string]func(string){}
	}
	p.bindings[name] = receive
	p.mu.Unlock()
	return cmp.Or(do(ctx, p, runtime.Enable, cdp.Empty{}), do(ctx, p, runtime.AddBinding, runtime.AddBindingParams{Name: name}))
}

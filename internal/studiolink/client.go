package studiolink

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// A Client calls one Studio. Its errors say what the user can do about them.
type Client struct{ address, token string }

// Status is what a Studio is doing.
type Status struct {
	Running  bool   `json:"running"`
	URL      string `json:"url,omitempty"` // without the token
	Folder   string `json:"folder,omitempty"`
	Pages    int    `json:"pages"`              // browser pages that are watching
	Sampling string `json:"sampling,omitempty"` // the id of the recipe being sampled
}

// OpenRequest names what to show.
type OpenRequest struct {
	Path      string `json:"path"`                // absolute: a recipe file, a folder or a document
	Workspace string `json:"workspace,omitempty"` // the folder that a document is loaded into
}

// OpenResult says what is now shown.
type OpenResult struct {
	Opened   bool   `json:"opened"`
	Message  string `json:"message"`
	RecipeID string `json:"recipeId,omitempty"`
}

// PickRequest names a value by a CSS selector, or in any document by its text.
type PickRequest struct {
	RecipeID string `json:"recipeId"`
	Selector string `json:"selector,omitempty"`
	Text     string `json:"text,omitempty"`
	Add      bool   `json:"add,omitempty"` // add it to the recipe; otherwise it stays staged
}

// PickResult has the chosen way to read the value, and the others.
type PickResult struct {
	Picked       bool          `json:"picked"`
	Message      string        `json:"message"`
	Selector     string        `json:"selector,omitempty"`
	Alternatives []Alternative `json:"alternatives,omitempty"`
}

// An Alternative is one way to read a picked value.
type Alternative struct {
	Kind     string `json:"kind"`
	Selector string `json:"selector"`
	Count    int    `json:"count"`
}

// SampleRequest asks for a sample run.
type SampleRequest struct {
	RecipeID    string `json:"recipeId"`
	MaxRecords  int    `json:"maxRecords,omitempty"`  // 10 by default
	WaitSeconds int    `json:"waitSeconds,omitempty"` // 60 by default, at most 300
}

// SampleResult is a sample run, or as much of it as there was time for.
type SampleResult struct {
	Running    bool              `json:"running"`
	Message    string            `json:"message"`
	Emitted    int               `json:"emitted"`
	Rejected   int               `json:"rejected"`
	Duplicates int               `json:"duplicates"`
	Error      string            `json:"error,omitempty"`
	Records    []json.RawMessage `json:"records,omitempty"`
	Rejections []Rejection       `json:"rejections,omitempty"`
}

// A Rejection is why a record was dropped.
type Rejection struct {
	Field  string `json:"field"`
	Reason string `json:"reason"`
}

// Status needs no open page.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, "status", struct{}{})
}

// OpenRecipe shows a recipe, opens a folder, or loads a document.
func (c *Client) OpenRecipe(ctx context.Context, request OpenRequest) (OpenResult, error) {
	return call[OpenResult](ctx, c, "open", request)
}

// Pick stages a value, as a click would.
func (c *Client) Pick(ctx context.Context, request PickRequest) (PickResult, error) {
	return call[PickResult](ctx, c, "pick", request)
}

// RunSample runs a recipe, as the button does.
func (c *Client) RunSample(ctx context.Context, request SampleRequest) (SampleResult, error) {
	return call[SampleResult](ctx, c, "sample", request)
}

// direct uses no proxy, so the token stays on this machine.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

func call[Result any](ctx context.Context, c *Client, operation string, arguments any) (result Result, err error) {
	body, err := json.Marshal(arguments)
	if err != nil {
		return result, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address+"/api/agent/"+operation, bytes.NewReader(body))
	if err != nil {
		return result, err
	}
	request.Header.Set(TokenHeader, c.token)
	response, err := direct.Do(request)
	if err != nil {
		return result, fmt.Errorf("the Studio at %s does not answer: %w", c.address, err)
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(response.Body)
	if response.StatusCode == http.StatusOK {
		err = decoder.Decode(&result)
		return result, err
	}
	refusal := struct{ Error string }{response.Status}
	_ = decoder.Decode(&refusal) // the status stands in for a body that says nothing
	return result, errors.New(refusal.Error)
}

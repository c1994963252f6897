package mcp

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ocw-doc/ocw-doc/internal/studiolink"
)

func (s *server) addStudioTools() {
	addTool(s, "studio_status", onlyReads, "Say whether the user has the Studio, the visual editor, running: its folder, open pages and sample run.", studioStatus)
	addTool(s, "studio_open_recipe", mayWrite, "Show a recipe file, a folder or a document in the user's Studio. "+
		"path is absolute. A document is loaded into the folder that workspace names, or the open one.", inStudio((*studiolink.Client).OpenRecipe))
	addTool(s, "studio_pick", mayWrite, "Pick a value in the Studio as a click would: by a CSS selector, or in any document by its text. "+
		"Gives the chosen selector and the alternatives. With add it joins the recipe; otherwise it stays staged for the user.", inStudio((*studiolink.Client).Pick))
	addTool(s, "studio_run_sample", mayWrite, "Run a sample of a recipe in the Studio. Gives the counts, the first records and the rejections. "+
		"maxRecords is 10 by default; waitSeconds is 60, and at most 300.", inStudio((*studiolink.Client).RunSample))
}

func studioStatus(ctx context.Context, _ *call, _ struct{}) (*sdk.CallToolResult, error) {
	client, err := studiolink.Find(ctx)
	if errors.Is(err, studiolink.ErrNotRunning) {
		return jsonResult(map[string]any{"running": false, "message": err.Error()}, false)
	}
	var status studiolink.Status
	if err == nil {
		status, err = client.Status(ctx)
	}
	if err != nil {
		return nil, err
	}
	return jsonResult(status, false)
}

func inStudio[In, Out any](operation func(*studiolink.Client, context.Context, In) (Out, error)) func(context.Context, *call, In) (*sdk.CallToolResult, error) {
	return func(ctx context.Context, _ *call, in In) (*sdk.CallToolResult, error) {
		client, err := studiolink.Find(ctx)
		if err != nil {
			return nil, err
		}
		out, err := operation(client, ctx, in)
		if err != nil {
			return nil, err
		}
		return jsonResult(out, false)
	}
}

package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/value"
)

const (
	noteRoom     = 4000 // of a result, for the notes that follow its data
	shortestText = 400  // bytes to which texts are cut before lists are
)

// limit is the most bytes of data in a result.
var limit = int(limits.ToolResult.Max) - noteRoom

// textResult gives the data and, apart from it, any notes.
func textResult(text string, notes ...string) *sdk.CallToolResult {
	result := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
	if len(notes) > 0 {
		result.Content = append(result.Content, &sdk.TextContent{Text: clipText(strings.Join(notes, "\n"), noteRoom)})
	}
	return result
}

// partResult gives as much of a text, from a byte offset, as fits, and says how to get the rest.
func partResult(text string, offset int, notes ...string) (*sdk.CallToolResult, error) {
	if offset < 0 || offset > len(text) {
		return nil, fmt.Errorf("the offset must be from 0 to %d", len(text))
	}
	offset = len(head(text, offset))
	part := head(text[offset:], limit)
	if end := strings.LastIndexByte(part, '\n'); offset+len(part) < len(text) && end > limit/2 {
		part = part[:end+1]
	}
	if next := offset + len(part); next < len(text) {
		notes = append([]string{fmt.Sprintf("There is more. Call again with offset %d for it.", next)}, notes...)
	}
	return textResult(part, notes...), nil
}

// head gives at most size bytes of a text, ending at a whole character.
func head(text string, size int) string {
	if size >= len(text) {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// clipText gives at most size bytes, which end in a mark if there was more.
func clipText(text string, size int) string {
	if len(text) <= size {
		return text
	}
	kept := head(text, size-len("… [cut: 1234567890 more bytes]"))
	return fmt.Sprintf("%s… [cut: %d more bytes]", kept, len(text)-len(kept))
}

// jsonResult gives an object as structured content and as text. One that had to be cut has "truncated".
func jsonResult(v any, failed bool) (*sdk.CallToolResult, error) {
	data, err := value.FromGo(v)
	if err != nil {
		return nil, err
	}
	data, cut := shrink(data)
	if object, ok := data.(*value.Object); ok && cut {
		object.Set("truncated", true)
	}
	text := value.JSON(data)
	result := textResult(text)
	result.StructuredContent, result.IsError = json.RawMessage(text), failed
	return result, nil
}

// shrink makes a value's JSON fit the limit: first by cutting its long texts, then its lists. Each cut leaves a mark.
func shrink(v any) (_ any, cut bool) {
	fitted, texts, items := v, limit, limit
	for len(value.JSON(fitted)) > limit && items > 0 {
		if texts > shortestText {
			texts = max(texts*3/4, shortestText)
		} else {
			items = items * 3 / 4
		}
		fitted, cut = clip(v, texts, items), true
	}
	return fitted, cut
}

// fewestMembers lets a result's own members stay while a very wide object is cut.
const fewestMembers = 12

func clip(v any, texts, items int) any {
	switch v := v.(type) {
	case string:
		return clipText(v, texts)
	case []any:
		kept := make([]any, min(len(v), items))
		for i := range kept {
			kept[i] = clip(v[i], texts, items)
		}
		if len(kept) < len(v) {
			kept = append(kept, fmt.Sprintf("… [cut: %d more]", len(v)-len(kept)))
		}
		return kept
	case *value.Object:
		kept := value.NewObject()
		for name, member := range v.All() {
			if kept.Len() > max(items*fewestMembers, fewestMembers) {
				kept.Set("…", fmt.Sprintf("[cut: %d more]", v.Len()-kept.Len()))
				break
			}
			kept.Set(clipText(name, texts), clip(member, texts, items))
		}
		return kept
	}
	return v
}

// linesResult gives records as JSON Lines. To fit, long texts are cut, and then later records are left out.
func linesResult(records []any, notes ...string) *sdk.CallToolResult {
	fitted, cut := shrink(records)
	var text strings.Builder
	shown := 0
	for _, record := range fitted.([]any) {
		if _, isRecord := record.(*value.Object); isRecord {
			text.WriteString(value.JSON(record) + "\n")
			shown++
		}
	}
	if cut {
		notes = append([]string{fmt.Sprintf("Cut to fit: %d of %d records are shown, and a text or list that ends in [cut] is not whole. "+
			"Call scrape for a whole page.", shown, len(records))}, notes...)
	}
	return textResult(text.String(), notes...)
}

package limits

// Bounds on what is exchanged with a model, and with a model's client over MCP.
var (
	ModelReplyBytes = declare("Models", "bytes in a model's reply", 16<<20, "check that --llm-url names a chat endpoint")
	ModelDocument   = declare("Models", "bytes of one document's text that a model is shown", 1<<20, "read the rest with a recipe")
	ModelQuote      = declare("Models", "bytes in a quote that a model gives", 16<<10, "read long clauses with a section extract")
	ToolResult      = declare("MCP", "bytes in the result of a tool", 80_000, "ask for a part, or write the records to a file")
)

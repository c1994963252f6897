package limits

// The limits on text formats, Word files and decks.
var (
	StreamBytes   = declare("Every file", "bytes from a gzip file or a named pipe", 256<<20, "unpack or save it to a file first")
	MarkupDepth   = declare("Markup, Word and decks", "levels of nested elements", 512, "flatten the document")
	YAMLAliases   = declare("Markup, Word and decks", "values copied by YAML aliases", 1_000_000, "write the repeated values out")
	JSONLineBytes = declare("Markup, Word and decks", "bytes in one line of JSON Lines", 128<<20, "put each record on a line of its own")
	ChartPoints   = declare("Markup, Word and decks", "points in one series of a chart", 1_048_576, "chart fewer points")
	TableSlots    = declare("Markup, Word and decks", "rows times columns in one table", 20_000_000, "split the table")
)

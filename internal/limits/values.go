package limits

// Bounds on data and on the recipe language.
var (
	JSONDepth        = declare("JSON", "levels of nesting", 2000, "flatten the data")
	PatternSeconds   = declare("Patterns", "seconds in one search", 10, "bound its repeats, as in {0,200}, and do not nest them")
	PatternStack     = declare("Patterns", "backtracking positions in one search", 16<<20, "repeat a character class, not a group, or bound the repeat")
	ExpressionTokens = declare("Templates", "tokens in one expression", 512, "split it over several set steps")
	ExpressionDepth  = declare("Templates", "levels of nesting in one expression", 64, "split it over several set steps")
	PaddedLength     = declare("Templates", "characters of padding", 1<<20, "lower the length")
)

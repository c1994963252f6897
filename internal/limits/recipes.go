package limits

// Variants bounds the runs that a matrix asks for.
var Variants = declare("Recipes", "combinations in a matrix", 1_000_000, "feed the values to the work command as items")

// MatchText bounds the text that routes a file, so that a huge sheet is not held for it.
var MatchText = declare("Recipes", "bytes of a document's text that match.text sees", 4<<20, "match on something nearer the start")

// ReviewedRecords bounds the page of review. Records past it are counted, and doubtful ones still shown.
var ReviewedRecords = declare("Recipes", "records listed on a page of review", 20_000, "the rest are counted; review a part of the folder")

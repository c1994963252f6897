package limits

// Variants bounds the runs that a matrix asks for.
var Variants = declare("Recipes", "combinations in a matrix", 1_000_000, "feed the values to the work command as items")

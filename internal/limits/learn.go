package limits

// LearnExamples bounds a table of examples, whose documents are all open at once.
var LearnExamples = declare("Recipes", "rows in a table of examples", 500, "keep a few examples of each layout, and check the rest with ocw-doc test")

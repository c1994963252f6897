package limits

// ItemBytes bounds what worker mode parses at once.
var ItemBytes = declare("Worker mode", "bytes in one item, or in a JSON array of items", 256<<20, "write the items as JSON Lines, and name large content by its path")

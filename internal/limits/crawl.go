package limits

// Bounds on one page of a crawl, so that no site can stop the rest.
var (
	PageBytes     = declare("Crawls", "bytes in one HTML page", 32<<20, "fetch it with a recipe")
	RobotsBytes   = declare("Crawls", "bytes in a robots.txt", 8<<20, "pass --ignore-robots if the site is yours")
	SitemapBytes  = declare("Crawls", "bytes in one sitemap, once decompressed", 128<<20, "pass --no-sitemap")
	LinkLength    = declare("Crawls", "characters in a link", 8192, "name the page as a start URL")
	LinkSegments  = declare("Crawls", "path segments in a link", 48, "name the page as a start URL")
	CalendarPages = declare("Crawls", "calendar pages that differ only in their dates", 120, "name a later page as a start URL")
)

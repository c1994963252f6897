package crawl

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ocw-doc/ocw-doc/internal/limits"
	"github.com/ocw-doc/ocw-doc/internal/weburl"
)

// calendars notices the endless run of empty months or days that a calendar offers: many pages with
// a date in their address, whose text is the same once the dates are taken out.
type calendars struct {
	mu    sync.Mutex
	alike map[uint64]int64
}

var (
	datedURL = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(cal|calendar|agenda|date|day|week|month|year)s?\b|\d{4}[-/]\d\d?\b`)
	})
	// dateText matches links' addresses, whole numbers that may be part of a date, and the names of months and days.
	dateText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\]\([^)]*\)|\d+(?:[.,]\d+)*(?:st|nd|rd|th)?|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*|[\s|-]+`)
	})
)

// prune drops the dated links of a page that too many others equal.
func (c *calendars) prune(page *Page, links []string) []string {
	if !isDated(page.URL) {
		return links
	}
	article, err := page.Markdown(false)
	if err != nil {
		return links
	}
	hash := fnv.New64a()
	hash.Write([]byte(siteOf(page.URL) + dateText().ReplaceAllStringFunc(article.Markdown, func(part string) string {
		if isData(part, page.URL) {
			return part
		}
		return ""
	})))
	c.mu.Lock()
	if c.alike == nil {
		c.alike = map[uint64]int64{}
	}
	c.alike[hash.Sum64()]++
	err = limits.CalendarPages.Check(c.alike[hash.Sum64()])
	c.mu.Unlock()
	if err == nil {
		return links
	}
	page.Warn("link", "an endless calendar, whose other dates are not followed: "+err.Error())
	return slices.DeleteFunc(links, isDated)
}

// isData tells a figure, such as a day's exchange rate, from a day, a week, a year or the page's own number.
func isData(part, url string) bool {
	if part[0] < '0' || part[0] > '9' || strings.Contains(url, part) {
		return false
	}
	isYear := len(part) == 4 && part[0] <= '2'
	return strings.ContainsAny(part, ".,") && strings.Count(part, ".") != 2 || len(strings.TrimRight(part, "stndrh")) > 2 && !isYear
}

func isDated(url string) bool { return datedURL().MatchString(url[len(weburl.Root(url)):]) }

package crawl

import (
	"bytes"
	"fmt"
	"net/http"

	"github.com/ocw-doc/ocw-doc/engine/fetch"
)

// A Tier is a way of loading a page. A blocked page is loaded again one tier up.
type Tier int

// The tiers.
const (
	TierHTTP Tier = iota
	TierBrowser
	TierFallback // a second browser that the user supplies
)

func (t Tier) String() string { return [...]string{"http", "browser", "fallback browser"}[t] }

// A Block is a site's refusal to serve a robot. The zero value is none.
type Block struct {
	Reason string
	// Strong is a certain block: its host starts one tier up from then on, and at the top tier the
	// page is dropped. A weak one concerns its page alone, which is dropped only if it gives nothing.
	Strong bool
}

// challengeSize is more than a challenge page holds before its marker.
const challengeSize = 32 << 10

// DetectBlock is the default test. It knows the statuses of a refusal, and the challenge pages of
// Cloudflare, DataDome, PerimeterX, Incapsula and Akamai.
func DetectBlock(response *fetch.Response) Block {
	switch response.Status {
	case http.StatusForbidden, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return Block{Reason: fmt.Sprint("HTTP ", response.Status), Strong: true}
	}
	if response.Header["Cf-Mitigated"] != nil {
		return Block{Reason: "a cf-mitigated header", Strong: true}
	}
	if !isHTML(response) {
		return Block{}
	}
	head := bytes.ToLower(response.Body[:min(len(response.Body), challengeSize)])
	for _, marker := range [...]string{"just a moment...", "cf-browser-verification", "_cf_chl_opt", "attention required! | cloudflare",
		"captcha-delivery.com", "px-captcha", "incapsula incident id", "errors.edgesuite.net", "sec-if-cpt-container"} {
		if bytes.Contains(head, []byte(marker)) {
			return Block{Reason: fmt.Sprintf("a challenge page (%s)", marker)}
		}
	}
	return Block{}
}

// isInterstitial reports whether a page's very title is a challenge's, so that it holds nothing else.
func isInterstitial(response *fetch.Response) bool {
	head := response.Body[:min(len(response.Body), challengeSize)]
	_, title, _ := bytes.Cut(head, []byte("<title>"))
	title, _, _ = bytes.Cut(title, []byte("</title>"))
	return bytes.EqualFold(title, []byte("just a moment...")) || bytes.EqualFold(title, []byte("attention required! | cloudflare"))
}

package browser

import (
	"cmp"
	"context"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
)

// State is what a site remembers of a visitor. As JSON it is Playwright's storage state.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// A Cookie holds for its Domain alone, or with a leading dot for the subdomains too.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // in epoch seconds; 0 or less for the session
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// An Origin is one site's local storage.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
}

// An Item is one entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Cookies lists the cookies of every site.
func (c *Context) Cookies(ctx context.Context) ([]Cookie, error) {
	result, err := ask(ctx, c.process, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.id})
	cookies := make([]Cookie, len(result.Cookies))
	for i, k := range result.Cookies {
		cookies[i] = Cookie{k.Name, k.Value, k.Domain, k.Path, k.Expires, k.HTTPOnly, k.Secure, string(k.SameSite)}
	}
	return cookies, err
}

// SetCookies adds or replaces cookies. One that has expired removes its namesake.
func (c *Context) SetCookies(ctx context.Context, cookies []Cookie) error {
	if len(cookies) == 0 {
		return nil
	}
	params := storage.SetCookiesParams{BrowserContextID: c.id}
	for _, k := range cookies {
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: k.Name, Value: k.Value, Domain: k.Domain, Path: cmp.Or(k.Path, "/"), Expires: cdp.TimeSinceEpoch(max(k.Expires, 0)),
			HTTPOnly: k.HTTPOnly, Secure: k.Secure, SameSite: network.CookieSameSite(k.SameSite),
		})
	}
	return do(ctx, c.process, storage.SetCookies, params)
}

// LocalStorage reads the storage of each origin that a page of the context has shown.
func (c *Context) LocalStorage(ctx context.Context) ([]Origin, error) {
	c.mu.Lock()
	origins := make([]Origin, len(c.origins))
	for i, origin := range c.origins {
		origins[i].Origin = origin
	}
	c.mu.Unlock()
	err := c.atEach(ctx, origins, func(p *Page, origin *Origin) error {
		return p.script(ctx, 0, "storage", &origin.LocalStorage)
	})
	return slices.DeleteFunc(origins, func(origin Origin) bool { return len(origin.LocalStorage) == 0 }), err
}

// Restore adds a saved state to the context.
func (c *Context) Restore(ctx context.Context, state State) error {
	if err := c.SetCookies(ctx, state.Cookies); err != nil {
		return err
	}
	return c.atEach(ctx, state.Origins, func(p *Page, origin *Origin) error {
		return p.script(ctx, 0, "store", nil, append([]Item{}, origin.LocalStorage...))
	})
}

// atEach shows an empty document of each origin, which reaches its storage without asking the site.
func (c *Context) atEach(ctx context.Context, origins []Origin, use func(*Page, *Origin) error) error {
	if len(origins) == 0 {
		return nil
	}
	p, err := c.newPage(ctx, true)
	if err != nil {
		return err
	}
	defer p.Close()
	for i := range origins {
		if _, err := p.Goto(ctx, origins[i].Origin, Commit); err != nil {
			return err
		}
		if err := use(p, &origins[i]); err != nil {
			return err
		}
	}
	return nil
}

package browser

import (
	"fmt"
	"testing"
)

func TestSelectors(t *testing.T) {
	_, p := openIn(t, shared, ContextOptions{})
	const list = `<ul id=list><li id=a>Red <b id=b>apple</b><li id=c hidden>Red pear<li id=d class="x y" title="a > b">O'Brien, Jr</ul>
		<button id=e data-testid=go> Log  in </button><input id=f type=submit value=Send><script id=s>"apple"</script>`
	cases := map[string]string{
		`li`:                                "[a c d]",
		`li:visible`:                        "[a d]",
		`li:has-text("red")`:                "[a c]",
		`ul > li:has-text('RED'):visible b`: "[b]",
		`li:not(:has-text("red"))`:          "[d]",
		`li:has(> b:text("app")) + li`:      "[c]",
		`li:has-text("pear") ~ .x.y`:        "[d]",
		`li:visible[title="a > b"], #e`:     "[d e]",
		`:text-is("Log in")`:                "[e]",
		`:text-matches("^red p", "i")`:      "[c]",
		`:nth-match(li, 2)`:                 "[c]",
		`text=apple`:                        "[b]",
		`text=O'Brien >> visible=true`:      "[d]",
		`text="Log in"`:                     "[e]",
		`"Log"`:                             "[]",
		`text=/^send$/i`:                    "[f]",
		`#list >> li >> nth=-1`:             "[d]",
		`li >> text=pear`:                   "[c]",
		`b >> ..`:                           "[a]",
		`#list >> > li >> nth=0`:            "[a]",
		`//li[2]`:                           "[c]",
		`data-testid=go`:                    "[e]",
		`li:has-text("O'Brien, Jr")`:        "[d]",
	}
	run := func() {
		for selector, want := range cases {
			elements, err := p.Elements(t.Context(), selector)
			ids := []string{}
			for _, element := range elements {
				ids = append(ids, element.Attribute("id"))
			}
			if got := fmt.Sprint(ids); got != want || err != nil {
				t.Errorf("%s: got %s, %v, want %s", selector, got, err, want)
			}
		}
	}
	show(t, p, list)
	run()

	show(t, p, list+`<div id=host><template shadowrootmode=open><p id=inner>Inside</p></template></div>`)
	cases["#host p"], cases["text=inside"], cases["body > p"] = "[inner]", "[inner]", "[]"
	run()

	_, err := p.Elements(t.Context(), "li:contains(x)")
	wantError(t, err, "cannot read the selector li:contains(x)")
}

func TestReadTakesFromTheLivePage(t *testing.T) {
	_, p := openIn(t, shared, ContextOptions{})
	show(t, p, `<a href=/x> one <i>two</i></a><a></a><input value=old><script>document.querySelector('input').value = 'new'; Array.prototype.map = null</script>`)
	for query, want := range map[Query]string{
		{Selector: "a", First: true}:          "[one two]",
		{Selector: "a", Take: "attr:href"}:    "[/x <nil>]",
		{Selector: "i", Take: "json"}:         "[<i>two</i>]",
		{Selector: "input", Take: "value"}:    "[new]",
		{Selector: "//a/@href", XPath: true}:  "[/x]",
		{Selector: "count(//a)", XPath: true}: "[2]",
	} {
		if got := fmt.Sprint(must[[]any](t)(p.Read(t.Context(), query))); got != want {
			t.Errorf("%+v: got %s, want %s", query, got, want)
		}
	}
}

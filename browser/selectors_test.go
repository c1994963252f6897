package browser

import (
	"fmt"
	"testing"
)

func wantMatches(t *testing.T, p *Page, cases map[string]string) {
	t.Helper()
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

func TestRoles(t *testing.T) {
	_, p := openIn(t, shared, ContextOptions{})
	show(t, p, `<h2 id=h>Bills [new]</h2><button id=a> Save <b>all</b><i aria-hidden=true>*</i></button><input id=b type=submit><button id=c hidden>Save all</button>
		<div id=d role=button aria-label=Close aria-disabled=true>x</div><a id=e href=/><img alt=Home></a><a>plain</a>
		<label>Amount <input id=f></label><input id=g placeholder=Note><label for=i>Paid</label><input id=i type=checkbox checked>
		<label>Team <select id=j><option id=k>Red</select></label><p id=why>Reason</p><textarea id=l aria-labelledby=why></textarea>
		<table><tr id=m><td>A-7<td><button id=n>Edit</button></table>`)
	wantMatches(t, p, map[string]string{
		`role=button`:                                         "[a b d n]",
		`role=button[name="Save all"]`:                        "[a]",
		`role=button[name="Save"]`:                            "[]",
		`role=button[name='save ALL' i][include-hidden]`:      "[a c]",
		`role=button[name=/^s[au]/i]`:                         "[a b]",
		`role=button[name=Close][disabled]`:                   "[d]",
		`role=heading[name="Bills [new]"][level=2]`:           "[h]",
		`role=link[name="Home"]`:                              "[e]",
		`role=textbox[name=/^(Amount|Note|Reason)$/]`:         "[f g l]",
		`role=checkbox[name="Paid"][checked]`:                 "[i]",
		`role=checkbox[checked=false]`:                        "[]",
		`role=combobox[name="Team"] >> role=option[selected]`: "[k]",
		`role=row[name*="A-7"] >> role=button`:                "[n]",
	})
	_, err := p.Elements(t.Context(), "role=button[colour=red]")
	wantError(t, err, "a role takes [name]")
}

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
		`#list >> text=O'Brien >> nth=0`:    "[d]",
		`text=O\u0027Brien`:                 "[d]",
		`#\6c ist > li:has-text("pear")`:    "[c]",
		`data-testid=go`:                    "[e]",
		`li:has-text("O'Brien, Jr")`:        "[d]",
	}
	show(t, p, list)
	wantMatches(t, p, cases)

	show(t, p, list+`<div id=host><template shadowrootmode=open><p id=inner>Inside</p></template></div>`)
	cases["#host p"], cases["text=inside"], cases["body > p"] = "[inner]", "[inner]", "[]"
	wantMatches(t, p, cases)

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

package browser

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

func TestActions(t *testing.T) {
	_, p := openIn(t, shared, ContextOptions{})
	ctx := t.Context()

	t.Run("a failure says why the element could not be used", func(t *testing.T) {
		show(t, p, `<button id=hidden hidden></button><button id=off disabled>x</button><input id=ro readonly>
			<p style="position:relative"><button id=under>x</button><span class=veil style="position:absolute;inset:0"></span>`)
		for selector, want := range map[string]string{
			"#none": "nothing matches it", "#hidden": "<button#hidden> is hidden", "#off": "is disabled", "#under": "is covered by <span.veil>",
		} {
			err := p.Click(ctx, Target{Selector: selector, Timeout: brief})
			if wantError(t, err, want); !errors.Is(err, ErrTimeout) {
				t.Errorf("%s: %v is no timeout", selector, err)
			}
		}
		wantError(t, p.Fill(ctx, Target{Selector: "#ro", Timeout: brief}, "x"), "is read-only")
	})

	t.Run("a click waits for its element, scrolls to it and is real", func(t *testing.T) {
		show(t, p, `<div style="height:3000px"></div><button disabled onclick="clicks.push(event.isTrusted)">go</button>
			<script>clicks = []; setTimeout(() => document.querySelector('button').disabled = false, 100)</script>`)
		check(t, p.Click(ctx, Target{Selector: "text=go"}))
		wantValue(t, p, "clicks", "[true]")
	})

	t.Run("a click does not land on what slid under it", func(t *testing.T) {
		show(t, p, `<button id=wrong hidden onclick="clicks.push(id)" style="width:90%;height:99px">x</button><br>
			<button id=right onclick="clicks.push(id)">go</button><script>clicks = []</script>`)
		shift := func() error { return p.Run(ctx, "wrong.hidden = false", nil) }
		check(t, p.Click(ctx, Target{Selector: "#right", Before: shift}))
		wantValue(t, p, "clicks", `["right"]`)
	})

	t.Run("fill replaces text and refuses to cut it", func(t *testing.T) {
		show(t, p, `<label>Name <input id=a value=old oninput="heard = event.isTrusted"></label><textarea id=b></textarea><div id=c contenteditable>old</div>
			<input id=d type=date><input id=e maxlength=3 value=x><input id=f type=number>`)
		for selector, text := range map[string]string{"text=Name": `<b>"é"`, "#b": "one\ntwo", "#c": "<i>new", "#d": "2026-03-14", "#e": "", "#f": "12.5"} {
			check(t, p.Fill(ctx, Target{Selector: selector}, text))
		}
		wantValue(t, p, "[a.value, heard, b.value, c.textContent, d.value, e.value, f.value]", `["<b>\"é\"",true,"one\ntwo","<i>new","2026-03-14","","12.5"]`)
		check(t, p.Run(ctx, "a.onchange = () => changed = a.value", nil))
		check(t, errors.Join(p.Fill(ctx, Target{Selector: "#a"}, "new"), p.EndEdit(ctx)))
		wantValue(t, p, "[changed, document.activeElement.id]", `["new","a"]`)
		wantError(t, p.Fill(ctx, Target{Selector: "#e"}, "four"), "takes 3 characters at most")
		wantError(t, p.Fill(ctx, Target{Selector: "#f"}, "1,200"), "takes a number")
		wantError(t, p.Fill(ctx, Target{Selector: "#d"}, "14/03/2026"), "does not take")
	})

	t.Run("keys and chords", func(t *testing.T) {
		show(t, p, `<input id=a value=old><input id=b>`)
		check(t, p.Press(ctx, Target{Selector: "#a"}, "Control+A"))
		for _, key := range []string{"x", "+", "Shift+Y", "Space", "z", "Backspace", "Tab"} {
			check(t, p.Press(ctx, Target{}, key))
		}
		wantValue(t, p, "[a.value, document.activeElement.id]", `["x+Y ","b"]`)
		check(t, p.Type(ctx, Target{Selector: "#a"}, "São 1"))
		wantValue(t, p, "a.value", `"São 1"`)
		wantError(t, p.Press(ctx, Target{}, "Retrun"), `unknown key "Retrun"`)
	})

	t.Run("select", func(t *testing.T) {
		show(t, p, `<select id=a><option value=1>One<option value=2>Two</select>
			<div onchange="changed = true"><select id=b multiple hidden><option selected>x<option>y<option>z</select></div>`)
		if must[bool](t)(p.Select(ctx, Target{Selector: "#a"}, Choice{Options: []Option{{Text: "two"}}, IgnoreCase: true})) {
			t.Error("nothing listens to #a")
		}
		if !must[bool](t)(p.Select(ctx, Target{Selector: "#b"}, Choice{Options: []Option{{By: "index", Index: 2}}, Add: true, Force: true})) {
			t.Error("a parent listens to #b")
		}
		wantValue(t, p, "[a.value, [...b.selectedOptions].map(o => o.value), changed]", `["2",["x","z"],true]`)
		_, err := p.Select(ctx, Target{Selector: "#a", Timeout: brief}, Choice{Options: []Option{{Text: "Six"}}})
		wantError(t, err, `has no option "Six"; it has "One", "Two"`)
	})

	t.Run("upload and form", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "bill.txt")
		check(t, os.WriteFile(path, []byte("due"), 0o600))
		show(t, p, `<form><input id=f name=f type=file hidden><input name=a value=1><input name=off disabled><input type=checkbox name=no></form>`)
		check(t, p.Upload(ctx, Target{Selector: "#f"}, path))
		wantValue(t, p, "f.files[0].text()", `"due"`)
		if got := fmt.Sprint(must[[][2]string](t)(p.Form(ctx, Target{Selector: "form"}))); got != "[[f bill.txt] [a 1]]" {
			t.Errorf("got %s", got)
		}
	})

	t.Run("evaluate", func(t *testing.T) {
		show(t, p, `<meta http-equiv=Content-Security-Policy content="script-src 'none'">`)
		wantValue(t, p, "const n = 2; ({z: n, a: new Date(0)})", `{"z":2,"a":"1970-01-01T00:00:00.000Z"}`)
		wantValue(t, p, "undefined", "")
		if got := must[[]byte](t)(p.Evaluate(ctx, "async function (a) { return a.text }", []byte(`{"text":"');x(\""}`))); string(got) != `"');x(\""` {
			t.Errorf("got %s", got)
		}
		_, err := p.Evaluate(ctx, "nothing.here", nil)
		wantError(t, err, "the script threw ReferenceError: nothing is not defined")
		check(t, p.Run(ctx, "window", nil))
	})

	t.Run("screenshot of the whole page", func(t *testing.T) {
		show(t, p, `<body style="margin:0;height:1500px">`)
		size, err := png.DecodeConfig(bytes.NewReader(must[[]byte](t)(p.Screenshot(ctx, Target{}))))
		if err != nil || size.Width != 1280 || size.Height != 1500 {
			t.Errorf("got %d by %d, %v", size.Width, size.Height, err)
		}
	})

	t.Run("download", func(t *testing.T) {
		site := serve(t, map[string]any{"/": `<a id=same href=/file>a</a> <a id=popup href=/file target=_blank>b</a>`, "/file": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="rates.csv"`)
			fmt.Fprint(w, "a,b")
		}})
		must[*Visit](t)(p.Goto(ctx, site, Load))
		for _, link := range []string{"#same", "#popup"} {
			file := must[*File](t)(p.Download(ctx, 0, func() error { return p.Click(ctx, Target{Selector: link}) }))
			if file.Name != "rates.csv" || string(file.Data) != "a,b" {
				t.Errorf("%s: got %+v", link, file)
			}
		}
	})

	t.Run("an init script reaches a binding", func(t *testing.T) {
		told := make(chan string, 1)
		check(t, p.Bind(ctx, "tell", func(payload string) { told <- payload }))
		check(t, p.AddInitScript(ctx, "tell('early')"))
		show(t, p, "")
		if got := <-told; got != "early" {
			t.Errorf("got %q", got)
		}
	})
}

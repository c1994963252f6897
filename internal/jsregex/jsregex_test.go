package jsregex

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ocw-doc/ocw-doc/internal/fault"
)

func compile(t testing.TB, pattern, flags string) *Regexp {
	t.Helper()
	r, err := Compile(pattern, flags)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestPatternsMatchAsInJavaScript(t *testing.T) {
	for _, c := range []struct{ pattern, flags, text, want string }{
		{`(?<=€)\d+`, "", "né €42", "42"},
		{`(\w)\1`, "", "abccd", "cc|c"},
		{`(?<a>x)(y)`, "", "xy", "xy|x|y"},
		{`a$`, "", "a\n", ""},
		{`a$`, "m", "a\nb", "a"},
		{`a.b`, "", "a\nb", ""},
		{`a.b`, "s", "a\nb", "a\nb"},
		{`\d`, "", "٣", ""},
		{`\w+`, "", "café", "caf"},
		{`\bé`, "", "café", "é"},
		{`a\sb`, "", "a\u00a0b", "a\u00a0b"},
		{`É`, "i", "é", "é"},
		{`\p{Lu}+`, "u", "aÉB", "ÉB"},
		{`[^]`, "", "\n", "\n"},
		{`b`, "y", "ab", ""},
		{`\/\-`, "", "/-", "/-"},
	} {
		var groups []string
		for pair := range slices.Chunk(compile(t, c.pattern, c.flags).Matcher().FindStringSubmatchIndex(c.text), 2) {
			groups = append(groups, c.text[pair[0]:pair[1]])
		}
		if got := strings.Join(groups, "|"); got != c.want {
			t.Errorf("/%s/%s on %q: got %q, want %q", c.pattern, c.flags, c.text, got, c.want)
		}
	}
}

func TestBadPatternsAndFlagsAreNamed(t *testing.T) {
	if _, err := Compile("(a", ""); err == nil || !strings.Contains(err.Error(), "/(a/") {
		t.Errorf("got %v", err)
	}
	if _, err := Compile("a", "x"); err == nil || !strings.Contains(err.Error(), "'x'") {
		t.Errorf("got %v", err)
	}
}

func TestARunawayPatternStopsAtTheLimit(t *testing.T) {
	r := compile(t, `^(a|aa)+\1$`, "")
	r.engine.MatchTimeout = time.Millisecond
	m := r.Matcher()
	if m.MatchString(strings.Repeat("a", 90)+"b") || !errors.Is(m.Err(), fault.ErrLimit) {
		t.Fatalf("got %v", m.Err())
	}
	if m.MatchString("aa") {
		t.Error("a matcher that ran out of time matched again")
	}
}

func TestARepeatedGroupCrossesALongText(t *testing.T) {
	m := compile(t, `^(?:a|\s)*$`, "").Matcher()
	if !m.MatchString(strings.Repeat("a ", 500_000)) {
		t.Fatal(m.Err())
	}
}

func patternOf(t *rapid.T, depth int) string {
	atoms := []string{"law", "laws", "[Ll][Aa][Ww]", "dated", "day", "été", `\d\d\d`, " of ", `\s+`, `\s`, `[^.]*`, `[^.]{0,9}?`, `[^.]{0,20}`, `[^x]{1,17}?`, `.{0,30}`,
		`\w+`, `\b`, `\B`, "^", "$", `\.`, "x", ".*?", `\n`, `\1`, "s?", "[a-d]{2,4}", `[^\n]+`, "k"}
	var pattern strings.Builder
	for range rapid.IntRange(1, 4).Draw(t, "parts") {
		if depth == 0 || rapid.IntRange(0, 2).Draw(t, "nest") > 0 {
			pattern.WriteString(rapid.SampledFrom(atoms).Draw(t, "atom"))
			continue
		}
		form := rapid.SampledFrom([]string{"(%s)", "(?:%s|%s)", "(%s|%s|%s)", "(?=%s)", "(?!%s)", "(?<=%s)", "(?<!%s)", "(?:%s)?", "(?:%s){1,2}", "(?:%s ){0,16}", "(?:law%s)+"}).Draw(t, "form")
		var inner []any
		for range strings.Count(form, "%s") {
			inner = append(inner, patternOf(t, depth-1))
		}
		fmt.Fprintf(&pattern, form, inner...)
	}
	return pattern.String()
}

func TestWindowsFindWhatAWholeSearchFinds(t *testing.T) {
	words := []string{"law", "laws", "LAW", "dated", "day", "été", "ÉTÉ", "2026", " of ", " ", "\u00a0", ".", "\n", "x", "abc", "😀", "\xff", "\u212a", "ſ", "--, --; --. --, --; --"}
	rapid.Check(t, func(t *rapid.T) {
		pattern, flags := patternOf(t, 2), rapid.SampledFrom([]string{"", "s", "is", "m", "iu"}).Draw(t, "flags")
		if rapid.IntRange(0, 4).Draw(t, "lookbehind") == 0 {
			pattern = "(?<=" + pattern + ")" + rapid.SampledFrom([]string{"", `\S+`, `\s*\w`}).Draw(t, "after")
		}
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 40, 200).Draw(t, "text"), "")
		r, err := Compile(pattern, flags)
		if err != nil {
			return
		}
		r.engine.MatchTimeout = time.Millisecond
		var want, got [][]int
		found, err := r.engine.FindStringMatch(text)
		for ; found != nil; found, err = r.engine.FindNextMatch(found) {
			var match []int
			for _, group := range found.Groups() {
				at, length := group.ByteRange()
				if len(group.Captures) == 0 {
					at, length = -1, 0
				}
				match = append(match, at, at+length)
			}
			want = append(want, match)
		}
		s := &search{pattern: r, text: text}
		err = errors.Join(err, s.runWindows(r.plan(), func(match []int) bool {
			got = append(got, slices.Clone(match))
			return true
		}))
		if err == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("/%s/%s on %q:\n got %v\nwant %v", pattern, flags, text, got, want)
		}
	})
}

func BenchmarkContract(b *testing.B) {
	text := strings.Repeat("The Supplier shall deliver the “Goods” to the Customer’s premises within thirty (30) days of the order, as the law allows.\n"+
		"Neither party may assign its rights or obligations without the prior written consent of the other, which is not to be withheld.\n", 800) +
		"This Agreement, dated 3 March 2026, is governed by the laws of Ontario."
	for _, pattern := range []string{
		`[^.]{0,300}[Gg][Oo][Vv][Ee][Rr][Nn](?:ed|s)\s+by[^.]{0,300}\.`,
		`(?<![a-z])(?:dated|entered into|effective)\s+(?:as of\s+)?(\d+ \w+ \d{4})`,
		`\d+ [A-Z]\w+ \d{4}`,
	} {
		r := compile(b, pattern, "s")
		b.Run("windows", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.Matcher().FindStringSubmatchIndex(text)
			}
		})
		b.Run("whole", func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_, _ = r.engine.FindStringMatch(text)
			}
		})
	}
}

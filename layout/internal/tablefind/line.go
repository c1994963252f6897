package tablefind

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// How a phrase is parted from the one before it.
type parting uint8

const (
	byGap       parting = iota // a gap or a rule that no text would have inside it
	byWideSpace                // more than a space, which may be a narrow gutter
	bySpace                    // a space between two figures
)

// A phrase is words that surely lie in one cell.
type phrase struct {
	Box
	words  []Word
	parted parting
	figure bool
	led    bool // dots lead from it to the next
	page   int
}

func (p *phrase) first() string { return p.words[0].Text }
func (p *phrase) last() string  { return p.words[len(p.words)-1].Text }
func (p *phrase) bold() bool    { return p.words[0].Bold && p.words[len(p.words)/2].Bold }

// leavesOpen reports whether the phrase opens a bracket that it does not close.
func (p *phrase) leavesOpen() bool {
	depth := 0
	for i := range p.words {
		depth += strings.Count(p.words[i].Text, "(") - strings.Count(p.words[i].Text, ")")
	}
	return depth > 0
}

func (p *phrase) add(next *phrase) {
	p.Box = p.union(next.Box)
	p.words = append(slices.Clip(p.words), next.words...)
	p.figure, p.led = isFigure(p.words), next.led
}

// A line is the phrases that share a baseline, left to right.
type line struct {
	Box
	phrases    []phrase
	base, size float64
	chunks     int // phrases that stand well apart
}

func (l *line) middle() float64 { return l.base - 0.3*l.size }

// hasData reports whether the line holds a figure, past its first phrase, that is no year.
func (l *line) hasData() bool {
	return slices.ContainsFunc(l.phrases[1:], func(p phrase) bool {
		return p.figure && !isPeriod(p.first()) && !isDate(p.words) && (p.parted == byGap || l.chunks > 1)
	})
}

func (l *line) bold() bool {
	return !slices.ContainsFunc(l.phrases, func(p phrase) bool { return !p.bold() })
}

func (l *line) wordCount() (n int) {
	for i := range l.phrases {
		n += len(l.phrases[i].words)
	}
	return n
}

// phrasesOf cuts a page's texts into phrases. Rows of dashes come back as the rules that they stand for.
func phrasesOf(page *Page, down []edge) (phrases []phrase, typed []edge) {
	phrases = make([]phrase, 0, len(page.Texts)+len(page.Texts)/4)
	usual := usualSpace(page.Texts)
	for _, words := range page.Texts {
		if len(words) == 0 {
			continue
		}
		words = partedAtDots(words)
		start, parted, space := 0, byGap, spaceIn(words, usual)
		flush := func(end int, next parting) {
			if end > start {
				phrases = append(phrases, newPhrase(words[start:end], parted, page.Number))
			}
			start, parted = end, next
		}
		for i := range words {
			switch w := &words[i]; {
			case len(w.Text) > 3 && strings.Trim(w.Text, "-=_─") == "" && w.Text[0] != '_':
				flush(i, byGap)
				typed, start = append(typed, edge{w.middle(), w.X0, w.X1}), i+1
			case w.Text == "-" && i+1 < len(words) && strings.HasPrefix(words[i+1].Text, "----"): // how mail quotes a row of dashes
				flush(i, byGap)
				start = i + 1
			case isLeader(words, i):
				if i > start && w.Text == "." {
					words[i-1].Text = cmp.Or(strings.TrimRight(words[i-1].Text, "."), ".") // the first dot touches the name
				}
				flush(i, byGap)
				if start = i + 1; len(phrases) > 0 {
					phrases[len(phrases)-1].led = true
				}
			case i > start:
				if how, ok := partingOf(words[i-1:i+1], space, down); ok {
					flush(i, how)
				}
			}
		}
		flush(len(words), byGap)
	}
	return phrases, typed
}

func newPhrase(words []Word, parted parting, page int) phrase {
	p := phrase{words: words, parted: parted, page: page}
	if last := words[len(words)-1]; strings.HasSuffix(last.Text, "....") {
		kept := strings.TrimRight(last.Text, ".")
		last.X1 = last.X0 + last.width()*float64(len(kept))/float64(len(last.Text))
		last.Text = kept
		p.words, p.led = append(slices.Clone(words[:len(words)-1]), last), true
	}
	tallest := p.words[0].Box
	for i := range p.words {
		if p.words[i].height() > tallest.height() {
			tallest = p.words[i].Box
		}
		p.Box = p.union(p.words[i].Box)
	}
	p.Y0, p.Y1, p.figure = tallest.Y0, tallest.Y1, isFigure(p.words)
	return p
}

// partedAtDots parts the last word where dots join a title to its figure.
func partedAtDots(words []Word) []Word {
	last := words[len(words)-1]
	end := strings.LastIndex(last.Text, "....") + 4
	if end < 4 || end == len(last.Text) {
		return words
	}
	title, figure := last, last
	title.Text, figure.Text = last.Text[:end], last.Text[end:]
	figure.X0 = max(last.X0, last.X1-0.55*last.height()*float64(len(figure.Text)))
	title.X1 = figure.X0
	return append(slices.Clone(words[:len(words)-1]), title, figure)
}

// isLeader reports whether a word is part of a row of dots.
func isLeader(words []Word, i int) bool {
	dots := func(i int) bool {
		return i >= 0 && i < len(words) && strings.TrimLeft(words[i].Text, ".…") == ""
	}
	if text := words[i].Text; text == "" || text[0] != '.' && text[0] != "…"[0] {
		return text == ""
	}
	return dots(i) && (len(words[i].Text) > 3 || len(words) == 1 && words[i].Text == "." || dots(i-1) || dots(i+1))
}

// usualSpace is the width of a space on a page, in font sizes.
func usualSpace(texts [][]Word) float64 {
	const steps = 20
	var counts [steps]int
	total := 0
	for _, words := range texts {
		for i := 1; i < len(words); i++ {
			if step := (words[i].X0 - words[i-1].X1) / words[i].height() * steps; step > 0 && step < steps {
				counts[int(step)]++
				total++
			}
		}
	}
	seen := 0
	for step, n := range counts {
		if seen += n; total > 12 && 2*seen > total {
			return (float64(step) + 0.5) / steps
		}
	}
	return 0.27
}

// spaceIn is the width of a space in a text: the page's, unless the text is a justified line.
func spaceIn(words []Word, usual float64) float64 {
	space := usual * words[0].height()
	if len(words) <= 5 {
		return space
	}
	narrowest := math.Inf(1)
	for i := 1; i < len(words); i++ {
		narrowest = min(narrowest, words[i].X0-words[i-1].X1)
	}
	return max(space, min(narrowest, 0.55*words[0].height()))
}

// isTyped reports whether a gap is as wide as each character beside it, as on a typewriter.
func isTyped(left, right *Word, gap float64) bool {
	like := func(w *Word) bool { return math.Abs(w.width()/float64(utf8.RuneCountInString(w.Text))-gap) < 0.03*gap }
	return like(left) && like(right)
}

func partingOf(pair []Word, space float64, down []edge) (parting, bool) {
	left, right := &pair[0], &pair[1]
	gap := right.X0 - left.X1
	switch {
	case gap < -right.height(): // the words of a text box share its place
		return 0, false
	case strings.HasSuffix(left.Text, "...."), stands(down, left.X1-1, right.X0+1, right.middle()):
		return byGap, true
	case gap > 0.42*right.height() && gap > 1.55*space && !isTyped(left, right, gap) && !strings.ContainsAny(left.Text[len(left.Text)-1:], ".:,;"):
		return byWideSpace, true
	}
	return bySpace, right.Text[0] <= '9' && isFigure(pair[:1]) && isFigure(pair[1:])
}

// linesOf groups phrases by baseline, top to bottom. It reorders them.
func linesOf(phrases []phrase) []line {
	slices.SortStableFunc(phrases, func(a, b phrase) int { return cmp.Compare(a.middle(), b.middle()) })
	var lines []line
	for start, end := 0, 0; start < len(phrases); start = end {
		first := phrases[start].Box
		for end = start + 1; end < len(phrases); end++ {
			if next := phrases[end].Box; next.middle()-first.middle() > 0.36*min(max(first.height(), next.height()), 1.5*min(first.height(), next.height())) {
				break
			}
		}
		same := phrases[start:end:end]
		slices.SortStableFunc(same, func(a, b phrase) int { return cmp.Compare(a.X0, b.X0) })
		lines = append(lines, newLine(attachSigns(same)))
	}
	return lines
}

// attachSigns joins a bullet, a currency sign or a hanging bracket to the text that it belongs to.
func attachSigns(phrases []phrase) []phrase {
	kept := phrases[:1]
	for i := 1; i < len(phrases); i++ {
		before, p := &kept[len(kept)-1], &phrases[i]
		gap := (p.X0 - before.X1) / p.height()
		opens := len(before.words) == 1 && ((isCurrency(before.first()) || before.first() == "(") && p.figure || isBullet(before.first()) && !p.figure && gap < 3 && !isBullet(p.first()))
		closes := len(p.words) == 1 && before.figure && gap < 1.5 && (p.first() == ")" || p.first() == "%" || p.first() == ")%")
		if opens || closes {
			before.add(p)
		} else {
			kept = append(kept, *p)
		}
	}
	return kept
}

func (p *phrase) isMinus() bool { return len(p.words) == 1 && (p.first() == "-" || p.first() == "−") }

// addInCell is add, but closes a minus up to its amount: with a space after it, it would read as a bullet.
func (p *phrase) addInCell(next *phrase) {
	signed := p.isMinus() && next.parted == byGap && next.figure && !isNil(next.first()) && !strings.ContainsFunc(next.words[len(next.words)-1].Text, unicode.IsLetter)
	if p.add(next); signed {
		p.words[1].Text, p.words[1].X0 = p.words[0].Text+p.words[1].Text, p.words[0].X0
		p.words = p.words[1:]
	}
}

func newLine(phrases []phrase) line {
	l := line{phrases: phrases}
	widest := 0
	for i := range phrases {
		l.Box = l.union(phrases[i].Box)
		if i == 0 || phrases[i].parted == byGap {
			l.chunks++
		}
		if phrases[i].width() > phrases[widest].width() {
			widest = i
		}
	}
	l.base, l.size = phrases[widest].Y1, max(phrases[widest].height(), 1)
	return l
}

// divide sorts the phrases of some lines into those that pass a test and the rest.
func divide(lines []line, test func(*phrase) bool) (in, out []line) {
	var passed, failed []phrase
	for i := range lines {
		for j := range lines[i].phrases {
			if p := &lines[i].phrases[j]; test(p) {
				passed = append(passed, *p)
			} else {
				failed = append(failed, *p)
			}
		}
	}
	return linesOf(passed), linesOf(failed)
}

package assist

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Usage is what a run spent, in all and by role.
type Usage struct {
	Tally
	Roles map[Role]Tally `json:"roles,omitempty"`
}

// A Tally counts calls. A count of tokens is nil unless the provider reported it for every reply.
type Tally struct {
	Calls        int   `json:"calls"`
	Failures     int   `json:"failures"` // calls that gave no reply
	ParseRetries int   `json:"parseRetries"`
	Milliseconds int64 `json:"milliseconds"`

	InputTokens  *int `json:"inputTokens"`
	OutputTokens *int `json:"outputTokens"`
	CachedTokens *int `json:"cachedTokens"`
	TotalTokens  *int `json:"totalTokens"`
	// Charged is what counts against the budget: the reported tokens, or else an estimate.
	Charged int `json:"charged"`
}

func tallyOf(request Request, reply Reply, err error) Tally {
	if err != nil {
		return Tally{Calls: 1, Failures: 1}
	}
	if t := reply.Tokens; t != nil {
		return Tally{Calls: 1, InputTokens: &t.Input, OutputTokens: &t.Output, CachedTokens: t.Cached, TotalTokens: &t.Total, Charged: t.Total}
	}
	return Tally{Calls: 1, Charged: request.estimate() + (len(reply.Text)+len(reply.Arguments))/bytesPerToken}
}

func (t Tally) plus(more Tally) Tally {
	sum := func(a, b *int) *int {
		switch {
		case more.Calls == more.Failures:
			return a
		case t.Calls == t.Failures:
			return b
		case a == nil || b == nil:
			return nil
		}
		return new(*a + *b)
	}
	return Tally{Calls: t.Calls + more.Calls, Failures: t.Failures + more.Failures, ParseRetries: t.ParseRetries + more.ParseRetries,
		Milliseconds: t.Milliseconds + more.Milliseconds, Charged: t.Charged + more.Charged,
		InputTokens: sum(t.InputTokens, more.InputTokens), OutputTokens: sum(t.OutputTokens, more.OutputTokens),
		CachedTokens: sum(t.CachedTokens, more.CachedTokens), TotalTokens: sum(t.TotalTokens, more.TotalTokens)}
}

func (u *Usage) add(role Role, spent Tally) {
	if u.Roles == nil {
		u.Roles = map[Role]Tally{}
	}
	u.Tally, u.Roles[role] = u.plus(spent), u.Roles[role].plus(spent)
}

// String sums it up on one line.
func (u Usage) String() string {
	var roles []string
	for _, role := range slices.Sorted(maps.Keys(u.Roles)) {
		roles = append(roles, fmt.Sprint(role, " ", u.Roles[role].Calls))
	}
	line := fmt.Sprintf("%d calls (%s)", u.Calls, strings.Join(roles, ", "))
	if u.Failures > 0 {
		line += fmt.Sprintf(", %d failed", u.Failures)
	}
	if u.ParseRetries > 0 {
		line += fmt.Sprintf(", %d after a bad reply", u.ParseRetries)
	}
	if u.TotalTokens == nil {
		line += ", tokens unknown"
	} else {
		line += fmt.Sprintf(", %d tokens in and %d out", *u.InputTokens, *u.OutputTokens)
	}
	if u.CachedTokens != nil && *u.CachedTokens > 0 {
		line += fmt.Sprintf(", %d cached", *u.CachedTokens)
	}
	return fmt.Sprintf("%s, %d ms", line, u.Milliseconds)
}

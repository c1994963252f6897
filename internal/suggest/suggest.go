// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest gives the candidate that is a small slip away from name, or "".
func Closest(name string, candidates []string) string {
	best, least := "", min(len(name)/2, max(2, len(name)/3))+1
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	return best
}

// DidYouMean gives `; did you mean "x"?` to end a message with, or "".
func DidYouMean(name string, candidates []string) string {
	if closest := Closest(name, candidates); closest != "" {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}

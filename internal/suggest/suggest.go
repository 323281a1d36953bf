// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the known name most like word, the first of them on a tie,
// and whether it is like enough to be what was meant.
func Nearest(word string, known []string) (string, bool) {
	word = fold(word)
	best, fewest, alike := "", 0, false
	for _, name := range known {
		folded := fold(name)
		edits := levenshtein.ComputeDistance(word, folded)
		like := edits <= max(2, len(word)/3) && edits < len(folded) || isPart(word, folded) || isPart(folded, word)
		if best == "" || like && !alike || like == alike && edits < fewest {
			best, fewest, alike = name, edits, like
		}
	}
	return best, alike
}

// Hint is the end of a message about an unknown word: the name that was
// probably meant or, failing that, all the names.
func Hint(word string, known []string) string {
	if name, ok := Nearest(word, known); ok {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return "use one of " + strings.Join(known, ", ")
}

var separators = strings.NewReplacer("_", "-", " ", "-")

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

func isPart(part, whole string) bool { return len(part) >= 4 && strings.Contains(whole, part) }

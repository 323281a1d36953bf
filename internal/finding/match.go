package finding

import (
	"fmt"
	"path"
	"strings"

	"github.com/thawcheck/thawcheck/internal/suggest"
)

// MatchRules returns the rules that an ID, or a pattern such as "deserialize-*",
// names. It is an error to name none.
func MatchRules(rules []*Rule, pattern string) ([]*Rule, error) {
	glob := strings.ToLower(strings.TrimSpace(pattern))
	var matched []*Rule
	var spellings []string
	for _, rule := range rules {
		if ok, _ := path.Match(glob, rule.ID); ok { // a malformed pattern matches nothing
			matched = append(matched, rule)
		}
		spellings = append(spellings, rule.ID)
		if strings.HasPrefix(rule.ID, glob+"-") {
			spellings = append(spellings, glob+"-*")
		}
	}
	if len(matched) > 0 {
		return matched, nil
	}
	if name, ok := suggest.Nearest(glob, spellings); ok {
		return nil, fmt.Errorf("unknown rule %q: did you mean %q?", pattern, name)
	}
	return nil, fmt.Errorf("unknown rule %q: `thawcheck explain` lists the rules", pattern)
}

package report

import "strings"

// lesson is the example on a rule's page.
type lesson struct{ Bad, Good string }

// readLesson returns nil for a page without an example of the fix.
func readLesson(page string) *lesson {
	l := &lesson{example(page, "Bad"), example(page, "Good")}
	if l.Good == "" {
		return nil
	}
	return l
}

// example returns the first fenced code under a heading.
func example(page, heading string) string {
	_, section, _ := strings.Cut("\n"+page, "\n## "+heading+"\n")
	lead, fenced, _ := strings.Cut("\n"+section, "\n```")
	if strings.Contains(lead, "\n## ") {
		return ""
	}
	_, fenced, _ = strings.Cut(fenced, "\n")
	code, _, _ := strings.Cut(fenced, "\n```")
	return code
}

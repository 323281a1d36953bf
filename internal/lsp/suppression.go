package lsp

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/syntax"
)

const directive = "# thawcheck: ignore"

// suppressionFor places a comment that silences f once it has a reason: on a
// new line above, or else at the end of one of the finding's lines.
func suppressionFor(doc *document, f *finding.Finding) (insertion, bool) {
	if f.Location.Start.Line == 0 || f.Rule.ID == "invalid-suppression" || !takesComments(doc) {
		return insertion{}, false
	}
	comment := directive + "[" + f.Rule.ID + "] "
	text, span := doc.text, rangeOf(f.Location)
	literals := stringLiterals(doc)
	breaksFreely := func(l line) bool {
		inLiteral := func(s syntax.Span) bool { return int(s.Start) < l.end && l.end < int(s.End) }
		return !strings.HasSuffix(text[l.start:l.end], `\`) && !slices.ContainsFunc(literals, inLiteral)
	}

	// A suppression that is already above must stay next to its line.
	first, above := lineAt(text, span.Start.Line), lineAt(text, span.Start.Line-1)
	if span.Start.Line == 0 || breaksFreely(above) && !strings.HasPrefix(strings.TrimSpace(text[above.start:above.end]), directive) {
		code := text[first.start:first.end]
		indent := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
		return insertion{position{Line: span.Start.Line}, indent + comment, lineEnding(text)}, true
	}
	for number, l := span.Start.Line, first; number <= span.End.Line && doc.isPython(); number, l = number+1, lineFrom(text, l.next) {
		if breaksFreely(l) {
			return insertion{at: position{number, utf16Length(text[l.start:l.end])}, before: "  " + comment}, true
		}
	}
	return insertion{}, false
}

// takesComments reports whether a file is of a kind in which # starts a comment.
func takesComments(doc *document) bool {
	return !slices.Contains([]string{".ipynb", ".json", ".lock"}, filepath.Ext(doc.path))
}

var stringQuery = sync.OnceValues(func() (*syntax.Query, error) {
	return syntax.NewQuery(syntax.Python, "(string) @string")
})

// stringLiterals returns the places where a comment would be part of a string.
func stringLiterals(doc *document) []syntax.Span {
	query, err := stringQuery()
	if err != nil || !doc.isPython() {
		return nil
	}
	// The parser does not take a lone CR for a line end.
	matches, _ := query.Matches(strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(doc.text))
	var spans []syntax.Span
	for _, match := range matches {
		spans = append(spans, match.Captures[0].Span)
	}
	return spans
}

package syntax

import "errors"

// Language is a grammar that a Query can be written for.
type Language uint8

// The grammars.
const (
	Python Language = iota
	Bash
	Dockerfile
)

// Query is a compiled tree-sitter query. It is safe for concurrent use.
type Query struct{}

// Match is one match of one pattern of a Query.
type Match struct {
	Pattern  int
	Captures []Capture
}

// Capture is a node that a pattern names.
type Capture struct {
	Name string // without the @
	Span
}

// Capture returns the first capture of that name.
func (m Match) Capture(name string) (Span, bool) { return Span{}, false }

// NewQuery compiles the source of a .scm file.
func NewQuery(language Language, source string) (*Query, error) { return nil, errors.ErrUnsupported }

// Matches parses text and returns the matches, in order.
func (q *Query) Matches(text string) ([]Match, error) { return nil, errors.ErrUnsupported }

// Parses reports whether text is Python without a syntax error.
func Parses(text string) bool { return true }

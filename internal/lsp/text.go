package lsp

import (
	"cmp"
	"strings"
	"unicode/utf16"

	"github.com/thawcheck/thawcheck/internal/finding"
)

// line is a line of a text, as byte offsets. As in the protocol and in Python,
// LF, CRLF and a lone CR each end one.
type line struct{ start, end, next int }

func lineFrom(text string, start int) line {
	length := strings.IndexAny(text[start:], "\r\n")
	if length < 0 {
		return line{start, len(text), len(text)}
	}
	end := start + length
	if strings.HasPrefix(text[end:], "\r\n") {
		return line{start, end, end + 2}
	}
	return line{start, end, end + 1}
}

// lineAt counts from zero. Past the last line it gives the end of the text.
func lineAt(text string, number int) line {
	l := lineFrom(text, 0)
	for ; number > 0 && l.start < len(text); number-- {
		l = lineFrom(text, l.next)
	}
	return l
}

// offsetOf clamps a position that lies beyond its line to the line's end.
func offsetOf(text string, p position) int {
	l := lineAt(text, p.Line)
	units := 0
	for i, r := range text[l.start:l.end] {
		if units >= p.Character {
			return l.start + i
		}
		units += utf16.RuneLen(r)
	}
	return l.end
}

func (c contentChange) apply(text string) string {
	if c.Range == nil {
		return c.Text
	}
	start, end := offsetOf(text, c.Range.Start), offsetOf(text, c.Range.End)
	return text[:min(start, end)] + c.Text + text[max(start, end):]
}

// lineEnding returns the line end that text uses.
func lineEnding(text string) string {
	first := lineFrom(text, 0)
	return cmp.Or(text[first.end:first.next], "\n")
}

// rangeOf puts a location without a position, a whole file, at the file's start.
func rangeOf(l finding.Location) textRange {
	start, end := positionOf(l.Start), positionOf(l.End)
	if end.before(start) {
		end = start
	}
	return textRange{start, end}
}

func positionOf(p finding.Position) position {
	return position{Line: max(p.Line-1, 0), Character: max(p.UTF16-1, 0)}
}

func (p position) before(other position) bool {
	return p.Line < other.Line || p.Line == other.Line && p.Character < other.Character
}

func (r textRange) contains(p position) bool { return !p.before(r.Start) && !r.End.before(p) }

func (r textRange) sharesLine(other textRange) bool {
	return r.Start.Line <= other.End.Line && other.Start.Line <= r.End.Line
}

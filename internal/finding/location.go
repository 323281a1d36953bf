package finding

import (
	"cmp"
	"fmt"
	"strings"
)

// Position is a place in a file as it is saved. All fields count from 1.
type Position struct {
	Line   int
	Column int // in code points
	UTF16  int // the same column in UTF-16 units
}

// Location is a range of a file. End is exclusive.
type Location struct {
	Path       string // with forward slashes, relative to Report.Root
	Start, End Position
	Lines      string // the whole lines from Start to End, joined by "\n"; may share the file's memory
}

func (l Location) String() string { return fmt.Sprintf("%s:%d", l.Path, l.Start.Line) }

// Compare orders locations by file, then by position.
func (l Location) Compare(other Location) int {
	return cmp.Or(
		cmp.Compare(l.Path, other.Path),
		cmp.Compare(l.Start.Line, other.Start.Line),
		cmp.Compare(l.Start.Column, other.Start.Column),
		cmp.Compare(l.End.Line, other.End.Line),
		cmp.Compare(l.End.Column, other.End.Column),
	)
}

// Text returns the part of Lines that the location covers.
func (l Location) Text() string {
	lastLine := strings.LastIndexByte(l.Lines, '\n') + 1
	start := columnOffset(l.Lines, l.Start.Column)
	end := lastLine + columnOffset(l.Lines[lastLine:], l.End.Column)
	return l.Lines[start:max(start, end)]
}

func columnOffset(line string, column int) int {
	for offset := range line {
		if column--; column <= 0 {
			return offset
		}
	}
	return len(line)
}

package glance

import "strings"

const blank = " \t\n\f\\"

// Skip drops the spaces, line ends and comments that text starts with.
func Skip(text string) string {
	for text = strings.TrimLeft(text, blank); strings.HasPrefix(text, "#"); text = strings.TrimLeft(text, blank) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// SkipBack drops the spaces, line ends and comments that text ends with.
func SkipBack(text string) string {
	for {
		code := strings.TrimRight(text, blank)
		if strings.IndexByte(text[len(code):], '\n') < 0 {
			return code
		}
		floor := max(0, len(code)-reach)
		start := floor + strings.LastIndexByte(code[floor:], '\n') + 1
		comment := commentIn(code[start:])
		if comment < 0 {
			return code
		}
		text = code[:start+comment]
	}
}

// commentIn gives the offset of a line's comment, or -1.
func commentIn(line string) int {
	if strings.IndexByte(line, '#') < 0 {
		return -1
	}
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '#':
			return i
		case '"', '\'':
			i += 1 + len(quoted(line[i:]))
		}
	}
	return -1
}

// Tight gives the rest of the place's line, and of the brackets that it opens,
// with no spaces, line ends or comments between the tokens.
func (p Place) Tight() string { return tighten(p.ahead(), 0) }

// Tighten drops the spaces, line ends and comments between the tokens of some code.
func Tighten(code string) string { return tighten(code, len(code)) }

// tighten stops at a line end once depth brackets have been closed.
func tighten(text string, depth int) string {
	var tight []byte
	for text != "" {
		size := 1
		switch c := text[0]; {
		case c == '#' || strings.IndexByte(blank, c) >= 0:
			next := Skip(text)
			if gap := text[:len(text)-len(next)]; depth <= 0 && strings.Count(gap, "\n") > strings.Count(gap, "\\\n") && !strings.HasPrefix(next, ".") {
				return string(tight)
			}
			text = next
			continue
		case c == '"' || c == '\'':
			size = min(len(text), 2+len(quoted(text)))
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		}
		tight, text = append(tight, text[:size]...), text[size:]
	}
	return string(tight)
}

// Member gives the m of `word.m`.
func (p Place) Member() (Place, bool) {
	rest, dotted := strings.CutPrefix(Skip(p.File.Text[p.End:]), ".")
	start := len(p.File.Text) - len(rest)
	return Place{p.File, start, start + len(FirstWord(rest))}, dotted
}

// Called reports whether an opening bracket follows the word.
func (p Place) Called() bool {
	return strings.HasPrefix(strings.TrimLeft(p.File.Text[p.End:], " "), "(")
}

package glance

import "strings"

// Function is the text of a def, as its indentation shows it.
type Function struct {
	Name         string // empty at module level
	Before, Rest string // its text up to a place, and from there on
}

// Text gives the whole function.
func (f Function) Text() string { return f.Before + f.Rest }

// span bounds how much of a function, or of a module's own code, is read on either side of a place.
const span = 16 << 10

// Function gives the innermost function around the place, or the one that it names in a def.
func (p Place) Function() Function {
	text := p.File.Text[:min(len(p.File.Text), p.Start+span)]
	floor := max(0, p.Start-span)
	start := p.Start - len(p.Before())
	for limit := reach; ; start = floor + strings.LastIndexByte(text[floor:start-1], '\n') + 1 {
		if indent, code := indentation(text[start:]); code != "" && indent < limit {
			limit = indent
			if header, isDef := strings.CutPrefix(strings.TrimPrefix(code, "async "), "def "); isDef {
				return Function{FirstWord(Skip(header)), text[start:p.Start], text[p.Start:blockEnd(text, p.Start, indent)]}
			}
		}
		if start <= floor {
			return Function{"", text[floor:p.Start], text[p.Start:]}
		}
	}
}

// indentation splits the first line of text. The code is empty for a line that
// opens no statement: a blank one, a comment, the end of a long header, or the
// text of a string that is written at the margin.
func indentation(text string) (indent int, code string) {
	code = strings.TrimLeft(text, " \t")
	indent = len(text) - len(code)
	word := FirstWord(code)
	if opens := word == "def" || word == "async" || word == "class" || strings.HasPrefix(code, "@") || strings.HasPrefix(code, "if __name__"); !opens && (word == "" || indent == 0) {
		return indent, ""
	}
	return indent, code
}

// blockEnd finds the first line after from that is indented no deeper than a header.
func blockEnd(text string, from, header int) int {
	for {
		i := strings.IndexByte(text[from:], '\n')
		if i < 0 {
			return len(text)
		}
		from += i + 1
		if indent, code := indentation(text[from:]); code != "" && indent <= header {
			return from
		}
	}
}

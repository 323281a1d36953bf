package glance

import (
	"strings"
	"unicode/utf8"
)

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// FirstWord gives the identifier that text starts with.
func FirstWord(text string) string {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return text[:n]
}

// SplitWords lists the identifiers and numbers in text.
func SplitWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !isWordByte(byte(r)) })
}

// LastWord gives the identifier that text ends with.
func LastWord(text string) string {
	n := len(text)
	for n > 0 && isWordByte(text[n-1]) {
		n--
	}
	return text[n:]
}

// Literal gives the content, with its escapes as written, of the string that text starts with.
func Literal(text string) (content string, ok bool) {
	prefix := FirstWord(text)
	if text = text[len(prefix):]; len(prefix) > 2 || text == "" || text[0] != '"' && text[0] != '\'' {
		return "", false
	}
	return quoted(text), true
}

// quoted gives what follows the quote that text starts with, up to its match or the end of the line.
func quoted(text string) string {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0], '\n':
			return text[1:i]
		}
	}
	return text[1:]
}

// ContainsAny reports whether text holds any of the parts.
func ContainsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

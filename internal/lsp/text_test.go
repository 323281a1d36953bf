package lsp

import (
	"path/filepath"
	"testing"
)

func TestChangesCountUTF16Units(t *testing.T) {
	between := func(line, from, toLine, to int) *textRange {
		return &textRange{position{line, from}, position{toLine, to}}
	}
	for name, test := range map[string]struct {
		text string
		at   *textRange
		want string
	}{
		"whole text":        {"a", nil, "X"},
		"after an emoji":    {"é😀ab", between(0, 3, 0, 4), "é😀Xb"},
		"across CRLF":       {"a\r\nb\r\nc", between(0, 1, 2, 0), "aXc"},
		"after a lone CR":   {"a\rb", between(1, 0, 1, 1), "a\rX"},
		"beyond the line":   {"a\r\nb", between(0, 9, 0, 9), "aX\r\nb"},
		"beyond the text":   {"a\nb", between(7, 0, 8, 0), "a\nbX"},
		"backward":          {"abc", between(0, 2, 0, 1), "aXc"},
		"before everything": {"a", between(-1, -1, -1, -1), "Xa"},
	} {
		if got := (contentChange{test.at, "X"}).apply(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestURIs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b#?%é.py")
	if got, ok := pathOf(uriOf(path)); !ok || got != path {
		t.Errorf("%q came back as %q", path, got)
	}
	for _, uri := range []string{"", "untitled:Untitled-1", "git:/a.py", "file:a.py", "file:///%zz"} {
		if got, ok := pathOf(uri); ok {
			t.Errorf("%q names %q", uri, got)
		}
	}
}

func TestScannedTextStaysTextInMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"read by `a_b[0]`.":  "read by `a_b[0]`.",
		"![a](b) <i> x://y":  `\!\[a\](b) \<i\> x\://y`,
		"`a` ` [b](c)":       "`a` \\` \\[b\\](c)",
		"`a``[b](c)`":        "`a` `[b](c)`",
		"``[b](c)`":          "\\` `[b](c)`",
		"`a``` [b](c)":       "`a`\\`\\` \\[b\\](c)",
		"a\\`[b](c)`":        "a\\\\`[b](c)`",
		"`a\n\n# b` \u202ec": "`a<U+000A><U+000A># b` \\<U+202E\\>c",
	} {
		if got := markdownText(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

package finding

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

// Fingerprint names each finding's site as "HASH:N". The hash covers the file,
// the enclosing function and the words of the code, so it survives moved lines
// and reformatting; N numbers the copies. Rule and origin are left out, so that
// a baseline can see that a known site got worse.
//
// The findings must be sorted. portable turns a path into one that does not
// depend on the working folder; it may be nil.
func Fingerprint(findings []Finding, portable func(path string) string) {
	copies := map[string]int{}
	for i := range findings {
		f := &findings[i]
		path := f.Location.Path
		if portable != nil {
			path = portable(path)
		}
		code := words(f.Location.Text())
		if code == "" {
			code = f.Rule.ID
		}
		sum := sha256.Sum256([]byte(path + "\x00" + f.Function + "\x00" + code))
		site := fmt.Sprintf("%x", sum[:12])
		copies[site]++
		f.Fingerprint = fmt.Sprintf("%s:%d", site, copies[site])
	}
}

// words reduces code to what no formatter changes: its letters and digits
// outside comments, in lower case.
func words(code string) string {
	var out strings.Builder
	var quote rune
	var inComment, escaped bool
	for _, r := range code {
		switch {
		case inComment:
			inComment = r != '\n'
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_':
			out.WriteRune(unicode.ToLower(r))
		case escaped:
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && r == '#':
			inComment = out.Len() > 0 // a finding may be about a comment
		}
		escaped = r == '\\' && !escaped
	}
	return out.String()
}

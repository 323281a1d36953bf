package textfile

import "testing"

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"é\n":                          "é\n",
		"\xef\xbb\xbfa\r\nb\rc":        "a\nb\nc",
		"\xff\xfe\xe9\x00\r\x00\n\x00": "é\n",
		"\xfe\xff\x00\xe9":             "é",
		"# caf\xe9\n":                  "# caf\uFFFD\n",
		"\xef\xbb\xbf\xe9":             "\uFFFD",
	} {
		if got := string(Decode([]byte(saved))); got != want {
			t.Errorf("Decode(%q) = %q, want %q", saved, got, want)
		}
	}
}

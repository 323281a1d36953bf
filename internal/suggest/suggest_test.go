package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"exclude", "fail-on", "level", "levels", "trusted-origins"}
	for word, want := range map[string]string{
		"exlcude":        "exclude",
		"FAIL_ON":        "fail-on",
		"levl":           "level",
		"trusted":        "trusted-origins",
		"extend-exclude": "exclude",
		"colour":         "",
		"":               "",
	} {
		if got, ok := Nearest(word, known); ok != (want != "") || ok && got != want {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
	if got, ok := Nearest("x", nil); ok {
		t.Errorf("Nearest among no names = %q", got)
	}
}

func TestHint(t *testing.T) {
	known := []string{"note", "warning", "error"}
	for word, want := range map[string]string{
		"warn":     `did you mean "warning"?`,
		"critical": "use one of note, warning, error",
	} {
		if got := Hint(word, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}

package contract

import "testing"

func TestIsMarker(t *testing.T) {
	markers := []string{"<<exit>>", "\n###PS1JSON###\n", "RESULT_PICKLE:", "--- BEGIN OUTPUT ---", "__END_OF_RUN__", "<result>", "[DONE]", "FINAL ANSWER:", "===result==="}
	others := []string{"", "\n", "```", "error", "Result:", "PERMISSION_DENIED", "--verbose", "__init__", "<think>", "<|im_end|>", "--- FAIL:", "## Summary", "END"}
	for _, text := range markers {
		if !isMarker(text) {
			t.Errorf("%q is not taken for a marker", text)
		}
	}
	for _, text := range others {
		if isMarker(text) {
			t.Errorf("%q is taken for a marker", text)
		}
	}
}

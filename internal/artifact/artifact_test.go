package artifact

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/thawcheck/thawcheck/internal/finding"
)

const (
	weights = "\x02\x00\x00\x00\x00\x00\x00\x00{}"
	pickled = "\x80\x02ccollections\nOrderedDict\n)R."
)

// lay writes files into a fresh working folder. A content that starts with "-> " makes a link.
func lay(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		write(t, name, content)
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if target, isLink := strings.CutPrefix(content, "-> "); isLink {
		if err := os.Symlink(target, name); err != nil {
			t.Skipf("cannot make links here: %v", err)
		}
	} else if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// expect checks the four statuses, and that each finding starts as given, in order.
func expect(t *testing.T, opts Options, statuses string, findings ...string) *finding.Report {
	t.Helper()
	report, err := Check(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	var got, lines []string
	for _, answer := range report.Answers {
		got = append(got, string(answer.Status))
	}
	matches := len(report.Findings) == len(findings) && report.Fails() == strings.Contains(statuses, "fail")
	for i, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s: %s", f.Location.Path, f.Message))
		matches = matches && strings.HasPrefix(lines[i], findings[i])
	}
	if strings.Join(got, " ") != statuses || !matches {
		t.Errorf("got %s\n%s\nwant %s\n%s", got, strings.Join(lines, "\n"), statuses, strings.Join(findings, "\n"))
	}
	return report
}

func expectError(t *testing.T, opts Options, want string) {
	t.Helper()
	if _, err := Check(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestEachQuestionFailsAlone(t *testing.T) {
	lay(t, map[string]string{
		"a/w": pickled, "b/m.py": "pass", "c/config.json": `{"auto_map": {"AutoModel": "m.M"}}`,
		"d/w": weights, "d/.git/objects/x": "\x00\xff",
	})
	expect(t, Options{Path: "a"}, "fail pass pass not-checked", "a/w: The file is a pickle")
	expect(t, Options{Path: "b"}, "pass fail pass not-checked", "b/m.py: The file is Python source")
	expect(t, Options{Path: "c/config.json"}, "pass pass fail not-checked", "c/config.json: The file sets `auto_map.AutoModel`")
	report := expect(t, Options{Path: "d"}, "pass pass pass not-checked")
	if got := fmt.Sprint(report.Answers[0].Evidence); got != "[{w safetensors, 0 tensors false}]" {
		t.Errorf("evidence: %s", got)
	}
}

func TestRawTensorsPassOnlyWhenAModelNamesThem(t *testing.T) {
	naming := func(file string) string {
		return "\x08\x09\x3a\x11\x2a\x0f\x6a\x0d\x0a\x08location\x12\x01" + file
	}
	lay(t, map[string]string{"m/a.onnx": naming("x"), "m/b.onnx": naming("y"), "m/x": "\x00\x01", "m/y": pickled, "m/z": "\x00\x01"})
	expect(t, Options{Path: "m"}, "fail pass pass not-checked", "m/y: The file is a pickle", "m/z: The file is binary data")
}

func TestHubCache(t *testing.T) {
	const repo = "hub/models--org--name/"
	lay(t, map[string]string{
		repo + "blobs/1": weights, repo + "blobs/2": pickled, repo + "refs/main": "new\n",
		repo + "snapshots/new/sub/model.safetensors": "-> ../../../blobs/1",
		repo + "snapshots/old/model.bin":             "-> ../../blobs/2",
		repo + "snapshots/old/partial.bin":           "-> ../../blobs/3",
	})
	expect(t, Options{Path: repo}, "pass pass pass not-checked")
	expect(t, Options{Path: repo + "snapshots/new/sub"}, "pass pass pass not-checked")
	expect(t, Options{Path: repo + "snapshots/old/model.bin"}, "fail pass pass not-checked", repo+"snapshots/old/model.bin: The file is a pickle")
	expect(t, Options{Path: repo + "snapshots/old"}, "fail pass pass not-checked",
		repo+"snapshots/old/model.bin: The file is a pickle", repo+"snapshots/old/partial.bin: The file is a link to something that does not exist")
	write(t, repo+"refs/main", "gone")
	expectError(t, Options{Path: repo}, "name one of the folders in")
}

func TestLinksStayInsideTheArtifact(t *testing.T) {
	lay(t, map[string]string{
		"private.json": `{"_target_": "not.Quoted"}`, "m/w": weights, "m/.git/hidden/w": pickled,
		"m/a": "-> ../private.json", "m/b": "-> b", "m/c": "-> .git/hidden", "m/loop": "-> .", "m/same": "-> w",
	})
	expect(t, Options{Path: "m"}, "fail pass pass not-checked", "a: The file is a link to `", "b: The file is a link that cannot be followed", "c: The file is a link to `")
}

func TestMistakesAreErrors(t *testing.T) {
	lay(t, map[string]string{"m/w": weights, "empty/.git/HEAD": "", "junk": "junk"})
	expectError(t, Options{Path: "nowhere"}, "cannot read nowhere")
	expectError(t, Options{Path: "empty"}, "holds no file")
	expectError(t, Options{Path: "m", Key: "junk"}, "cannot use the key junk: it is not a PEM file")
	expectError(t, Options{Path: "m", Sums: "junk"}, "junk:1: expected a SHA-256 digest")
	expectError(t, Options{Path: "m", Policy: "junk"}, "junk:1:")
	expectError(t, Options{Path: "m", Signature: "junk"}, "--signature needs --key")
}

func TestHashingShowsProgressAndCanBeInterrupted(t *testing.T) {
	lay(t, map[string]string{"m/w": strings.Repeat("text\n", 1<<20), "sums": strings.Repeat("0", 64) + "  w\n"})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	last := ""
	_, err := Check(ctx, Options{Path: "m", Sums: "sums", Progress: func(stage string) {
		if last = stage; strings.HasPrefix(stage, "hashing w: 39%") {
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) || last != "hashing w: 39% of 5.0 MiB" {
		t.Errorf("got %v after %q", err, last)
	}
}

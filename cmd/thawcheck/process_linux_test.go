package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const unsafeLoad = "import pickle, requests\npickle.loads(requests.get(URL).content)\n"

// shell runs a script in a project that holds one error, and gives all that it printed.
func shell(t *testing.T, script string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // only a hang gets there
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir, cmd.WaitDelay = t.TempDir(), time.Second
	if err := os.WriteFile(filepath.Join(cmd.Dir, "app.py"), []byte(unsafeLoad), 0o644); err != nil {
		t.Fatal(err)
	}
	out, err := cmd.CombinedOutput()
	if err != nil || strings.Contains(string(out), "goroutine ") {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestTheProcessSurvivesItsSurroundings(t *testing.T) {
	const scan = `thawcheck scan --format concise`
	for _, c := range []struct {
		name, script string
		want         []string
	}{
		{
			"odd files",
			`ln -s . here; ln -s b.py a.py; ln -s a.py b.py; ln -s /dev/null out.py; mkfifo pipe.py model.pkl thawcheck.toml
			cp app.py "$(printf 'caf\351.py')"; ` + scan + `; echo exit $?`,
			[]string{"broken link", "out of the project", "not a regular file", "not UTF-8", "Found 1 error and 5 warnings", "exit 1"},
		},
		{
			"a config that names a FIFO",
			`mkfifo pipe; echo 'models = ["pipe"]' >thawcheck.toml; ` + scan + `; echo exit $?`,
			[]string{"thawcheck.toml:1", "not a regular file", "exit 2"},
		},
		{
			"a full disk under standard output",
			scan + ` >/dev/full; echo exit $?`,
			[]string{"no space left", "exit 2"},
		},
		{
			"a write that fails halfway",
			`echo old >out; (ulimit -f 1; thawcheck scan --format sarif -o out; echo exit $?); echo $(cat out; ls -A)`,
			[]string{"cannot write out", "exit 2", "old app.py out\n"},
		},
		{
			"a closed pipe",
			`mkfifo gone; { read line <gone; ` + scan + ` --sarif-output out; echo exit $? >&2; } | { exec <&-; echo >gone; }; echo $(ls)`,
			[]string{"exit 1\napp.py gone out\n"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := shell(t, c.script)
			for _, want := range c.want {
				if !strings.Contains(got, want) {
					t.Errorf("%q is not in:\n%s", want, got)
				}
			}
		})
	}
}

// The baseline is a FIFO, so the scan is known to be under way when the signal comes.
func TestCtrlC(t *testing.T) {
	dir := t.TempDir()
	baseline := filepath.Join(dir, "baseline")
	if err := syscall.Mkfifo(baseline, 0o600); err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	cmd := exec.CommandContext(t.Context(), "thawcheck", "scan", "--baseline", baseline, "--output", "out", "--report", "review.html")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &said, &said
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(baseline, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
	if left, _ := os.ReadDir(dir); cmd.ProcessState.ExitCode() != exitInterrupted || said.String() != "thawcheck: interrupted\n" || len(left) != 1 {
		t.Errorf("%v, %q, files %v", cmd.ProcessState, said.String(), left)
	}
}

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) {
	return 0, &os.PathError{Op: "write", Path: "stdout", Err: w.err}
}

func runWith(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) (code int, stderr string) {
	var messages strings.Builder
	code = run(ctx, &env{args: args, stdin: stdin, stdout: stdout, stderr: &messages, getenv: func(string) string { return "" }})
	return code, messages.String()
}

func TestBrokenStdout(t *testing.T) {
	t.Chdir(t.TempDir())
	scan := func(err error) (int, string) {
		failing := strings.NewReader("# thawcheck: ignore\n")
		return runWith(t.Context(), failing, failingWriter{err}, "scan", "-", "--fail-on", "warning", "--sarif-output", "out.sarif")
	}
	if code, stderr := scan(syscall.EPIPE); code != exitFindings || stderr != "" {
		t.Errorf("closed pipe: exit %d, %q", code, stderr)
	}
	if _, err := os.Stat("out.sarif"); err != nil {
		t.Errorf("closed pipe: %v", err)
	}
	if code, stderr := scan(syscall.ENOSPC); code != exitFailure || !strings.Contains(stderr, syscall.ENOSPC.Error()) {
		t.Errorf("full disk: exit %d, %q", code, stderr)
	}
}

func TestInterruptWhileWaitingForStdin(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	stdin, typing := io.Pipe()
	defer typing.Close()
	go func() {
		_, _ = io.WriteString(typing, "import")
		cancel()
	}()
	code, stderr := runWith(ctx, stdin, io.Discard, "scan", "-", "--output", "out.txt")
	if left, _ := os.ReadDir("."); code != exitInterrupted || stderr != "thawcheck: interrupted\n" || len(left) > 0 {
		t.Errorf("exit %d, %q, files %v", code, stderr, left)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := t.TempDir()
	out := &output{name: filepath.Join(dir, "out")}
	write := func(text string, err error) error {
		return out.write(func(w io.Writer) error {
			_, _ = io.WriteString(w, text)
			return err
		})
	}
	if err := errors.Join(write("a longer text", nil), write("old", nil)); err != nil {
		t.Fatal(err)
	}
	err := write("half", io.ErrShortWrite)
	data, _ := os.ReadFile(out.name)
	if files, _ := os.ReadDir(dir); !errors.Is(err, io.ErrShortWrite) || string(data) != "old" || len(files) != 1 {
		t.Errorf("%v; the file holds %q; the folder %v", err, data, files)
	}
}

func TestProgress(t *testing.T) {
	var quick strings.Builder
	startProgress(&quick, time.Hour).stop()
	if quick.Len() > 0 {
		t.Errorf("a quick scan drew %q", quick.String())
	}

	screen, terminal := io.Pipe()
	meter := startProgress(terminal, 0)
	meter.setStage("tracing")
	for frame := make([]byte, 100); !strings.Contains(string(frame), "tracing ("); {
		_, _ = screen.Read(frame)
	}
	go func() {
		meter.stop()
		terminal.Close()
	}()
	if rest, _ := io.ReadAll(screen); !strings.HasSuffix(string(rest), clearLine) {
		t.Errorf("the line was left as %q", rest)
	}
}

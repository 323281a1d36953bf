package robustness

import (
	"context"
	"os"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/scan"
)

// tester is what testing.TB and rapid.T have in common.
type tester interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Fatalf(format string, args ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// write saves a project in a new folder.
func write(t tester, files []txtar.File) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "thawcheck") // rapid.T has no TempDir
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	project, err := txtar.FS(&txtar.Archive{Files: files})
	must(t, err)
	must(t, os.CopyFS(dir, project))
	return dir
}

// audit scans a folder for everything, and fails if any analysis broke down.
func audit(t tester, dir string) *finding.Report {
	t.Helper()
	report, err := scan.Run(t.Context(), scan.Options{Dir: dir, Level: finding.Note, Everything: true})
	must(t, err)
	for _, gap := range report.Gaps {
		if strings.Contains(gap.Reason, "failed") {
			t.Fatalf("%s: %s", gap.Location, gap.Reason)
		}
	}
	return report
}

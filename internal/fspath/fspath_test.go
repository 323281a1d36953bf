package fspath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestHoldsAndRelative(t *testing.T) {
	for _, test := range []struct {
		dir, path, relative string
		holds               bool
	}{
		{"/app", "/app", ".", true},
		{"/app", "/app/a/b.py", "a/b.py", true},
		{"/", "/app", "app", true},
		{"/app", "/apple", "../apple", false},
		{"/app/a", "/app", "..", false},
	} {
		dir, path := filepath.FromSlash(test.dir), filepath.FromSlash(test.path)
		if holds, relative := Holds(dir, path), Relative(dir, path); holds != test.holds || relative != test.relative {
			t.Errorf("%s from %s: held %v as %q, want %v as %q", path, dir, holds, relative, test.holds, test.relative)
		}
	}
}

func TestResolveNamesAFileThatIsNotThereYet(t *testing.T) {
	target, link := Resolve(t.TempDir()), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	if got, want := Resolve(filepath.Join(link, "new", "a.py")), filepath.Join(target, "new", "a.py"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

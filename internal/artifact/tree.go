package artifact

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/thawcheck/thawcheck/internal/artifact/format"
	"github.com/thawcheck/thawcheck/internal/fspath"
)

// file is one entry of an artifact.
type file struct {
	name    string // with forward slashes, relative to the tree's folder
	size    int64
	problem string // why it is not read, as a sentence
	alias   string // the folder of the artifact that it links to
}

// tree is the files that a loader would see.
type tree struct {
	dir    string // absolute, with links resolved
	single bool   // one file of dir was named
	files  []file // in lexical order
}

func (t *tree) abs(name string) string { return filepath.Join(t.dir, filepath.FromSlash(name)) }

// nameOf gives the name in the tree of a path on disk, or "".
func (t *tree) nameOf(path string) string {
	dir, err := realPath(filepath.Dir(path))
	if err != nil || !fspath.Holds(t.dir, dir) {
		return ""
	}
	name, _ := filepath.Rel(t.dir, filepath.Join(dir, filepath.Base(path)))
	return filepath.ToSlash(name)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func listTree(ctx context.Context, path string) (*tree, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, fspath.Cause(err))
	case info.Mode().IsRegular():
		dir, err := realPath(filepath.Dir(path))
		return &tree{dir: dir, single: true, files: []file{{name: filepath.Base(path), size: info.Size()}}}, err
	case !info.IsDir():
		return nil, fmt.Errorf("%s is neither a file nor a folder", path)
	}
	t := new(tree)
	if t.dir, err = snapshotOf(path); err != nil {
		return nil, err
	}
	if err := t.walk(ctx); err != nil {
		return nil, err
	}
	if len(t.files) == 0 {
		return nil, fmt.Errorf("%s holds no file to check", path)
	}
	return t, nil
}

func (t *tree) walk(ctx context.Context) error {
	reach := reachOf(t.dir)
	return filepath.WalkDir(t.dir, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(t.dir, path)
		f := file{name: filepath.ToSlash(name)}
		switch {
		case err != nil && name == ".":
			return fmt.Errorf("cannot read %s: %w", path, fspath.Cause(err))
		case err != nil:
			f.problem = fmt.Sprintf("The folder cannot be read: %v.", fspath.Cause(err))
		case entry.IsDir() && name == ".git":
			return fs.SkipDir
		case entry.IsDir():
			return ctx.Err()
		default:
			t.follow(&f, reach)
		}
		t.files = append(t.files, f)
		return ctx.Err()
	})
}

// follow finds what f stands for. A link is followed only inside reach, since
// a downloaded folder must not make the check read, and quote, other files.
func (t *tree) follow(f *file, reach string) {
	target, err := filepath.EvalSymlinks(t.abs(f.name))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.problem = "The file is a link to something that does not exist: its download may be incomplete."
	case errors.Is(err, fs.ErrPermission):
		f.problem = fmt.Sprintf("The file cannot be read: %v.", fspath.Cause(err))
	case err != nil:
		f.problem = "The file is a link that cannot be followed, as in a loop."
	case info.IsDir() && fspath.Holds(t.dir, target) && !fspath.Holds(t.abs(".git"), target):
		f.alias, _ = filepath.Rel(t.dir, target)
	case info.IsDir() || !fspath.Holds(reach, target):
		f.problem = fmt.Sprintf("The file is a link to %s, which is no part of the artifact and was not checked.", format.Quote(target))
	case !info.Mode().IsRegular():
		f.problem = "The file is a device, a pipe or a socket, so its content cannot be checked."
	default:
		f.size = info.Size()
	}
}

// A hub cache keeps each revision as CACHE/REPO/snapshots/COMMIT, a folder of
// links to the blobs that revisions share.

func isHubRepo(dir string) bool {
	return fspath.IsDir(filepath.Join(dir, "snapshots")) && fspath.IsDir(filepath.Join(dir, "blobs"))
}

func isHubName(dir string) bool {
	kind, _, named := strings.Cut(filepath.Base(dir), "--")
	return named && (kind == "models" || kind == "datasets" || kind == "spaces")
}

// reachOf is the folder inside which links are followed.
func reachOf(dir string) string {
	for inner := dir; inner != filepath.Dir(inner); inner = filepath.Dir(inner) {
		if repo := filepath.Dir(inner); filepath.Base(inner) == "snapshots" && isHubRepo(repo) {
			if isHubName(repo) {
				return filepath.Dir(repo) // blobs may be shared between repositories
			}
			return repo
		}
	}
	return dir
}

// snapshotOf resolves a folder and, if it is a repository of a hub cache, gives
// the revision that would be loaded from it.
func snapshotOf(path string) (string, error) {
	dir, err := realPath(path)
	if err != nil || !isHubName(dir) || !isHubRepo(dir) {
		return dir, err
	}
	snapshots := filepath.Join(dir, "snapshots")
	entries, _ := os.ReadDir(snapshots)
	var main []byte
	ref := filepath.Join(dir, "refs", "main")
	if info, err := os.Stat(ref); err == nil && info.Mode().IsRegular() && info.Size() < 100 {
		main, _ = os.ReadFile(ref)
	}
	for _, entry := range entries {
		if entry.IsDir() && (len(entries) == 1 || entry.Name() == strings.TrimSpace(string(main))) {
			return filepath.Join(snapshots, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("%s has no revision `main`: name one of the folders in %s", path, filepath.Join(path, "snapshots"))
}

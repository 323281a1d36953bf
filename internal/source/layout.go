package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/git"
)

// Layout says where a scan stands. Its folders have symbolic links resolved.
type Layout struct {
	Root       string // the absolute folder that paths are relative to
	Dir        string // the project's absolute folder
	Repository bool   // Dir is the top of a git work tree
}

// FindLayout finds the project that holds paths, which are relative to dir.
// They need not exist: Load checks that, since it knows the overlays.
func FindLayout(dir string, paths []string) (Layout, error) {
	s, err := findScope(dir, paths)
	return s.Layout, err
}

// Abs returns the absolute form of a path of the project.
func (l Layout) Abs(path string) string { return filepath.Join(l.Root, filepath.FromSlash(path)) }

// Rel returns the project's path for an absolute one, which may lead through symbolic links.
func (l Layout) Rel(abs string) string { return relative(l.Root, resolve(abs)) }

// InProject turns a path from Root into one from Dir.
func (l Layout) InProject(path string) string {
	if l.Root == l.Dir {
		return path
	}
	return relative(l.Dir, l.Abs(path))
}

// FromProject turns a path from Dir into one from Root.
func (l Layout) FromProject(path string) string {
	if l.Root == l.Dir {
		return path
	}
	return relative(l.Root, filepath.Join(l.Dir, filepath.FromSlash(path)))
}

// scope is what a scan was pointed at. All its paths are absolute and resolved.
type scope struct {
	Layout
	work     string
	named    []string
	projects []string // one for each named path; several only if those share no project
}

func findScope(dir string, paths []string) (scope, error) {
	work, err := filepath.Abs(dir)
	if err != nil {
		return scope{}, fmt.Errorf("cannot find the working folder: %w", err)
	}
	s := scope{work: resolve(work)}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		named := resolve(absolute(s.work, path))
		project := projectOf(named)
		s.named = append(s.named, named)
		s.projects = append(s.projects, project)
		if !isDir(project) {
			project = filepath.Dir(project)
		}
		if s.Dir == "" {
			s.Dir = project
		}
		for !holds(s.Dir, project) {
			if s.Dir == filepath.Dir(s.Dir) {
				return scope{}, fmt.Errorf("%s and %s are on different volumes; scan them one at a time", paths[0], path)
			}
			s.Dir = filepath.Dir(s.Dir)
		}
	}
	s.Root = s.work
	if s.Repository = exists(filepath.Join(s.Dir, ".git")); s.Repository || filepath.VolumeName(s.Dir) != filepath.VolumeName(s.work) {
		s.Root = s.Dir
	}
	return s, nil
}

// projectOf returns the repository that holds path, or the nearest folder with a project file, or path itself.
func projectOf(path string) string {
	if repo, err := git.Open(context.Background(), path); err == nil {
		return repo.Root
	}
	for dir := path; ; dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "pyproject.toml")) || exists(filepath.Join(dir, "thawcheck.toml")) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return path
		}
	}
}

// check fails unless each named path is on disk or an overlay.
func (s scope) check(paths []string, overlays map[string]string) error {
	for i, named := range s.named {
		if _, ok := overlays[named]; ok {
			continue
		}
		info, err := os.Stat(named)
		if err == nil && info.IsDir() {
			var dir *os.File
			if dir, err = os.Open(named); err == nil {
				err = dir.Close()
			}
		}
		if err != nil {
			if i < len(paths) {
				named = paths[i]
			}
			return fmt.Errorf("cannot scan %s: %w", named, cause(err))
		}
	}
	return nil
}

// cause strips the absolute path from a file system error.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// resolve follows the symbolic links in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// relative returns path from dir, with forward slashes.
func relative(dir, path string) string {
	if len(path) > len(dir) && path[len(dir)] == filepath.Separator && strings.HasPrefix(path, dir) {
		return filepath.ToSlash(path[len(dir)+1:])
	}
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// holds reports whether path is dir or lies below it.
func holds(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

func anyHolds(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return holds(dir, path) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

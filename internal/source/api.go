// Package source finds a project's files, decodes them, indexes their words
// and maps offsets in their text back to positions in the files as saved.
package source

import (
	"context"
	"errors"

	"github.com/thawcheck/thawcheck/internal/finding"
)

// Kind is what a file is read as.
type Kind uint8

// The kinds. Other is a file that is listed but not read.
const (
	Other Kind = iota
	Python
	Notebook
	Shell
	Dockerfile
	Workflow
	Template
	Manifest
)

// IsPython reports whether the text of such a file is Python code.
func (k Kind) IsPython() bool { return k == Python || k == Notebook }

// File is one decoded file. It never changes.
type File struct {
	Path string // with forward slashes, relative to Project.Root
	Kind Kind
	Text string // UTF-8 with LF line ends; for a notebook, its code cells
}

// Occurrences returns the offsets at which word stands as a whole word.
func (f *File) Occurrences(word string) []int { return nil }

// Mentions reports whether the file holds word as a whole word.
func (f *File) Mentions(word string) bool { return true }

// Locate maps a range of Text to the file as it is saved.
func (f *File) Locate(start, end int) finding.Location { return finding.Location{Path: f.Path} }

// Layout says where a scan stands.
type Layout struct {
	Root       string // the absolute folder that paths are relative to
	Dir        string // the project's absolute folder
	Repository bool   // Dir is the top of a git work tree
}

// FindLayout finds the project that holds paths, which are relative to dir.
func FindLayout(dir string, paths []string) (Layout, error) { return Layout{}, errors.ErrUnsupported }

// Project is every file that a scan may consult.
type Project struct {
	Layout
	Files    []*File  // sorted by path
	Others   []string // paths of the files that were not read, sorted
	Gaps     []finding.Gap
	Coverage finding.Coverage
}

// Load finds and reads the project that holds opts.Paths.
func Load(ctx context.Context, opts Options) (*Project, error) { return nil, errors.ErrUnsupported }

// InMemory makes a project of the given contents by relative path, all reported.
func InMemory(contents map[string]string) *Project { return nil }

// File returns the file at path, or nil.
func (p *Project) File(path string) *File { return nil }

// Mentioning returns the Python files and notebooks that hold word, by path.
func (p *Project) Mentioning(word string) []*File { return nil }

// Names reports whether any Python file or notebook may hold word.
func (p *Project) Names(word string) bool { return true }

// Reported reports whether findings in f were asked for.
func (p *Project) Reported(f *File) bool { return true }

// ReportedPath is Reported for any path, such as one of Others.
func (p *Project) ReportedPath(path string) bool { return true }

// Example reports whether f lies in a folder of examples or demos.
func (p *Project) Example(f *File) bool { return false }

// Abs returns the absolute form of a path of the project.
func (p *Project) Abs(path string) string { return path }

// SkippedMentions reports whether the file that a whole-file gap stands for
// may hold any of words. It is true when the file cannot be read.
func (p *Project) SkippedMentions(path string, words []string) bool { return true }

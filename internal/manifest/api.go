// Package manifest reads what a project says about its dependencies.
package manifest

import (
	"errors"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/source"
)

// Version is a PEP 440 version.
type Version struct{ text string }

// ParseVersion reads a version in any spelling that PEP 440 allows.
func ParseVersion(text string) (Version, error) { return Version{}, errors.ErrUnsupported }

// Compare orders versions.
func (v Version) Compare(other Version) int { return 0 }

func (v Version) String() string { return v.text }

// Specifier is a set of version clauses, such as ">=1.0,<1.2.5".
type Specifier struct{}

// ParseSpecifier reads comma-separated PEP 440 clauses.
func ParseSpecifier(text string) (Specifier, error) { return Specifier{}, errors.ErrUnsupported }

// Allows reports whether v meets every clause.
func (s Specifier) Allows(v Version) bool { return false }

// Normalize returns the canonical form of a package's name.
func Normalize(name string) string { return name }

// Requirement is one mention of a package in a manifest or lock file.
type Requirement struct {
	Name      string // normalized
	Specifier Specifier
	Lowest    Version // the lowest version allowed, when Bounded
	Bounded   bool
	Exact     bool // only Lowest is allowed
	Locked    bool // from a lock file
	Location  finding.Location
}

// Index answers questions about a project's manifests, parsing each on demand.
type Index struct{}

// Read indexes the project's manifests.
func Read(project *source.Project) *Index { return &Index{} }

// Home returns the folder of the manifest nearest to path: "." for the root, and when there is none.
func (x *Index) Home(path string) string { return "." }

// Lowest returns the version of pkg that is locked for the file at path, or
// else the lowest that its nearest manifest allows.
func (x *Index) Lowest(path, pkg string) (Version, bool) { return Version{}, false }

// Requirements returns every mention of the named packages, or of all packages
// when none is named, in order of location.
func (x *Index) Requirements(names ...string) []Requirement { return nil }

// Gaps lists the manifests that earlier questions found malformed.
func (x *Index) Gaps() []finding.Gap { return nil }

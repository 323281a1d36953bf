package lsp

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/thawcheck/thawcheck/internal/fspath"
)

// document is one version of a file that is open in the editor. It never changes.
type document struct {
	uri      string
	path     string // with links resolved
	language string
	version  int
	text     string
}

func (d *document) isPython() bool { return d.language == "python" }

// knownVersion is nil for a file that is not open.
func (d *document) knownVersion() *int {
	if d == nil {
		return nil
	}
	return &d.version
}

// target is what one scan reports on: a workspace folder, or a Python file
// that is open outside all of them.
type target struct {
	path    string // with links resolved
	spelled string // as the editor names it
	isFile  bool
}

// workspace is what the editor has open.
type workspace struct {
	folders   []target
	documents map[string]*document // by URI
}

func (w *workspace) addFolder(uri string) {
	if path, ok := pathOf(uri); ok {
		w.removeFolder(uri)
		w.folders = append(w.folders, target{path: fspath.Resolve(path), spelled: path})
	}
}

func (w *workspace) removeFolder(uri string) {
	path, _ := pathOf(uri)
	w.folders = slices.DeleteFunc(w.folders, func(folder target) bool { return folder.spelled == path })
}

// snapshot is the workspace at one moment, arranged for scanning.
type snapshot struct {
	targets   []target             // innermost first
	documents map[string]*document // by path
}

func (w *workspace) snapshot() *snapshot {
	s := &snapshot{targets: slices.Clone(w.folders), documents: map[string]*document{}}
	for _, uri := range slices.Sorted(maps.Keys(w.documents)) {
		doc := w.documents[uri]
		s.documents[doc.path] = doc
		if _, owned := s.owner(doc.path); !owned && doc.isPython() {
			s.targets = append(s.targets, target{path: doc.path, spelled: doc.path, isFile: true})
		}
	}
	slices.SortStableFunc(s.targets, func(a, b target) int { return cmp.Compare(len(b.path), len(a.path)) })
	return s
}

// owner returns the target whose scan speaks for a file. Where folders nest,
// that is the innermost, so that no finding shows twice.
func (s *snapshot) owner(path string) (target, bool) {
	for _, t := range s.targets {
		if fspath.Holds(t.path, path) {
			return t, true
		}
	}
	return target{}, false
}

// uri names a file as the editor does, which may be through a link.
func (s *snapshot) uri(path string) string {
	if doc := s.documents[path]; doc != nil {
		return doc.uri
	}
	return uriOf(s.spelled(path))
}

func (s *snapshot) spelled(path string) string {
	if t, ok := s.owner(path); ok {
		return filepath.Join(t.spelled, fspath.Relative(t.path, path))
	}
	return path
}

// overlays returns the text of the documents in a folder.
func (s *snapshot) overlays(folder string) map[string]string {
	overlays := map[string]string{}
	for path, doc := range s.documents {
		if fspath.Holds(folder, path) {
			overlays[path] = doc.text
		}
	}
	return overlays
}

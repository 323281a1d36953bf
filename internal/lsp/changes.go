package lsp

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/thawcheck/thawcheck/internal/fspath"
)

// schedule is what the scanner has yet to catch up with.
type schedule struct {
	revision  int       // counts every change
	scanned   int       // the revision that the diagnostics stand for
	diskMoves int       // counts the changes on disk
	notBefore time.Time // the end of the pause that the next scan waits for
	cancel    context.CancelFunc
}

func (s *schedule) abandonScan() {
	if s.cancel != nil {
		s.cancel()
	}
}

func (s *server) didOpen(params documentParams) {
	opened := params.TextDocument
	path, ok := pathOf(opened.URI)
	if !ok {
		return // an untitled or virtual document belongs to no project
	}
	s.edit(func(w *workspace) {
		w.documents[opened.URI] = &document{
			uri:      opened.URI,
			path:     fspath.Resolve(path),
			language: opened.LanguageID,
			version:  opened.Version,
			text:     opened.Text,
		}
	})
	s.diskChanged()
}

func (s *server) didChange(params documentParams) {
	s.edit(func(w *workspace) {
		old := w.documents[params.TextDocument.URI]
		if old == nil {
			return
		}
		doc := *old
		doc.version = params.TextDocument.Version
		for _, change := range params.ContentChanges {
			doc.text = change.apply(doc.text)
		}
		w.documents[doc.uri] = &doc
	})
}

func (s *server) didClose(params documentParams) {
	s.edit(func(w *workspace) { delete(w.documents, params.TextDocument.URI) })
	s.diskChanged()
}

func (s *server) didChangeFolders(params workspaceFoldersParams) {
	s.edit(func(w *workspace) {
		for _, folder := range params.Event.Removed {
			w.removeFolder(folder.URI)
		}
		for _, folder := range params.Event.Added {
			w.addFolder(folder.URI)
		}
	})
}

// toolNoise matches what git and Python write all the time, and no scan reads.
var toolNoise = regexp.MustCompile(`/__pycache__(/|$)|/\.git/(objects/|logs/|FETCH_HEAD$|.*\.lock$)`)

func (s *server) didChangeWatchedFiles(params watchedFilesParams) {
	matters := func(file resource) bool {
		path, ok := pathOf(file.URI)
		return ok && !toolNoise.MatchString(filepath.ToSlash(path))
	}
	if slices.ContainsFunc(params.Changes, matters) {
		s.diskChanged()
	}
}

// edit changes the workspace, drops the scan in progress and waits for a pause.
func (s *server) edit(change func(*workspace)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.workspace)
	s.schedule.abandonScan()
	s.schedule.notBefore = time.Now().Add(s.debounce)
	s.requestScan()
}

// diskChanged queues a scan that looks at the disk again. It neither stops the
// one in progress nor puts off one that is due, or a busy log file could keep
// every scan from finishing.
func (s *server) diskChanged() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.wake) == 0 && time.Now().After(s.schedule.notBefore) {
		s.schedule.notBefore = time.Now().Add(s.debounce)
	}
	s.schedule.diskMoves++
	s.requestScan()
}

// requestScan needs s.mu.
func (s *server) requestScan() {
	s.schedule.revision++
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

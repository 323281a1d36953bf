// Package report writes the security review of a scan, as HTML or Markdown.
package report

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
)

// Writer writes one form of the review.
type Writer func(io.Writer, *finding.Report) error

// ForFile picks the form that a file's extension asks for.
func ForFile(path string) (Writer, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm":
		return HTML, nil
	case ".md", ".markdown":
		return Markdown, nil
	}
	return nil, fmt.Errorf("cannot tell the report's format from %q: end the name in .html or .md", path)
}

// HTML writes the review as one page that loads nothing.
func HTML(io.Writer, *finding.Report) error { return errors.ErrUnsupported }

// Markdown writes the review as GitHub Flavored Markdown.
func Markdown(io.Writer, *finding.Report) error { return errors.ErrUnsupported }

// Summary writes the findings and their paths for a GitHub step summary.
func Summary(io.Writer, *finding.Report) error { return errors.ErrUnsupported }

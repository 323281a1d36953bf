// Package scan turns options into a settled report. It is the one entry for
// the command line and the language server, so the two always agree.
package scan

import (
	"context"
	"errors"

	"github.com/thawcheck/thawcheck/internal/finding"
)

// Cache keeps work between scans of one project. The zero Cache is ready to use.
type Cache struct{}

// Run scans. An error means that the scan could not be done; trouble with
// single files is in the report's gaps.
func Run(_ context.Context, _ Options) (*finding.Report, error) {
	return nil, errors.New("the scan has no analyzers")
}

// Package program answers questions that span files.
package program

import (
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/manifest"
	"github.com/thawcheck/thawcheck/internal/model"
	"github.com/thawcheck/thawcheck/internal/source"
)

// Cache keeps lowered files between scans of one project.
type Cache struct {
	lowered map[*source.File]*ir.File
}

// Program is one version of a project.
type Program struct{ cache *Cache }

// New prepares to answer questions about project. The cache may be nil.
func New(project *source.Project, versions *manifest.Index, models *model.Set, cache *Cache) *Program {
	return &Program{&Cache{map[*source.File]*ir.File{}}}
}

// Lowered gives a Python file's lowered form.
func (p *Program) Lowered(file *source.File) *ir.File {
	if p.cache.lowered[file] == nil {
		p.cache.lowered[file] = ir.NewFile(file.Text)
	}
	return p.cache.lowered[file]
}

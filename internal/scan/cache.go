package scan

import (
	"context"
	"os"
	"slices"

	"github.com/thawcheck/thawcheck/internal/model"
	"github.com/thawcheck/thawcheck/internal/program"
	"github.com/thawcheck/thawcheck/internal/source"
)

// Cache keeps work between scans of one project. The zero Cache is ready to
// use. It serves one scan at a time.
type Cache struct {
	project *source.Project
	program program.Cache

	models     *model.Set
	modelTexts []string // what the user's model files held when models was loaded
}

func (c *Cache) loadProject(ctx context.Context, opts source.Options) (*source.Project, error) {
	opts.Previous = c.project
	opts.DiskUnchanged = opts.DiskUnchanged && c.project != nil
	project, err := source.Load(ctx, opts)
	if err == nil {
		c.project = project
	}
	return project, err
}

func (c *Cache) loadModels(files []string) (*model.Set, error) {
	texts := make([]string, len(files))
	for i, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			c.models = nil // model.Load explains
		}
		texts[i] = string(data)
	}
	if c.models != nil && slices.Equal(texts, c.modelTexts) {
		return c.models, nil
	}
	models, err := model.Load(files...)
	if err == nil {
		c.models, c.modelTexts = models, texts
	}
	return models, err
}

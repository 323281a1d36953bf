package flow

import (
	"slices"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/model"
	"github.com/thawcheck/thawcheck/internal/program"
)

// Verified reports whether the file that a call downloads is then checked against a signature or a pinned digest.
func (t *Tracer) Verified(download *program.Call) bool {
	paths := []*ir.Value{download.Site}
	for _, source := range program.SourcesOf(download.Facts, model.OnCall) {
		if into := download.Arg(source.Into.Position, source.Into.Keyword); source.Into.Role != 0 && into != nil && into.Op == ir.OpName && into.X != nil {
			paths = append(paths, into.X)
		}
	}
	return slices.ContainsFunc(paths, func(path *ir.Value) bool {
		return slices.ContainsFunc(t.checksOn(path, program.AnyItem, 0), func(c check) bool { return c.kind == finding.Signature })
	})
}

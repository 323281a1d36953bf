package finding

import (
	"cmp"
	"slices"
)

// Sort puts findings in the order of every output: by place, then worst first.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			a.Location.Compare(b.Location),
			cmp.Compare(b.Level, a.Level),
			cmp.Compare(a.Origin.Rank(), b.Origin.Rank()),
			cmp.Compare(a.Rule.ID, b.Rule.ID),
			cmp.Compare(a.Message, b.Message),
		)
	})
}

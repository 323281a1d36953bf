package flow

import (
	"slices"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/program"
)

var whyNoGuard = map[finding.GuardKind]string{
	finding.Checksum:     "The checksum on the way is no guard: whoever sends the data computes it.",
	finding.SizeLimit:    "The size limit is no guard: a harmful payload fits in a few dozen bytes.",
	finding.LateCheck:    "The signature check is no guard: it does not reject the data before the load.",
	finding.Scanner:      "The pickle scanner is no guard: it knows only some of the harmful callables.",
	finding.DenyList:     "The deny-list is no guard: there are more ways to run code than it can list.",
	finding.ArtifactFlag: "The flag that allows it is no guard: it is read from the data's own side.",
}

// guardAt gives the one effective guard for a place, so that equal states compare equal.
func (t *Tracer) guardAt(at *ir.Value, kind finding.GuardKind, reason string) *finding.Guard {
	if t.guards[at] == nil {
		t.guards[at] = &finding.Guard{Kind: kind, Effective: true, Location: t.prog.Locate(at), Reason: reason}
	}
	return t.guards[at]
}

func (t *Tracer) nonGuard(at *ir.Value, kind finding.GuardKind) finding.Guard {
	return finding.Guard{Kind: kind, Location: t.prog.Locate(at), Reason: whyNoGuard[kind]}
}

// guarded gives n with the guard that covers its value, and remarks on the checks that do not.
func (s *search) guarded(n *node) *node {
	v := n.value
	if n.guard != nil || n.want == identity || !slices.Contains([]ir.Op{ir.OpName, ir.OpAttr, ir.OpIndex, ir.OpCall}, v.Op) {
		return n
	}
	guard := s.allowList(v, n.anchor.Region, n.frame)
	if guard == nil && v.Region != n.anchor.Region {
		guard = s.allowList(v, v.Region, n.frame)
	}
	if guard == nil && v.Op == ir.OpName && v.X != nil && !isSelf(v) && n.picks == 0 {
		guard = s.signature(n)
	}
	if guard != nil {
		n = n.again()
		n.guard = guard
	}
	return n
}

func (s *search) signature(n *node) *finding.Guard {
	part := program.AnyItem
	if n.path.inside() {
		part = n.path.step
	}
	for _, c := range s.checksOn(n.value.X, part, 0) {
		switch {
		case c.at.Scope != n.anchor.Scope:
		case c.kind != finding.Signature:
			if c.at != n.anchor && ir.MayPrecede(c.at, n.anchor) {
				n.remarks = append(n.remarks, s.nonGuard(c.at, c.kind))
			}
		case s.passedBefore(c, n.anchor):
			return s.guardAt(c.at, finding.Signature, "A signature or pinned digest of the same bytes is verified first.")
		case ir.MayPrecede(c.at, n.anchor) || ir.MayPrecede(n.anchor, c.at):
			n.remarks = append(n.remarks, s.nonGuard(c.at, finding.LateCheck))
		}
	}
	return nil
}

// passedBefore reports whether control reaches use only when the check has passed.
func (t *Tracer) passedBefore(c check, use *ir.Value) bool {
	if c.raises {
		return c.at != use && ir.Dominates(c.at, use) && !swallowed(c.at, use) || use.Op == ir.OpReturn && use.X == c.at
	}
	return c.knownIn(t.factsOf(use.Region))
}

// swallowed reports whether a handler lets control go on to use after raiser fails. The use may be nil.
func swallowed(raiser, use *ir.Value) bool {
	for try := raiser.Region.Try; try != nil; try = try.Parent {
		if use != nil && try.Start <= use.Start && use.End <= try.End {
			return false
		}
		if slices.ContainsFunc(try.Handlers, func(h *ir.Handler) bool { return h.Continues || use != nil && h.Start <= use.Start && use.End <= h.End }) {
			return true
		}
	}
	return false
}

// allowList finds a test, known to hold in region, that v is one of a fixed set of values.
func (s *search) allowList(v *ir.Value, region *ir.Region, frame *program.Call) *finding.Guard {
	for _, fact := range s.factsOf(region) {
		test := fact.Test
		if matches, ok := fact.Matches(); ok && matches && sameExpression(test.X, v) && s.isFixed(test, frame) {
			return s.guardAt(test, finding.AllowList, "It is checked against a fixed set of values first.")
		}
	}
	return nil
}

// sameExpression reports whether tested has the same value as v, a read or a definition.
func sameExpression(tested, v *ir.Value) bool {
	switch {
	case tested.Op == ir.OpName:
		return tested.X != nil && (tested.X == v || v.Op == ir.OpName && tested.X == v.X)
	case tested.Op != v.Op || tested.X == nil || v.X == nil:
		return false
	}
	return tested.Text() == v.Text() && (tested.X.Op == ir.OpGlobal || sameExpression(tested.X, v.X))
}

func (s *search) isFixed(test *ir.Value, frame *program.Call) bool {
	fixed, ok := s.fixed[test]
	if !ok {
		s.fixed[test] = false // the set's own trace may meet the test again
		fixed = s.isFixedSet(test, frame)
		s.fixed[test] = fixed
	}
	return fixed
}

func (s *search) isFixedSet(test *ir.Value, frame *program.Call) bool {
	if test.Name != "in" && test.Name != "not in" {
		folded := s.prog.Fold(test.Y)
		return folded != nil && folded.Const != ir.None
	}
	isText := func(t *program.Thing) bool { return t.Const == ir.String || t.Name == "builtins.str" }
	if s.nesting >= maxNesting || slices.ContainsFunc(s.prog.Types(test.Y, frame), isText) {
		return false
	}
	members := s.search(Query{Inputs: []program.Supply{{Value: test.Y, Path: []program.Step{program.Element}}}, Frame: frame}, mode{})
	return !slices.ContainsFunc(members.hits, func(w *Witness) bool { return w.Origin.Rank() <= finding.File.Rank() })
}

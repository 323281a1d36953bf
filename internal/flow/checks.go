package flow

import (
	"slices"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/model"
	"github.com/thawcheck/thawcheck/internal/program"
)

// check is a test of some data, which may or may not be enforced.
type check struct {
	kind   finding.GuardKind
	at     *ir.Value
	raises bool // it raises on failure; otherwise at is a test
	passes bool // the truth of that test when the data is accepted
	// A check of the zero kind is no test: it marks a return of the data's digest.
	digest summary
}

func (c check) knownIn(facts []program.Fact) bool {
	return slices.ContainsFunc(facts, func(f program.Fact) bool { return f.Test == c.at && f.Holds == c.passes })
}

// summary is what has been computed from the data.
type summary uint8

const (
	itself summary = iota
	length
	digest
	keyedDigest
)

type inspection struct {
	definition *ir.Value
	part       program.Step
}

// Bounds on the search for checks.
const (
	maxInspected   = 80
	maxCheckHelper = 2
)

// inspector walks forward from a definition to the tests of what is computed from it.
type inspector struct {
	*Tracer
	part   program.Step
	depth  int
	seen   map[*ir.Value]bool
	checks []check
}

// checksOn lists the checks of one part of a definition's value.
func (t *Tracer) checksOn(definition *ir.Value, part program.Step, depth int) []check {
	key := inspection{definition, part}
	checks, ok := t.checks[key]
	if ok {
		return checks
	}
	in := inspector{Tracer: t, part: part, depth: depth, seen: map[*ir.Value]bool{}}
	in.walk(definition, itself)
	if depth == 0 {
		t.checks[key] = in.checks
	}
	return in.checks
}

func (in *inspector) walk(v *ir.Value, computed summary) {
	if in.seen[v] || len(in.seen) >= maxInspected {
		return
	}
	in.seen[v] = true
	for _, user := range v.Users {
		switch user.Op {
		case ir.OpAttr, ir.OpIndex, ir.OpUnpack:
			if user.X == v && (computed != itself || program.CallOf(user) != nil || in.part.IsAny() || in.prog.StepOf(user, nil).Overlaps(in.part)) {
				in.walk(user, computed)
			}
		case ir.OpBind, ir.OpName, ir.OpSlice, ir.OpBinary, ir.OpFormat, ir.OpEnter, ir.OpElement:
			in.walk(user, computed)
		case ir.OpCompare:
			in.compared(user, v, computed)
		case ir.OpCall:
			in.called(user, v, computed)
		case ir.OpReturn:
			if computed >= digest {
				in.checks = append(in.checks, check{at: user, digest: computed})
			}
		}
	}
}

func (in *inspector) compared(test, v *ir.Value, computed summary) {
	other := test.X
	if other == v {
		other = test.Y
	}
	equal, isMatch := program.Fact{Test: test, Holds: true}.Matches()
	switch {
	case computed == length && (test.Name == ">" || test.Name == "<=") && test.X == v:
		in.checks = append(in.checks, check{kind: finding.SizeLimit, at: test})
	case computed >= digest && isMatch:
		in.digestTest(test, other, computed, equal)
	case computed == itself && test.Y == v && (test.Name == "in" || test.Name == "not in") && in.isBytes(other):
		in.checks = append(in.checks, check{kind: finding.DenyList, at: test})
	}
}

func (in *inspector) isBytes(v *ir.Value) bool {
	return slices.ContainsFunc(in.prog.Types(v, nil), func(t *program.Thing) bool { return t.Const == ir.Bytes })
}

func (in *inspector) digestTest(test, expected *ir.Value, computed summary, passes bool) {
	kind := finding.Checksum
	if computed == keyedDigest || in.isPinned(expected) {
		kind = finding.Signature
	}
	in.checks = append(in.checks, check{kind: kind, at: test, passes: passes})
}

// isPinned reports whether an expected digest is written in the source.
func (in *inspector) isPinned(expected *ir.Value) bool {
	if expected == nil || in.nesting >= maxNesting {
		return false
	}
	return slices.Equal(in.Origins(expected, nil).Origins(), []finding.Origin{finding.Constant})
}

func (in *inspector) called(site, v *ir.Value, computed summary) {
	for _, call := range in.prog.NearCalls(site, nil) {
		kind := model.CheckKind("")
		if call.Facts != nil {
			kind = call.Facts.Check
		}
		switch {
		case kind == model.Equal && computed >= digest:
			other := call.Arg(0, "")
			if other == v {
				other = call.Arg(1, "")
			}
			in.digestTest(site, other, computed, true)
		case kind == model.Verify:
			in.checks = append(in.checks, check{kind: finding.Signature, at: site, raises: true})
		case kind == model.Scan:
			in.checks = append(in.checks, check{kind: finding.Scanner, at: site})
		case digestOf(call.Facts) != itself:
			in.walk(site, max(computed, digestOf(call.Facts)))
		case call.Name == "builtins.len":
			in.walk(site, length)
		case call.Func != nil:
			in.helper(call, v, computed)
		case in.fedToDigest(call, v):
		case computed != itself || len(call.Passes()) > 0:
			in.walk(site, computed)
		}
	}
}

func digestOf(facts *model.Facts) summary {
	switch {
	case facts != nil && facts.Check == model.KeyedDigest:
		return keyedDigest
	case facts != nil && facts.Check == model.Digest:
		return digest
	}
	return itself
}

// fedToDigest follows `hasher.update(data)` to the other uses of the hasher.
func (in *inspector) fedToDigest(call *program.Call, v *ir.Value) bool {
	if call.Maker == nil || call.Receiver == nil || call.Receiver.Op != ir.OpName || call.Site.X == v {
		return false
	}
	for _, maker := range in.prog.NearCalls(call.Maker, nil) {
		if computed := digestOf(maker.Facts); computed != itself {
			for _, read := range call.Receiver.Var.Reads {
				in.walk(read, computed)
			}
			return true
		}
	}
	return false
}

// helper lifts the checks that a function of the project makes on v to its call.
func (in *inspector) helper(call *program.Call, v *ir.Value, computed summary) {
	if in.depth >= maxCheckHelper || computed != itself {
		return
	}
	body := call.Func.Body()
	for _, param := range body.Params {
		if supplies, certain := call.Supplies(param); !certain || supplies[0].Value != v || param.Kind >= ir.VarArgs {
			continue
		}
		for _, c := range in.checksOn(param.Value, in.part, in.depth+1) {
			switch {
			case c.digest != itself:
				in.walk(call.Site, c.digest)
			case c.kind == finding.Signature && in.alwaysEnforced(c, body):
				in.checks = append(in.checks, check{kind: c.kind, at: call.Site, raises: true})
			case c.kind == finding.Signature && in.isVerdict(c, body):
				in.checks = append(in.checks, check{kind: c.kind, at: call.Site, passes: true})
			case c.kind != finding.Signature:
				in.checks = append(in.checks, check{kind: c.kind, at: call.Site})
			}
		}
	}
}

// alwaysEnforced reports whether a function returns only after the check has passed.
func (in *inspector) alwaysEnforced(c check, body *ir.Body) bool {
	if slices.ContainsFunc(body.Returns, func(ret *ir.Value) bool { return !in.passedBefore(c, ret) }) {
		return false
	}
	if !body.FallsOff {
		return true
	}
	if slices.ContainsFunc(in.factsOf(c.at.Region), func(f program.Fact) bool {
		return !f.Refuses && f.Test.End < c.at.Start && !sameStatement(f.Test, c.at)
	}) {
		return false // the check itself is made only sometimes
	}
	if c.raises {
		return !swallowed(c.at, nil)
	}
	return slices.ContainsFunc(body.Values, func(v *ir.Value) bool {
		return v.Op == ir.OpRaise && !swallowed(v, nil) && v.Region.Test != nil &&
			c.knownIn(program.Facts(&ir.Region{Test: v.Region.Test, Holds: !v.Region.Holds}))
	})
}

// sameStatement reports whether test is an earlier operand of the condition that holds v, as in `missing or not v`.
func sameStatement(test, v *ir.Value) bool {
	for len(test.Users) > 0 && (test.Users[0].Op == ir.OpLogic || test.Users[0].Op == ir.OpUnary) {
		test = test.Users[0]
	}
	return test.Start <= v.Start && v.End <= test.End
}

// isVerdict reports whether a function returns a true value only when the check has passed.
func (in *inspector) isVerdict(c check, body *ir.Body) bool {
	return !slices.ContainsFunc(body.Returns, func(ret *ir.Value) bool {
		if ret.X == nil || in.passedBefore(c, ret) {
			return false
		}
		if folded := in.prog.Fold(ret.X); folded != nil {
			return folded.Truthy()
		}
		return c.raises || !c.knownIn(program.Facts(&ir.Region{Test: ret.X, Holds: true}))
	})
}

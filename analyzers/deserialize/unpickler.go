package deserialize

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/pass"
	"github.com/thawcheck/thawcheck/internal/pickle"
	"github.com/thawcheck/thawcheck/internal/program"
)

// judgeUnpicklers reports each weak find_class, and gives every find_class's worth as a guard.
func judgeUnpicklers(in *pass.Input, evidence *finding.Evidence) map[*ir.Scope]finding.Guard {
	guards := map[*ir.Scope]finding.Guard{}
	for _, method := range in.Program.MethodsNamed("find_class", math.MaxInt) {
		params := method.Body().Params
		if len(params) < 3 || !slices.ContainsFunc(in.Program.LibraryBases(method.Parent), func(base string) bool { return strings.HasSuffix(base, "Unpickler") }) {
			continue
		}
		in.Try(params[0].Value, func() {
			guard := finding.Guard{Kind: finding.RestrictedUnpickler, Effective: true, Location: in.Program.LocateName(method)}
			guard.Reason = fmt.Sprintf("`%s` admits only the names that it lists.", method.Parent.Name)
			if at, flaw := (&finder{in: in, name: params[2].Var}).flaw(method); at != nil {
				guard.Effective, guard.Reason = false, fmt.Sprintf("`%s` is no guard: it %s.", method.Parent.Name, flaw)
				f := in.Finding(WeakUnpickler, at)
				f.Message = fmt.Sprintf("`%s` %s, so a pickle can still run code through it.", method.QualifiedName(), flaw)
				evidence.Findings = append(evidence.Findings, f)
			}
			guards[method] = guard
		})
	}
	return guards
}

// restriction gives the worth of the find_class of the unpickler that loads, if it has one.
func (l *load) restriction() []finding.Guard {
	call := l.site.Call
	if call == nil || call.Receiver == nil || len(l.unpicklers) == 0 {
		return nil
	}
	var found []finding.Guard
	for _, t := range l.in.Program.Resolve(call.Receiver, call.Caller) {
		if t.Kind == program.Super {
			t = t.Self
		}
		if t.Kind != program.Instance {
			return nil
		}
		guard, ok := l.unpicklers[l.in.Program.Method(t.Scope, "find_class")]
		if !ok {
			return nil
		}
		if len(found) == 0 || !guard.Effective {
			found = []finding.Guard{guard}
		}
	}
	return found
}

// finder judges one find_class, or a helper that it hands the name to.
type finder struct {
	in    *pass.Input
	name  *ir.Var // the parameter that holds the name asked for
	depth int
	lists []*ir.Value // what the name is compared with
}

const maxFinderDepth = 2

// flaw finds a lookup of a name that no exact list has admitted.
func (f *finder) flaw(fn *ir.Scope) (at *ir.Value, flaw string) {
	for _, v := range fn.Body().Values {
		if !f.looksUp(v) || !f.in.Program.Live(v.Region) {
			continue
		}
		facts := program.Facts(v.Region)
		f.lists = nil
		if !slices.ContainsFunc(facts, f.isExact) && !f.checkedBefore(fn, v) {
			return v, f.describe(facts)
		}
		if name := f.dangerousName(); name != "" {
			return v, "admits `" + name + "`"
		}
	}
	return nil, ""
}

// looksUp reports whether v turns the name into the object that it names.
func (f *finder) looksUp(v *ir.Value) bool {
	if v.Op != ir.OpCall || !slices.Contains([]string{"find_class", "getattr", "_getattribute", "locate", "resolve_name", "attrgetter"}, program.LastName(v.X)) {
		return false
	}
	return slices.ContainsFunc(v.Args, func(arg ir.Arg) bool { return f.usesName(arg.Value, 4) })
}

func (f *finder) usesName(v *ir.Value, hops int) bool {
	if v == nil || hops < 0 {
		return false
	}
	return v.Var == f.name || v.Op == ir.OpName && v.X != nil && v.X.Op == ir.OpBind && f.usesName(v.X.X, hops-1) ||
		(v.Op == ir.OpBinary || v.Op == ir.OpBind) && (f.usesName(v.X, hops-1) || f.usesName(v.Y, hops-1)) ||
		v.Op != ir.OpName && slices.ContainsFunc(v.Args, func(arg ir.Arg) bool { return f.usesName(arg.Value, hops-1) })
}

// isExact reports whether a fact shows the name to be among listed ones.
func (f *finder) isExact(fact program.Fact) bool {
	test := fact.Test
	if matches, ok := fact.Matches(); ok {
		if matches && f.usesName(test.X, 4) {
			f.lists = append(f.lists, test.Y)
			return true
		}
		return false
	}
	switch test.Op {
	case ir.OpLogic:
		return f.implies(test.X, fact.Holds) && f.implies(test.Y, fact.Holds)
	case ir.OpCall:
		return fact.Holds && f.inHelper(test, func(helper *finder, body *ir.Body) bool {
			return !slices.ContainsFunc(body.Returns, func(ret *ir.Value) bool {
				refuses := ret.X == nil || f.in.Program.Fold(ret.X) != nil && !f.in.Program.Fold(ret.X).Truthy()
				return !refuses && !helper.implies(ret.X, true) && !slices.ContainsFunc(program.Facts(ret.Region), helper.isExact)
			})
		})
	}
	return false
}

func (f *finder) implies(test *ir.Value, holds bool) bool {
	return slices.ContainsFunc(program.Facts(&ir.Region{Test: test, Holds: holds}), f.isExact)
}

// checkedBefore finds an earlier call of a helper that raises unless the name is listed.
func (f *finder) checkedBefore(fn *ir.Scope, lookup *ir.Value) bool {
	return slices.ContainsFunc(fn.Body().Values, func(v *ir.Value) bool {
		return v.Op == ir.OpCall && v != lookup && ir.Dominates(v, lookup) && f.inHelper(v, func(helper *finder, body *ir.Body) bool {
			return slices.ContainsFunc(body.Values, func(raise *ir.Value) bool {
				return raise.Op == ir.OpRaise && raise.Region.Test != nil && helper.implies(raise.Region.Test, !raise.Region.Holds)
			})
		})
	})
}

func (f *finder) inHelper(site *ir.Value, holds func(*finder, *ir.Body) bool) bool {
	calls := f.in.Program.NearCalls(site, nil)
	if f.depth == maxFinderDepth || len(calls) != 1 || calls[0].Func == nil {
		return false
	}
	for _, param := range calls[0].Func.Body().Params {
		if given, certain := calls[0].Supplies(param); certain && f.usesName(given[0].Value, 4) {
			helper := &finder{in: f.in, name: param.Var, depth: f.depth + 1}
			if holds(helper, calls[0].Func.Body()) {
				f.lists = append(f.lists, helper.lists...)
				return true
			}
		}
	}
	return false
}

func (f *finder) describe(facts []program.Fact) string {
	for _, fact := range facts {
		matches, compared := fact.Matches()
		switch {
		case compared && matches || !compared && fact.Holds:
			return "admits every name of a module"
		case fact.Refuses && slices.ContainsFunc(fact.Test.Scope.Body().Values, func(v *ir.Value) bool { return v.Op == ir.OpRaise }):
			return "refuses only what is on a deny-list"
		}
	}
	return "falls through to any name"
}

// dangerousName finds a callable that runs code among those listed.
func (f *finder) dangerousName() string {
	prog := f.in.Program
	for _, list := range f.lists {
		listed := prog.Types(list, nil)
		for _, entry := range slices.Concat(listed, prog.Inside(listed, program.Element)) {
			module, name := "builtins", entry.Name
			if entry.Kind == program.Container && len(entry.Site.Args) == 2 && entry.Site.Op == ir.OpTuple {
				module, _ = prog.Text(entry.Site.Args[0].Value, nil)
				name, _ = prog.Text(entry.Site.Args[1].Value, nil)
			} else if cut := strings.LastIndexAny(name, ".:"); entry.Kind != program.Constant {
				continue
			} else if cut >= 0 {
				module, name = name[:cut], name[cut+1:]
			}
			if (pickle.Global{Module: module, Name: name}).Effect() != "" {
				return module + "." + name
			}
		}
	}
	return ""
}

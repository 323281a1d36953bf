package flow

import (
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/program"
)

// OptIn finds the flag that must be turned on for use to run. The guard is
// effective when the flag is off by default and nothing in the project turns it
// on. It is nil when there is no such flag.
func (t *Tracer) OptIn(use *ir.Value) *finding.Guard {
	var remark *finding.Guard
	for _, fact := range t.factsOf(use.Region) {
		flag := flagOf(fact)
		if flag == nil || t.nesting >= maxNesting {
			continue
		}
		guard, ok := t.flags[flag]
		if !ok {
			guard = t.judgeFlag(flag)
			t.flags[flag] = guard
		}
		switch {
		case guard == nil:
		case !guard.Effective:
			remark = guard
		case fact.Refuses:
			return guard
		}
	}
	return remark
}

func (s *search) applyOptIn(n *node) {
	if n.guard != nil || n.want == identity {
		return
	}
	if guard := s.OptIn(n.anchor); guard != nil && guard.Effective {
		n.guard = guard
	} else if guard != nil {
		n.remarks = append(n.remarks, *guard)
	}
}

// flagOf gives the value that a fact shows to be on, or nil.
func flagOf(fact program.Fact) *ir.Value {
	test := fact.Test
	matches, compared := fact.Matches()
	switch {
	case compared && matches && test.Y.Const == ir.Bool && test.Y.Name == "True":
		return test.X
	case compared && matches && spellsYes(test.Y):
		return test
	case fact.Holds && slices.Contains([]ir.Op{ir.OpName, ir.OpAttr, ir.OpGlobal, ir.OpCall}, test.Op):
		return test
	}
	return nil
}

// spellsYes matches the "1" or ("true", "yes") that a setting is compared with.
func spellsYes(v *ir.Value) bool {
	if len(v.Args) > 0 && v.Op != ir.OpCall {
		v = v.Args[0].Value
	}
	return v.Const == ir.String && saysYes(v.Name)
}

func saysYes(text string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(text))
}

func (t *Tracer) judgeFlag(flag *ir.Value) *finding.Guard {
	reason := quote(program.Describe(flag)) + " is off by default, and nothing in the project turns it on."
	if setting := t.comparedSetting(flag); setting != nil {
		if t.isUnsetSetting(setting) {
			return t.guardAt(flag, finding.OptIn, reason)
		}
		return nil
	}
	if !slices.ContainsFunc(t.prog.Types(flag, nil), isBoolean) && !hasFalseDefault(flag) {
		return nil
	}
	values := t.Values([]program.Supply{{Value: flag}}, nil)
	if worst := values.Worst(); worst != nil {
		if worst.Origin.Rank() > finding.File.Rank() || !worst.Sure() {
			return nil
		}
		remark := t.nonGuard(flag, finding.ArtifactFlag)
		return &remark
	}
	if len(values.Things) == 0 || slices.ContainsFunc(values.Things, func(v *program.Thing) bool { return v.Kind != program.Constant || v.Truthy() }) {
		return nil
	}
	return t.guardAt(flag, finding.OptIn, reason)
}

func isBoolean(t *program.Thing) bool {
	return t.Const == ir.Bool || t.Kind == program.Library && t.Name == "builtins.bool"
}

// hasFalseDefault matches `options.get("flag", False)`.
func hasFalseDefault(v *ir.Value) bool {
	return v.Op == ir.OpCall && len(v.Args) > 1 && v.Args[len(v.Args)-1].Value.Const == ir.Bool
}

// comparedSetting gives the x of a flag that is, or is defined as, `x == "1"`.
func (t *Tracer) comparedSetting(flag *ir.Value) *ir.Value {
	if flag.Op == ir.OpGlobal {
		if definitions := t.prog.Global(flag.Scope.File, flag.Name); len(definitions) == 1 && definitions[0].X != nil {
			flag = definitions[0].X
		}
	}
	if flag.Op == ir.OpCompare && (flag.Name == "==" || flag.Name == "in" || flag.Name == "!=" || flag.Name == "not in") && spellsYes(flag.Y) {
		return flag.X
	}
	return nil
}

// isUnsetSetting reports whether v is read from the environment, with no default that says yes.
func (t *Tracer) isUnsetSetting(v *ir.Value) bool {
	witnesses := t.Origins(v, nil).Witnesses
	isYes := func(arg ir.Arg) bool { return saysYes(arg.Value.Name) && arg.Value.Op == ir.OpConst }
	for _, w := range witnesses {
		for _, passed := range w.Values() {
			if passed.Op == ir.OpCall && slices.ContainsFunc(passed.Args, isYes) {
				return false
			}
		}
	}
	return witnesses[0].Origin == finding.Parameter && witnesses[0].Source != nil
}

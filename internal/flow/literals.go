package flow

import (
	"cmp"
	"slices"

	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/program"
)

// Literals lists, in order of place, where the constants that Values finds are written.
func (t *Tracer) Literals(inputs []program.Supply, frame *program.Call) []*ir.Value {
	var literals []*ir.Value
	for visited := range t.search(Query{Inputs: inputs, Frame: frame}, mode{want: identity}).visited {
		if visited.value.Op == ir.OpConst && visited.want == identity && visited.path == nil && !visited.writes {
			literals = append(literals, visited.value)
		}
	}
	slices.SortFunc(literals, func(a, b *ir.Value) int {
		return cmp.Or(cmp.Compare(t.prog.FileOf(a.Scope).Path, t.prog.FileOf(b.Scope).Path), cmp.Compare(a.Start, b.Start))
	})
	return slices.Compact(literals)
}

// DropsKey reports whether the path copies a mapping through a filter that leaves
// out the key, as `{k: v for k, v in options.items() if k != "key"}` does.
func (w *Witness) DropsKey(key string) bool {
	for _, v := range w.Values() {
		for _, user := range v.Users {
			if name := keyOfEntry(user, v); name != nil && w.tracer.rulesOut(name, key) {
				return true
			}
		}
	}
	return false
}

// keyOfEntry gives the k with which `{k: v}` or `d[k] = v` files v.
func keyOfEntry(user, v *ir.Value) *ir.Value {
	if user.Op == ir.OpStore && user.Y == v && user.X.Op == ir.OpIndex {
		return user.X.Y
	}
	if i := slices.IndexFunc(user.Args, func(arg ir.Arg) bool { return arg.Value == v }); i >= 0 {
		return user.Args[i].Key
	}
	return nil
}

// rulesOut reports whether name is known to be other than key where it is read.
func (t *Tracer) rulesOut(name *ir.Value, key string) bool {
	return slices.ContainsFunc(t.factsOf(name.Region), func(fact program.Fact) bool {
		matches, compared := fact.Matches()
		if !compared || !sameExpression(fact.Test.X, name) {
			return false
		}
		listed := t.prog.Types(fact.Test.Y, nil)
		if !listed.Has(program.Constant) {
			listed = t.prog.Inside(listed, program.Element)
		}
		hasKey := slices.ContainsFunc(listed, func(item *program.Thing) bool { return item.Kind == program.Constant && item.Name == key })
		return hasKey != matches && (hasKey || !listed.Vague())
	})
}

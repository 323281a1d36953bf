package restore

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/flow"
	"github.com/thawcheck/thawcheck/internal/glance"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/model"
	"github.com/thawcheck/thawcheck/internal/program"
	"github.com/thawcheck/thawcheck/internal/sink"
)

// chosenImport reports an import whose module or script the data names.
func (a *audit) chosenImport(site sink.Site) {
	query := site.Query(a.Input)
	if len(query.Inputs) == 0 || a.Program.Fold(query.Inputs[0].Value) != nil {
		return
	}
	name := query.Inputs[0].Value
	op := sink.Operation{Rule: DataChosenCode, At: site.At, Name: site.Name(), Step: "imported by `" + site.Name() + "`", Fix: site.Sink.Fix}
	what := fmt.Sprintf("what `%s` imports%s", site.Name(), sink.Where(site.At))
	if site.Sink.Takes == model.Path {
		a.chosenScript(op, query)
		return
	}
	highest := finding.Error
	if a.underFixedPackage(name) {
		highest, what = finding.Warning, what+", under a fixed package"
	}
	a.imports[site.At] = a.report(op, "imports what its input names", sink.Probe(a.Input, query), a.picks(name, site.At, what, highest))
}

// chosenScript reports a script that outside data supplies or names. Any other file is the user's own code.
func (a *audit) chosenScript(op sink.Operation, query flow.Query) {
	name := program.LastName(op.At)
	op.Step, op.Fix = "run by `"+name+"`", "Run no code that comes with the data, unless the user turns that on for a source that they trust."
	const effect = "runs a script that its input names"
	what := fmt.Sprintf("the script that `%s` runs%s", name, sink.Where(op.At))
	reported := a.report(op, effect, sink.Probe(a.Input, query), func(w *flow.Witness) (finding.Level, string) {
		if !w.Origin.Untrusted() || w.Origin == finding.ToolResult && !w.Sure() {
			return 0, ""
		}
		verb := "supplies"
		if w.Picks != 0 {
			verb = "picks"
		}
		return finding.Error, fmt.Sprintf("%s %s %s.", sink.Subject(a.Input, w, op.At), verb, what)
	})
	// A config file may name the script, wherever that file is from.
	if path := query.Inputs[0].Value; !reported && slices.ContainsFunc(flow.Lineage(path), isLookup) {
		query.Form = model.Data
		named := slices.DeleteFunc(sink.Probe(a.Input, query), func(w *flow.Witness) bool {
			_, parsed := blindSteps(w)
			return !parsed && !isOpen(w)
		})
		a.report(op, effect, named, a.picks(path, op.At, what, finding.Warning))
	}
}

// picks judges the origins of a name that selects code.
func (a *audit) picks(name, at *ir.Value, what string, highest finding.Level) sink.Verdict {
	return func(w *flow.Witness) (finding.Level, string) {
		level, restorer := finding.Warning, (*ir.Scope)(nil)
		switch blind, _ := blindSteps(w); {
		case blind > 1:
			return 0, ""
		case w.Origin.Untrusted():
			level = highest
		case isOpen(w):
			if restorer = cmp.Or(a.taggedBy(flow.Lineage(name)), a.taggedBy(w.Values())); restorer == nil {
				return 0, ""
			}
		case !isOutside(w):
			return 0, ""
		}
		return level, fmt.Sprintf("%s picks %s.", a.subject(w, at, restorer), what)
	}
}

// typeTag matches the keys under which serializers keep a class's name, such as "__class__" and "_target_".
var typeTag = regexp.MustCompile(`(?i)^[_$@]\w*(class|cls|type|module|target|callable|factory)`)

// taggedBy gives the restore function out of whose parameter the values read a tag, or nil.
func (a *audit) taggedBy(values []*ir.Value) *ir.Scope {
	for _, v := range values {
		holder, key := flow.Lookup(v)
		if holder == nil {
			continue
		}
		lineage := flow.Lineage(holder)
		if fn := cmp.Or(restorerAmong(lineage), restorerAmong(values)); fn != nil && slices.ContainsFunc(lineage, isArgument) {
			return fn
		}
		if text, _ := a.Program.Text(key, nil); typeTag.MatchString(text) && slices.ContainsFunc(lineage, isArgument) {
			return v.Scope
		}
	}
	return nil
}

func isArgument(v *ir.Value) bool { return v.Op == ir.OpParam && !program.IsSelf(v.Param) }

// underFixedPackage reports whether a module's name always starts with a constant, as f"app.tools.{name}" does.
func (a *audit) underFixedPackage(name *ir.Value) bool {
	return !slices.ContainsFunc(flow.Definitions(name), func(v *ir.Value) bool {
		for v.Op == ir.OpBinary || v.Op == ir.OpFormat || v.Op == ir.OpCall && v.X.Op == ir.OpAttr && v.X.Name == "format" {
			switch v.Op {
			case ir.OpFormat:
				v = v.Args[0].Value
			case ir.OpCall:
				v = v.X.X
			default:
				v = v.X
			}
		}
		prefix, _ := a.Program.Text(v, nil)
		return v.Name != "__name__" && v.Name != "__package__" && (prefix == "" || strings.ContainsAny(prefix[:1], "{%"))
	})
}

// memberLookups lists the places that may take a member of a module by a name that is not a literal.
func (a *audit) memberLookups() []glance.Place {
	return slices.DeleteFunc(glance.Words(a.Project, "getattr", "globals"), func(p glance.Place) bool {
		if p.Word() == "globals" {
			key, found := strings.CutPrefix(p.After(), "()[")
			if !found {
				key, found = strings.CutPrefix(p.After(), "().get(")
			}
			return !found || isPlainLiteral(key) || strings.Contains(key, "] = ")
		}
		args := p.Arguments()
		return len(args) < 2 || isPlainLiteral(args[1]) || !mayBeModule(p, args[0])
	})
}

func isPlainLiteral(text string) bool { return text != "" && (text[0] == '"' || text[0] == '\'') }

var importWords = []string{"import_module", "__import__", "sys.modules", "module_from_spec"}

// mayBeModule reports whether the text of an expression imports a module, or starts with a name that an import binds.
func mayBeModule(at glance.Place, text string) bool {
	first := glance.FirstWord(text)
	if first == "self" || first == "cls" {
		return false
	}
	return glance.ContainsAny(text, importWords...) || slices.ContainsFunc(glance.In(at.File, first), func(p glance.Place) bool {
		value, assigned := p.Assigned()
		return strings.Contains(p.Before(), "import ") || assigned && glance.ContainsAny(p.After(), importWords...) && value != ""
	})
}

// chosenMember reports `getattr(module, name)` and `globals()[name]`, where the member is then called.
func (a *audit) chosenMember(word *ir.Value) {
	at, name := a.member(word)
	if at == nil || !slices.ContainsFunc(a.Tracer.Onward(at, 0), mayRun) {
		return
	}
	op := sink.Operation{Rule: DataChosenCode, At: at, Name: word.Name, Step: "picks a member of a module"}
	verdict := a.picks(name, at, "which member of a module is called"+sink.Where(at), finding.Warning)
	witnesses := sink.Probe(a.Input, flow.Query{Inputs: []program.Supply{{Value: name}}, Use: at})
	if len(op.Candidates(a.Input, witnesses, verdict)) > 0 && slices.ContainsFunc(a.Tracer.Onward(at, maxReturns), runs) {
		a.report(op, "calls what its input names", witnesses, verdict)
	}
}

// maxReturns is how far a member is followed to its call.
const maxReturns = 2

// member gives the lookup that word starts and the name that it takes, unless it is not on a module.
func (a *audit) member(word *ir.Value) (at, name *ir.Value) {
	call := program.CallOf(word)
	switch {
	case call == nil || word.Op != ir.OpGlobal:
	case word.Name == "getattr" && len(call.Args) > 1 && a.isFixedModule(call.Args[0].Value):
		return call, call.Args[1].Value
	case word.Name == "globals" && len(call.Users) > 0:
		if at = call.Users[0]; at.Op == ir.OpAttr && program.CallOf(at) != nil {
			at = program.CallOf(at)
		}
		if _, name = flow.Lookup(at); name != nil {
			return at, name
		}
	}
	return nil, nil
}

// isFixedModule is false for a module whose import is reported already.
func (a *audit) isFixedModule(v *ir.Value) bool {
	definitions := flow.Definitions(v)
	if slices.ContainsFunc(flow.Lineage(v), func(d *ir.Value) bool { return a.imports[d] }) {
		return false
	}
	return slices.ContainsFunc(definitions, func(d *ir.Value) bool { return glance.ContainsAny(d.Text(), importWords...) }) ||
		slices.ContainsFunc(a.Program.Types(v, nil), func(t *program.Thing) bool {
			last := glance.LastWord(t.Name)
			return t.Kind == program.Module || t.Kind == program.Library && !t.Member && last == strings.ToLower(last)
		})
}

var constructing = regexp.MustCompile(`^(from_|load|create|build|parse_|model_validate|deserialize|instantiate|__new__$)`)

// runs reports whether a use calls the value, or a method that makes an instance of it.
func runs(use flow.Use) bool {
	name, method := use.Method()
	return method != nil && constructing.MatchString(name) || use.At.Op == ir.OpCall && use.At.X == use.Value
}

func mayRun(use flow.Use) bool {
	return runs(use) || use.At.Op == ir.OpReturn || use.At.Op == ir.OpStore
}

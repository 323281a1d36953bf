package program

import (
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/ir"
)

type globalKey struct {
	file *ir.File
	name string
}

// maxImportHops bounds a chain of re-exports.
const maxImportHops = 16

// Global gives the definitions of a module-level name: the one that reaches the
// module's end, those made under `global`, or else those that a star import brings.
func (p *Program) Global(file *ir.File, name string) []*ir.Value {
	key := globalKey{file, name}
	definitions, ok := p.globals[key]
	if ok {
		return definitions
	}
	p.globals[key] = nil // star imports can form a cycle
	body := file.Module.Body()
	if variable := body.Vars[name]; variable != nil {
		if variable.Final != nil {
			definitions = append(definitions, variable.Final)
		} else {
			definitions = append(definitions, variable.Binds...)
		}
	}
	definitions = append(definitions, p.globalWrites(file, name)...)
	if len(definitions) == 0 {
		for _, star := range body.StarImports {
			if m := p.importedModule(star); m != nil {
				definitions = append(definitions, p.ModuleMember(m, name)...)
			}
		}
	}
	p.globals[key] = definitions
	return definitions
}

func (p *Program) globalWrites(file *ir.File, name string) []*ir.Value {
	var writes []*ir.Value
	saved := p.sources[file]
	if !saved.Mentions("global") {
		return nil
	}
	for _, at := range occurrences(saved, name) {
		if !strings.Contains(at.lineBefore(), "global ") || !file.InCode(at.offset) {
			continue
		}
		for _, v := range valuesWithin(file.ScopeAt(at.offset)) {
			if v.Op == ir.OpBind && v.Var.Global && v.Var.Name == name && !slices.Contains(writes, v) {
				writes = append(writes, v)
			}
		}
	}
	return writes
}

// valuesWithin lists the values of a function and of those nested in it.
func valuesWithin(scope *ir.Scope) []*ir.Value {
	values := slices.Clip(scope.Body().Values)
	if scope.Kind == ir.Function {
		for _, child := range scope.Children {
			values = append(values, valuesWithin(child)...)
		}
	}
	return values
}

// ModuleMember gives the definitions of a name in a module of the project.
func (p *Program) ModuleMember(m *ModuleInfo, name string) []*ir.Value {
	if m.file == nil {
		return nil
	}
	return p.Global(p.Lowered(m.file), name)
}

// starLibraries lists the libraries whose every name a file imports.
func (p *Program) starLibraries(file *ir.File, hops int) []string {
	var names []string
	for _, star := range file.Module.Body().StarImports {
		switch m := p.importedModule(star); {
		case m == nil:
			names = append(names, star.Name)
		case m.file != nil && hops > 0:
			names = append(names, p.starLibraries(p.Lowered(m.file), hops-1)...)
		}
	}
	return names
}

// definitions follows a read one step, by names and imports alone.
func (p *Program) definitions(v *ir.Value, hops int) []*ir.Value {
	switch v.Op {
	case ir.OpGlobal:
		return p.Global(v.Scope.File, v.Name)
	case ir.OpName, ir.OpBind:
		if v.X != nil {
			return []*ir.Value{v.X}
		}
	case ir.OpPhi:
		var edges []*ir.Value
		for _, edge := range v.Args {
			if edge.Value != nil {
				edges = append(edges, edge.Value)
			}
		}
		return edges
	case ir.OpAttr:
		if m := p.namedModule(v.X, hops); m != nil {
			return p.ModuleMember(m, v.Name)
		}
	}
	return nil
}

// namedModule gives the module of the project that v names, if it names one.
func (p *Program) namedModule(v *ir.Value, hops int) *ModuleInfo {
	for ; hops > 0; hops-- {
		if v.Op == ir.OpImport {
			return p.importedModule(v)
		}
		var next []*ir.Value
		if v.Op != ir.OpAttr {
			next = p.definitions(v, hops)
		} else if parent := p.namedModule(v.X, hops-1); parent != nil {
			if sub := p.submodule(parent, v.Name); sub != nil {
				return sub
			}
			next = p.ModuleMember(parent, v.Name)
		}
		if len(next) == 0 {
			break
		}
		v = next[0]
	}
	return nil
}

// refersTo reports whether v names the module-level variable, through any imports.
func (p *Program) refersTo(v *ir.Value, variable *ir.Var) bool {
	work := []*ir.Value{v}
	for i := 0; i < len(work) && i < 4*maxImportHops; i++ {
		if other := work[i].Var; other != nil && other.Name == variable.Name && IsGlobal(other) && other.Scope.File == variable.Scope.File {
			return true
		}
		work = append(work, p.definitions(work[i], maxImportHops)...)
	}
	return false
}

// IsGlobal reports whether a variable belongs to its module.
func IsGlobal(variable *ir.Var) bool {
	return variable.Global || variable.Scope.Kind == ir.Module && variable.Scope.Body().Vars[variable.Name] == variable
}

// References lists the values, in any file, that name a module-level variable.
// An import is among them only when it renames the variable.
func (p *Program) References(variable *ir.Var) []*ir.Value {
	found, ok := p.references[variable]
	if ok {
		return found
	}
	home := p.FileOf(variable.Scope)
	for _, file := range p.Project.Mentioning(variable.Name) {
		all := occurrences(file, variable.Name)
		visible := file == home || slices.ContainsFunc(all, occurrence.inImport) || len(all) > 0 && strings.Contains(file.Text, "import *")
		for _, at := range all {
			qualifier, dotted := at.qualifier()
			switch {
			case dotted && !slices.ContainsFunc(occurrences(file, qualifier), occurrence.inImport):
			case !dotted && (!visible || at.defined() || at.inImport() && at.alias() == ""):
			default:
				if v := p.valueAt(at); v != nil && v.Op != ir.OpBind && v.Op != ir.OpCall && p.refersTo(v, variable) {
					found = append(found, v)
				}
			}
		}
	}
	p.references[variable] = found
	return found
}

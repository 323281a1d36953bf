package program

import (
	"path"
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/source"
)

// IsGlobal reports whether a variable belongs to its module.
func IsGlobal(variable *ir.Var) bool {
	return variable.Global || variable.Scope.Kind == ir.Module && variable.Scope.Body().Vars[variable.Name] == variable
}

// References lists the values, in any file, that name a module-level variable.
// An import is among them only when it renames the variable.
func (p *Program) References(variable *ir.Var) []*ir.Value {
	found, ok := p.references[variable]
	if !ok {
		found = p.referencesWhere(variable, func(occurrence) bool { return true })
		p.references[variable] = found
	}
	return found
}

// Changes lists the References to a variable that may assign it, or put something into it.
func (p *Program) Changes(variable *ir.Var) []*ir.Value {
	return p.referencesWhere(variable, occurrence.mayChange)
}

func (p *Program) referencesWhere(variable *ir.Var, wanted func(occurrence) bool) []*ir.Value {
	var found []*ir.Value
	for _, at := range p.possibleReferences(variable) {
		if !wanted(at) {
			continue
		}
		if v := p.valueAt(at); v != nil && v.Op != ir.OpBind && v.Op != ir.OpCall && p.refersTo(v, variable) {
			found = append(found, v)
		}
	}
	return found
}

func (p *Program) possibleReferences(variable *ir.Var) []occurrence {
	found, ok := p.possible[variable]
	if ok {
		return found
	}
	home := p.FileOf(variable.Scope)
	for _, file := range p.Project.Mentioning(variable.Name) {
		all := p.occurrences(file, variable.Name)
		visible := file == home || slices.ContainsFunc(all, func(at occurrence) bool { return p.mayImport(at, variable) }) ||
			len(all) > 0 && p.starImportsProject(file)
		for _, at := range all {
			qualifier, dotted := at.qualifier()
			switch {
			case dotted && !p.mayNameModule(file, qualifier, variable):
			case !dotted && (!visible || at.defined() || at.inImport() && at.alias() == "" || at.annotates()):
			default:
				found = append(found, at)
			}
		}
	}
	p.possible[variable] = found
	return found
}

// mayImport reports whether an occurrence is the name in `from m import name` that brings in the variable.
func (p *Program) mayImport(at occurrence, variable *ir.Var) bool {
	name, ok := at.importedFrom()
	return ok && p.mayProvide(p.moduleImportedBy(at.file, name), variable)
}

func (p *Program) mayProvide(m *ModuleInfo, variable *ir.Var) bool {
	if m == nil || m.file == nil {
		return false
	}
	return m.file == p.FileOf(variable.Scope) || strings.Contains(m.file.Text, "import *") ||
		slices.ContainsFunc(p.occurrences(m.file, variable.Name), occurrence.inImport)
}

func (p *Program) starImportsProject(file *source.File) bool {
	return slices.ContainsFunc(starImports(file), func(name string) bool { return p.moduleImportedBy(file, name) != nil })
}

// mayNameModule reports whether a word of a file may be a module that provides the variable.
func (p *Program) mayNameModule(file *source.File, word string, variable *ir.Var) bool {
	if word == "self" || word == "" {
		return false
	}
	p.moduleAt(path.Dir(file.Path))
	for _, at := range p.occurrences(file, word) {
		if !at.inImport() {
			continue
		}
		stem := word
		if original, renamed := strings.CutSuffix(at.before(), " as"); renamed {
			stem = lastWord(strings.TrimRight(original, blank))
		}
		if slices.ContainsFunc(p.modules.byStem[stem], func(m *ModuleInfo) bool { return p.mayProvide(m, variable) }) {
			return true
		}
	}
	return false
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

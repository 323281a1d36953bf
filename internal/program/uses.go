package program

import (
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/source"
)

// Uses finds the references to a library's function, method or class, and the
// calls of it, under any alias. A name "?.m" stands for any method m.
func (p *Program) Uses(name string) *Spread {
	found := p.uses[name]
	if found != nil {
		return found
	}
	found = &Spread{}
	p.uses[name] = found
	s := p.newSpreader(callerReach, found)
	done := map[occurrence]bool{}
	for _, spelling := range p.Models.Spellings(name) {
		for _, at := range p.candidates(spelling) {
			if !done[at] {
				done[at] = true
				s.startLibrary(at, name)
			}
		}
		s.startEscapes(spelling, name)
	}
	s.run()
	return found
}

func (s *spreader) startLibrary(at occurrence, name string) {
	v, things := s.startIf(at, func(t *Thing) bool { return s.isNamed(t, name) })
	if v != nil && v.Op == ir.OpAttr && strings.HasPrefix(name, "?.") && things.Vague() {
		s.start(v, s.unknown()[0])
	}
	// A call that was recovered from damaged code needs no report of its own.
	if v != nil && CallOf(v) != nil && !things.Vague() {
		return
	}
	if file := s.Lowered(at.file); file.InCode(at.offset) {
		if damage, damaged := file.Damage(at.offset); damaged {
			s.found.Damaged = append(s.found.Damaged, finding.Gap{Location: at.file.Locate(at.offset, at.end), Reason: damage.Reason})
		}
	}
}

// isNamed reports whether t is what a model's name, which may hold wildcards, stands for.
func (p *Program) isNamed(t *Thing, name string) bool {
	switch {
	case t.Kind == Function || t.Kind == Class:
		return slices.ContainsFunc(p.Names(t.Scope), func(own string) bool { return matches(name, own) })
	case t.Kind != Library || t.Called:
		return false
	case strings.HasPrefix(name, "?."):
		return strings.HasSuffix(t.Name, name[1:]) && p.Models.Lookup(t.Name) == nil
	}
	return matches(name, t.Name)
}

// matches compares a name with a pattern in which * stands for any run of characters.
func matches(pattern, name string) bool {
	first, rest, wild := strings.Cut(strings.ReplaceAll(pattern, ".**", "*"), "*")
	if !wild {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, first)
	for i := 0; ok && i <= len(name); i++ {
		if matches(strings.TrimLeft(rest, "*"), name[i:]) {
			return true
		}
	}
	return false
}

// candidates lists the occurrences of a name's last word that are worth parsing.
func (p *Program) candidates(name string) []occurrence {
	parts := strings.Split(name, ".")
	root, last := parts[0], parts[len(parts)-1]
	anywhere := root == "?" || root == "builtins" || strings.Contains(root, "*")
	if !anywhere && !p.Present(root) {
		return nil
	}
	var anchors, aliases []string
	if !anywhere {
		anchors, aliases = p.anchors(parts), p.importAliases(root)
	}
	var found []occurrence
	for _, file := range p.Project.Mentioning(last) {
		anchored := anywhere || distinctive(last) && len(parts) > 2 || slices.ContainsFunc(anchors, func(word string) bool { return holds(file, word) })
		if !anchored && !slices.ContainsFunc(aliases, func(word string) bool { return holds(file, word) }) {
			continue
		}
		for _, at := range occurrences(file, last) {
			qualifier, dotted := at.qualifier()
			switch {
			case at.defined() || !anchored && !slices.Contains(aliases, qualifier):
			case root == "builtins" && dotted && !strings.Contains(qualifier, "builtins"):
			case !dotted && root != "builtins" && !at.inImport() && !strings.Contains(file.Text, "import *") && !p.definesAtTop(file, last):
			case dotted && !slices.Contains(parts, qualifier) && !slices.Contains(aliases, qualifier) && p.isOtherLibrary(file, qualifier):
			default:
				found = append(found, at)
			}
		}
	}
	return found
}

func (p *Program) definesAtTop(file *source.File, word string) bool {
	return slices.ContainsFunc(occurrences(file, word), func(at occurrence) bool { return at.defined() && !strings.HasPrefix(at.lineBefore(), " ") })
}

// anchors lists words of which a file that uses the name holds one: the
// library, and for a method its class or a class derived from that.
func (p *Program) anchors(parts []string) []string {
	if len(parts) < 3 || !isTypeName(parts[len(parts)-2]) {
		return parts[:1]
	}
	words := []string{parts[len(parts)-2]}
	for i := 0; i < len(words) && len(words) < maxFamily; i++ {
		for _, child := range p.classesDerivedFrom(words[i]) {
			if !slices.Contains(words, child.Name) {
				words = append(words, child.Name)
			}
		}
	}
	return words
}

// importAliases lists each a of `import root as a`, which other files may import in turn.
func (p *Program) importAliases(root string) []string {
	return p.mentionsOf(root).aliases
}

// mentions is how a project's text speaks of one library, apart from `library.name`.
type mentions struct {
	aliases []string
	escapes []occurrence // where the module itself may be passed around
}

func (p *Program) mentionsOf(root string) *mentions {
	found := p.mentions[root]
	if found != nil {
		return found
	}
	found = &mentions{}
	p.mentions[root] = found
	for _, file := range p.Project.Mentioning(root) {
		for _, at := range occurrences(file, root) {
			before, after := strings.TrimRight(at.lineBefore(), blank), strings.TrimLeft(file.Text[at.end:], " ")
			switch alias := at.alias(); {
			case alias != "":
				if !slices.Contains(found.aliases, alias) {
					found.aliases = append(found.aliases, alias)
				}
			case before == "" || after == "" || !strings.Contains(",)]}\n", after[:1]) && firstWord(after) != "if":
			case strings.Contains("=(,:[", before[len(before)-1:]) || slices.Contains([]string{"return", "or", "else"}, lastWord(before)):
				if !at.inImport() {
					found.escapes = append(found.escapes, at)
				}
			}
		}
	}
	return found
}

// isOtherLibrary reports whether a word is only ever a plainly imported library in a file, as json is.
func (p *Program) isOtherLibrary(file *source.File, word string) bool {
	if word == "" || !p.Models.Knows(word) {
		return false
	}
	imported := false
	for _, at := range occurrences(file, word) {
		switch before := strings.TrimSpace(at.lineBefore()); {
		case before == "import":
			imported = true
		case lastWord(before) == "as" || before != "from" && at.inImport() || before == "" && at.assigned():
			return false
		}
	}
	return imported
}

// startEscapes follows a module that is passed around, as in `Cache(serializer=pickle)`.
func (s *spreader) startEscapes(spelling, name string) {
	root, pending, _ := strings.Cut(spelling, ".")
	if root == "?" || root == "builtins" || strings.Contains(spelling, "*") || !s.Present(root) {
		return
	}
	for _, at := range s.mentionsOf(root).escapes {
		v := s.valueAt(at)
		if v != nil && slices.Contains(s.Types(v, nil), s.library(root)[0]) {
			s.move(carrier{thing: s.library(name)[0], pending: pending}, v)
		}
	}
}

// Assignments lists the places that give a setting of that name a value: the
// keyword arguments, variables, attributes and dictionary keys so named.
func (p *Program) Assignments(word string) (values []*ir.Value) {
	for _, file := range p.Project.Mentioning(word) {
		for _, at := range occurrences(file, word) {
			if v := p.assignedAt(at, word); v != nil {
				values = append(values, v)
			}
		}
	}
	return values
}

func (p *Program) assignedAt(at occurrence, word string) *ir.Value {
	v := p.valueAt(at)
	switch {
	case v == nil:
		return valueOfKey(p.Lowered(at.file).LiteralAt(at.offset), word)
	case v.Op == ir.OpBind && v.X != nil && v.X.Op != ir.OpParam:
		return v.X
	case v.Op == ir.OpAttr && StoreTo(v) != nil:
		return StoreTo(v).Y
	case v.Op == ir.OpCall:
		if i := slices.IndexFunc(v.Args, func(arg ir.Arg) bool { return arg.Name == word }); i >= 0 {
			return v.Args[i].Value
		}
	}
	return nil
}

func valueOfKey(key *ir.Value, word string) *ir.Value {
	if key == nil || key.Name != word {
		return nil
	}
	for _, user := range key.Users {
		if i := slices.IndexFunc(user.Args, func(arg ir.Arg) bool { return arg.Key == key }); i >= 0 {
			return user.Args[i].Value
		}
		if user.Op == ir.OpIndex && StoreTo(user) != nil {
			return StoreTo(user).Y
		}
	}
	return nil
}

// EqualLiterals lists the other string literals with the same text as v.
func (p *Program) EqualLiterals(v *ir.Value) []*ir.Value {
	var rarest []*source.File
	word := ""
	for _, part := range strings.FieldsFunc(v.Name, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }) {
		if len(part) > len(word) && (part[0] < '0' || part[0] > '9') {
			word = part
		}
	}
	if word != "" {
		rarest = p.Project.Mentioning(word)
	}
	var equal []*ir.Value
	for _, file := range rarest {
		for _, at := range occurrences(file, word) {
			start := at.offset - strings.Index(v.Name, word)
			if start < 1 || !strings.HasPrefix(file.Text[start:], v.Name+file.Text[start-1:start]) || !strings.Contains(`"'`, file.Text[start-1:start]) {
				continue
			}
			if other := p.Lowered(file).LiteralAt(at.offset); other != nil && other != v && other.Name == v.Name && p.sameHome(other.Scope, v.Scope) {
				equal = append(equal, other)
			}
		}
	}
	return equal
}

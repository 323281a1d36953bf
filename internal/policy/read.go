package policy

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/thawcheck/thawcheck/internal/source"
	"github.com/thawcheck/thawcheck/internal/suggest"
)

const rootKey = "deserialization_policy"

// Load reads a policy file. An empty path gives the nil Policy. Errors in the
// file name its line.
func Load(path string) (*Policy, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the policy: %w", err)
	}
	return Parse(path, data)
}

// Parse reads the contents of a policy file; name is used in errors.
func Parse(name string, data []byte) (*Policy, error) {
	file, err := parser.ParseBytes([]byte(source.Decode(string(data))), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, fmt.Errorf("%s:%d: invalid YAML: %s", name, syntax.GetToken().Position.Line, syntax.GetMessage())
	} else if err != nil {
		return nil, fmt.Errorf("%s: invalid YAML: %w", name, err)
	}
	r := reader{name: name, anchors: map[string]ast.Node{}, found: map[*key]setting{}}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if err := r.eachEntry(doc.Body, "the file", []string{rootKey}, r.readSections); err != nil {
			return nil, err
		}
	}
	policy := new(Policy)
	for _, k := range keys {
		if s, ok := r.found[k]; ok {
			policy.settings = append(policy.settings, s)
		}
	}
	if len(policy.settings) == 0 {
		return nil, fmt.Errorf("%s:1: the policy sets nothing: expected keys under %q", name, rootKey)
	}
	return policy, nil
}

type reader struct {
	name    string
	anchors map[string]ast.Node
	found   map[*key]setting
}

func (r *reader) errorAt(node ast.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", r.name, node.GetToken().Position.Line, fmt.Sprintf(format, args...))
}

// resolve looks through an anchor or an alias.
func (r *reader) resolve(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.AnchorNode:
		r.anchors[n.Name.GetToken().Value] = n.Value
		return n.Value
	case *ast.AliasNode:
		if target, ok := r.anchors[n.Value.GetToken().Value]; ok {
			return target
		}
	}
	return node
}

// eachEntry visits the entries of a mapping whose keys must be among known.
func (r *reader) eachEntry(node ast.Node, where string, known []string, visit func(name string, value ast.Node) error) error {
	mapping, ok := r.resolve(node).(*ast.MappingNode)
	if !ok {
		return r.errorAt(node, "%s must be a mapping with keys among: %s", where, strings.Join(known, ", "))
	}
	for _, entry := range mapping.Values {
		name := entry.Key.GetToken().Value
		if !slices.Contains(known, name) {
			return r.errorAt(entry.Key, "unknown key %q in %s: %s", name, where, suggest.Hint(name, known))
		}
		if err := visit(name, entry.Value); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readSections(_ string, node ast.Node) error {
	var sections []string
	for _, k := range keys {
		sections = append(sections, k.section)
	}
	return r.eachEntry(node, rootKey, slices.Compact(sections), r.readSection)
}

func (r *reader) readSection(section string, node ast.Node) error {
	var names []string
	byName := map[string]*key{}
	for _, k := range keys {
		if k.section == section {
			names, byName[k.name] = append(names, k.name), k
		}
	}
	return r.eachEntry(node, section, names, func(name string, value ast.Node) error {
		return r.readSetting(byName[name], r.resolve(value))
	})
}

func (r *reader) readSetting(k *key, node ast.Node) error {
	if _, repeated := r.found[k]; repeated {
		return r.errorAt(node, "%s is set twice", k)
	}
	members := []ast.Node{node}
	if list, ok := node.(*ast.SequenceNode); ok && k.list && len(list.Values) > 0 {
		members = list.Values
	}
	var values []string
	for _, member := range members {
		value := scalar(r.resolve(member))
		if value == "" {
			return r.errorAt(member, "%s needs a value: use %s or %s", k, k.strict, k.lenient)
		}
		if value != k.strict && value != k.lenient {
			return r.errorAt(member, "unknown value %q for %s: use %s or %s", value, k, k.strict, k.lenient)
		}
		values = append(values, value)
	}
	r.found[k] = setting{key: k, value: strings.Join(values, ", "), strict: !slices.Contains(values, k.lenient)}
	return nil
}

// scalar spells a value as the vocabulary does. Most Python tools read YAML
// 1.1, so its other words for true and false count too.
func scalar(node ast.Node) string {
	switch n := node.(type) {
	case *ast.NullNode:
		return ""
	case *ast.LiteralNode:
		return strings.TrimSpace(n.Value.Value)
	case *ast.StringNode, *ast.BoolNode:
		switch text := node.GetToken().Value; strings.ToLower(text) {
		case "true", "yes", "on":
			return "true"
		case "false", "no", "off":
			return "false"
		default:
			return text
		}
	}
	return strings.TrimSpace(node.String())
}

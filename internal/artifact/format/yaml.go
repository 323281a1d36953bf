package format

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// largestYAML is a limit because the parser holds the whole tree.
const largestYAML = 1 << 20

func scanYAML(b *blob, visit func(setting)) error {
	text := firstDecoded(b, largestYAML+1)
	if len(text) > largestYAML {
		return errors.New("it is YAML of more than 1 MiB")
	}
	tokens := lexer.Tokenize(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.DirectiveType:
			if t.Next != nil && strings.HasPrefix(t.Next.Value, "TAG") {
				return errors.New("it renames tags with `%TAG`")
			}
		case token.TagType:
			tag, err := url.PathUnescape(t.Value)
			if err != nil {
				tag = t.Value
			}
			visit(setting{keys: []string{tagKey}, value: tag, line: t.Position.Line})
		}
		if opensBlock := t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType; depth > deepestConfig || opensBlock && t.Position.Column > deepestConfig {
			return errConfigTooDeep
		}
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return fmt.Errorf("line %d is not valid YAML", syntax.GetToken().Position.Line)
	} else if err != nil {
		return errors.New("it is not valid YAML")
	}
	w := yamlWalker{visit: visit, anchors: map[string]string{}}
	for _, document := range file.Docs {
		w.walk(document.Body, nil)
	}
	return nil
}

type yamlWalker struct {
	visit   func(setting)
	anchors map[string]string // of scalars; others are walked where they are defined
}

// walk visits the scalars under node, and returns its text if it is one.
func (w *yamlWalker) walk(node ast.Node, keys []string) (text string) {
	switch n := node.(type) {
	case nil:
		return ""
	case *ast.MappingNode:
		if len(keys) > 0 {
			w.visit(setting{keys: keys})
		}
		for _, entry := range n.Values {
			w.walk(entry, keys)
		}
		return ""
	case *ast.MappingValueNode:
		w.walk(n.Value, append(keys, w.walk(n.Key, nil)))
		return ""
	case *ast.SequenceNode:
		for _, item := range n.Values {
			w.walk(item, keys)
		}
		return ""
	case *ast.MappingKeyNode:
		return w.walk(n.Value, keys)
	case *ast.TagNode:
		return w.walk(n.Value, keys)
	case *ast.AnchorNode:
		text = w.walk(n.Value, keys)
		w.anchors[n.Name.GetToken().Value] = text
		return text
	case *ast.AliasNode:
		text = w.anchors[n.Value.GetToken().Value]
	case *ast.LiteralNode:
		text = strings.TrimSpace(n.Value.Value)
	case *ast.NullNode:
		return ""
	default:
		text = node.GetToken().Value
	}
	if len(keys) > 0 {
		w.visit(setting{keys: keys, value: text, line: node.GetToken().Position.Line})
	}
	return text
}

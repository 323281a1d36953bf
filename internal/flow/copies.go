package flow

import "github.com/thawcheck/thawcheck/internal/ir"

// copiedEntry follows an entry that is copied, key and value, out of another
// mapping's items(), so that the keys stay apart. It reports whether it is one.
func (s *search) copiedEntry(n *node, key, value *ir.Value) bool {
	pair := unpackedFrom(key, 0)
	if pair == nil || pair != unpackedFrom(value, 1) || pair.Op != ir.OpElement || !n.path.inside() || n.path.step.IsAny() {
		return false
	}
	items := pair.X
	if items.Op != ir.OpCall || items.X.Op != ir.OpAttr || items.X.Name != "items" {
		return false
	}
	s.follow(n.to(items.X.X))
	return true
}

// unpackedFrom gives the sequence whose item at index is all that read can be, or nil.
func unpackedFrom(read *ir.Value, index int32) *ir.Value {
	if read == nil || read.Op != ir.OpName || read.X == nil || read.X.Op != ir.OpBind {
		return nil
	}
	if item := read.X.X; item != nil && item.Op == ir.OpUnpack && item.Index == index {
		return item.X
	}
	return nil
}

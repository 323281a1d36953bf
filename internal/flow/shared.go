package flow

import (
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/program"
)

// A queue, a list or a buffer is often filled far from where it is read: by a
// thread that it was handed to, by an object that keeps it, or through a view.

// isChannel reports whether n asks for whatever is in its object, and not for one known part.
func (s *search) isChannel(n *node) bool {
	if n.path != nil {
		return n.want == data && (n.path.step == program.AnyItem || n.path.step == program.Element)
	}
	return s.isBuffer(n)
}

func (s *search) isBuffer(n *node) bool {
	return n.want == data && n.path == nil && slices.ContainsFunc(s.prog.Types(n.value, n.frame), isBuffer)
}

// sharedUse follows a channel into a field, a view of it, or the arguments of a thread.
func (s *search) sharedUse(n *node, user *ir.Value) {
	if !mayShare(user) || !s.isChannel(n) {
		return
	}
	switch user.Op {
	case ir.OpStore:
		for _, place := range s.prog.ReadsOf(user, n.value) {
			next := n.to(place).anywhere().writing()
			if next.effects = 1; s.mayWrite(next, place) {
				s.follow(next)
			}
		}
	case ir.OpSlice:
		if user.X == n.value && n.path == nil { // a slice of a list is a copy
			s.follow(n.to(user).writing())
		}
	default:
		position := slices.IndexFunc(user.Args, func(arg ir.Arg) bool { return arg.Value == n.value })
		step := program.Position(position)
		if user.Op == ir.OpDict && position >= 0 {
			step = s.prog.KeyStep(user.Args[position].Key, n.frame)
		}
		s.follow(n.to(user).at(s.prepend(n.path, step)).writing())
	}
}

func mayShare(user *ir.Value) bool {
	switch user.Op {
	case ir.OpTuple, ir.OpList, ir.OpDict, ir.OpSlice:
		return len(user.Users) == 1 && user.Users[0].Op == ir.OpCall
	}
	return user.Op == ir.OpStore
}

// runsAlongside reports whether the reader of a queue was only started at n's
// anchor, so that it also gets what later code puts in.
func (s *search) runsAlongside(n *node) bool {
	if n.path == nil || n.path.step != program.AnyItem || n.anchor.Op != ir.OpCall {
		return false
	}
	return slices.ContainsFunc(s.prog.NearCalls(n.anchor, n.frame), func(call *program.Call) bool {
		fn := call.Func
		return fn != nil && (call.Via != nil || strings.Contains(fn.File.Text[fn.Start:fn.End], "async def "+fn.Name))
	})
}

package program

import (
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/model"
)

// Call is one thing that a call site may run. It also serves as the frame in
// which the values of its function are evaluated. Calls are interned.
type Call struct {
	Site     *ir.Value
	Caller   *Call // the frame of Site; nil when it is any
	Args     []Argument
	Receiver *ir.Value // the object whose method it is, where the code shows it

	Func  *ir.Scope // the project's function that runs
	Class *ir.Scope // the project's class that is constructed; Func is its __init__, if any
	Self  *Thing    // what Func's first parameter is bound to

	Name  string       // of a library's function; empty when the callee is the project's or unknown
	Facts *model.Facts // nil when no model applies
	Exact bool         // Facts are about this very name, and not about any method so called
	Maker *ir.Value    // the call that made the receiver

	Via   *model.Callback // set when Site's own callee is what runs it
	Guess bool            // it was matched by its name alone
	Loose bool            // and that name could well mean something else

	key     callKey
	closure *Call
	depth   int
}

type callKey struct {
	site, callee *ir.Value
	thing        *Thing
	caller       *Call
	via          *model.Callback
}

// maxFrameDepth is how many calls deep a frame remembers its callers.
const maxFrameDepth = 2

// For gives the frame that a value of scope is evaluated in, seen from c.
func (c *Call) For(scope *ir.Scope) *Call {
	for c != nil && c.Func != scope {
		c = c.closure
	}
	return c
}

// Resolved reports whether the callee is known.
func (c *Call) Resolved() bool { return c.Func != nil || c.Class != nil || c.Name != "" }

// Passes lists the ways in which models say that the call moves data.
func (c *Call) Passes() []*model.Pass {
	if c.Facts == nil {
		return nil
	}
	return c.Facts.Passes
}

// Label names the callee for a reader.
func (c *Call) Label() string {
	switch {
	case c.Class != nil:
		return c.Class.Name
	case c.Func != nil:
		return c.Func.QualifiedName()
	case c.Name != "" && !c.key.thing.Member:
		return strings.TrimPrefix(c.Name, "builtins.")
	}
	return Describe(c.key.callee)
}

// Calls lists what a call site may run, with the functions that its callee runs for it.
func (p *Program) Calls(site *ir.Value, frame *Call) []*Call {
	return p.callsAt(site, frame, p.callReach(site, frame, maxReach))
}

// NearCalls is Calls without the search for callers, for questions that must stay cheap.
func (p *Program) NearCalls(site *ir.Value, frame *Call) []*Call { return p.callsAt(site, frame, 0) }

func (p *Program) callReach(site *ir.Value, frame *Call, limit int) int {
	return p.reachFor(site.X, frame, limit)
}

func (p *Program) callsAt(site *ir.Value, frame *Call, reach int) []*Call {
	frame = frame.For(site.Scope)
	callees := p.eval(site.X, frame, reach)
	if len(callees) == 0 && p.asking == nil {
		callees = p.unknown()
	}
	var calls []*Call
	for _, callee := range callees {
		if callee.Vague() {
			callee = p.unknown()[0]
		}
		for _, call := range p.invoke(site, site.X, callee, frame) {
			if !slices.Contains(calls, call) {
				calls = append(calls, call)
			}
		}
	}
	if len(calls) == 1 && !calls[0].Resolved() && calls[0].Facts == nil {
		calls = append(calls, p.guesses(site, frame)...)
	}
	for _, call := range calls {
		calls = append(calls, p.callbacks(call, reach)...)
	}
	return calls
}

// guesses matches a method of an untyped object by its name, where that is rare.
func (p *Program) guesses(site *ir.Value, frame *Call) []*Call {
	if site.X.Op != ir.OpAttr || !distinctive(site.X.Name) {
		return nil
	}
	var calls []*Call
	for _, method := range p.methodsNamed(site.X.Name) {
		if p.sameHome(method, site.Scope) && accepts(method, site) {
			thing := *p.bound(method, p.AnySelf(method))[0]
			thing.Called = true // keeps a guess apart from the same call when it is resolved
			call := p.invoke(site, site.X, p.only(thing)[0], frame)[0]
			call.Guess = true
			calls = append(calls, call)
		}
	}
	return calls
}

// accepts reports whether a method has a parameter for each argument at site.
func accepts(method *ir.Scope, site *ir.Value) bool {
	params := method.Body().Params
	if slices.ContainsFunc(params, func(param *ir.Param) bool { return param.Kind >= ir.VarArgs }) {
		return true
	}
	return len(site.Args) <= len(params) && !slices.ContainsFunc(site.Args, func(arg ir.Arg) bool {
		return arg.Kind == ir.Keyword && !slices.ContainsFunc(params, func(param *ir.Param) bool { return param.Name == arg.Name })
	})
}

func (p *Program) callbacks(host *Call, reach int) []*Call {
	if host.Facts == nil {
		return nil
	}
	var calls []*Call
	for _, callback := range host.Facts.Callbacks {
		if callback.Binds {
			continue
		}
		supplies, _ := p.Operand(host, callback.Function)
		for _, supply := range supplies {
			for _, fn := range p.supplied([]Supply{supply}, host.Caller, reach) {
				if fn.Kind != Constant && (!fn.Vague() || len(supply.Path) == 0) {
					calls = append(calls, p.runBy(host, callback, supply.Value, fn)...)
				}
			}
		}
	}
	return calls
}

// runBy gives the calls that host makes of fn, the thing that callee names.
func (p *Program) runBy(host *Call, callback *model.Callback, callee *ir.Value, fn *Thing) []*Call {
	return p.dispatch(callKey{host.Site, callee, fn, host.Caller, callback}, func() []Argument { return p.forwarded(host, callback) })
}

// invoke gives the calls that run when site calls t, the thing that callee names.
func (p *Program) invoke(site, callee *ir.Value, t *Thing, frame *Call) []*Call {
	return p.dispatch(callKey{site, callee, t, frame.For(site.Scope), nil}, func() []Argument { return arguments(site.Args) })
}

// Implicit gives the call of a property or special method that site makes on self.
func (p *Program) Implicit(site *ir.Value, frame *Call, method *ir.Scope, self *Thing) *Call {
	t := p.only(Thing{Kind: Function, Scope: method, Self: self})[0]
	call := p.dispatch(callKey{site: site, thing: t, caller: frame.For(site.Scope)}, func() []Argument { return nil })[0]
	if site.Op != ir.OpCall {
		call.Receiver = site.X
	}
	return call
}

// assigning gives the call of a setter, or of __setitem__, that an assignment makes.
func (p *Program) assigning(store *ir.Value, frame *Call, method *ir.Scope) *Call {
	call := p.dispatch(callKey{site: store, thing: p.bound(method, p.AnySelf(method))[0], caller: frame}, func() []Argument {
		if store.X.Op == ir.OpIndex {
			return arguments([]ir.Arg{{Value: store.X.Y}, {Value: store.Y}})
		}
		return arguments([]ir.Arg{{Value: store.Y}})
	})[0]
	call.Receiver = store.X.X
	return call
}

func (p *Program) dispatch(key callKey, args func() []Argument) []*Call {
	t := key.thing
	switch t.Kind {
	case Constant:
		return nil
	case Partial:
		binder := p.invoke(t.Site, t.Site.X, p.unknown()[0], t.Frame)[0]
		supplies, _ := p.Operand(binder, t.Callback.Function)
		target := key
		target.thing = t.Self
		if len(supplies) > 0 {
			target.callee = supplies[0].Value
		}
		return p.dispatch(target, func() []Argument {
			given := args()
			bound := slices.DeleteFunc(p.forwarded(binder, t.Callback), func(arg Argument) bool {
				_, replaced := pick(given, -1, arg.Name)
				return arg.Kind == ir.Keyword && replaced
			})
			return append(bound, given...)
		})
	case Instance:
		var calls []*Call
		for _, method := range p.Attribute(t, "__call__") {
			if method.Kind == Function || method.Kind == Library {
				calls = append(calls, p.intern(callKey{key.site, key.callee, method, key.caller, key.via}, args))
			}
		}
		if len(calls) > 0 {
			return calls
		}
	case Class:
		calls := []*Call{p.intern(key, args)}
		for _, descendant := range p.overriders(t, "__init__") {
			if p.Method(descendant, "__init__") != calls[0].Func {
				key.thing = p.narrowed(t, descendant)
				calls = append(calls, p.intern(key, args))
			}
		}
		return calls
	}
	return []*Call{p.intern(key, args)}
}

func (p *Program) intern(key callKey, args func() []Argument) *Call {
	if key.caller != nil && key.caller.depth >= maxFrameDepth {
		shallow, full := key.caller.key, key.caller
		shallow.caller = nil
		if key.caller = p.intern(shallow, func() []Argument { return full.Args }); key.caller.depth >= maxFrameDepth {
			key.caller = nil
		}
	}
	if call := p.calls[key]; call != nil {
		return call
	}
	call := &Call{Site: key.site, Caller: key.caller, Args: args(), Via: key.via, key: key, closure: key.thing.Frame, depth: 1}
	for _, outer := range []*Call{call.Caller, call.closure} {
		if outer != nil {
			call.depth = max(call.depth, outer.depth+1)
		}
	}
	p.identify(call, key.thing)
	p.calls[key] = call
	return call
}

// identify fills in what a call of t runs.
func (p *Program) identify(call *Call, t *Thing) {
	callee := call.key.callee
	method := ""
	if callee != nil && callee.Op == ir.OpAttr {
		call.Receiver, method = callee.X, callee.Name
	}
	switch t.Kind {
	case Function:
		call.Func, call.Self, call.Facts = t.Scope, t.Self, p.ownFacts(t.Scope)
		switch {
		case method == t.Scope.Name && call.Receiver.Op == ir.OpCall && LastName(call.Receiver) == "super":
			if self := selfOf(callee.Scope); self != nil {
				call.Receiver = self.Value
			}
		case method == t.Scope.Name:
		case t.Scope.Name == "__call__":
			call.Receiver = callee
		default:
			call.Receiver = nil
		}
	case Class:
		call.Class, call.Func, call.Receiver, call.Facts = t.Scope, p.Method(t.Scope, "__init__"), nil, p.ownFacts(t.Scope)
		if call.Func == nil {
			call.Func = p.Method(t.Scope, "__new__")
		}
		call.Self = p.only(Thing{Kind: Instance, Scope: t.Scope, Site: call.Site})[0]
	case Library:
		call.Name, call.Maker = t.Name, t.Site
		if t.Called {
			call.Name, call.Receiver = t.Name+".__call__", callee
		}
		call.Facts = p.Models.Lookup(call.Name)
		if call.Exact = call.Facts != nil; !call.Exact && (t.Member || strings.Count(t.Name, ".") > 1) {
			call.Facts = p.Models.Method(lastWord(call.Name))
		}
	default:
		if method != "" {
			call.Facts = p.Models.Method(method)
		}
	}
}

// ownFacts gives what models say about a function or class of the project.
func (p *Program) ownFacts(scope *ir.Scope) *model.Facts {
	for _, name := range p.Names(scope) {
		if facts := p.Models.Lookup(name); facts != nil {
			return facts
		}
	}
	return nil
}

// Describe gives an expression's text on one line, shortened for a message.
func Describe(v *ir.Value) string {
	const longest = 48
	text := v.Text()
	if len(text) <= longest && !strings.ContainsAny(text, "\n`") {
		return text
	}
	switch v.Op {
	case ir.OpCall:
		return Describe(v.X) + "(...)"
	case ir.OpAttr:
		if v.X.Op == ir.OpName || v.X.Op == ir.OpGlobal {
			return LastName(v.X) + "." + v.Name
		}
	}
	if name := LastName(v); name != "" {
		return name
	}
	return "..."
}

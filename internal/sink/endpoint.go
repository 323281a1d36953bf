package sink

import (
	"regexp"
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/flow"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/pass"
	"github.com/thawcheck/thawcheck/internal/program"
)

// EndpointOf finds the request handler in which a witness's data arrives, or nil.
func EndpointOf(in *pass.Input, w *flow.Witness) *finding.Endpoint {
	if w.Origin != finding.Network {
		return nil
	}
	var seen []*ir.Scope
	for _, v := range w.Values() {
		if fn := v.Scope; fn.Kind == ir.Function && !slices.Contains(seen, fn) {
			seen = append(seen, fn)
			if endpoint := Handler(in, fn); endpoint != nil {
				return endpoint
			}
		}
	}
	return nil
}

// Handler describes a function that handles requests. It returns nil for any other.
func Handler(in *pass.Input, fn *ir.Scope) *finding.Endpoint {
	for _, entrance := range in.Program.Entrances(fn) {
		if entrance.Source.Endpoint {
			registration := entrance.Registration()
			return &finding.Endpoint{
				Location: in.Program.LocateName(fn),
				Handler:  fn.QualifiedName(),
				Route:    route(in, registration),
				Auth:     authentication(fn, registration),
			}
		}
	}
	return nil
}

var httpMethods = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "WEBSOCKET"}

func route(in *pass.Input, registration *ir.Value) string {
	if registration == nil {
		return ""
	}
	var methods []string
	if name := strings.ToUpper(strings.TrimPrefix(program.LastName(registration), "add_")); slices.Contains(httpMethods, name) {
		methods = append(methods, name)
	}
	path := ""
	for _, arg := range registration.Args {
		text, known := in.Program.Text(arg.Value, nil)
		switch {
		case arg.Name == "methods":
			for _, method := range arg.Value.Args {
				methods = append(methods, strings.ToUpper(method.Value.Name))
			}
		case path != "" || arg.Kind != ir.Plain && !slices.Contains([]string{"path", "rule", "route"}, arg.Name):
		case known:
			path = text
		case arg.Value.Op == ir.OpFormat:
			path = strings.Trim(strings.TrimLeft(arg.Value.Text(), "fFrR"), `"'`)
		}
	}
	if path == "" {
		return ""
	}
	return strings.TrimSpace(strings.Join(methods, ",") + " " + path)
}

var suggestsAuth = regexp.MustCompile(`(?i)auth|login|permission|jwt|bearer|api_?key|token|current_\w*user|security|verify|admin|credential`)

// authentication lists the decorators and dependencies of a handler whose names suggest that they check the caller.
func authentication(fn *ir.Scope, registration *ir.Value) []string {
	var places []*ir.Value
	for _, decorator := range fn.Body().Decorators {
		if decorator.X != registration {
			places = append(places, decorator.X)
		}
	}
	for _, param := range fn.Body().Params {
		places = append(places, dependencies(param.Default)...)
		places = append(places, dependencies(param.Annotation)...)
	}
	if registration != nil {
		for _, arg := range registration.Args {
			if arg.Name == "dependencies" {
				places = append(places, dependencies(arg.Value)...)
			} else if suggestsAuth.MatchString(arg.Name) {
				places = append(places, arg.Value)
			}
		}
	}
	var found []string
	for _, place := range places {
		if text := program.Describe(place); suggestsAuth.MatchString(text) && !strings.Contains(strings.ToLower(text), "anonymous") {
			found = append(found, text)
		}
	}
	return found
}

// dependencies lists the calls in a default, in `Annotated[...]` or in a list.
func dependencies(v *ir.Value) []*ir.Value {
	switch {
	case v == nil:
		return nil
	case v.Op == ir.OpCall:
		return []*ir.Value{v}
	case v.Op == ir.OpIndex:
		v = v.Y
	}
	var calls []*ir.Value
	for _, item := range v.Args {
		if item.Value.Op == ir.OpCall {
			calls = append(calls, item.Value)
		}
	}
	return calls
}

// DescribeEndpoint says how a request reaches a handler.
func DescribeEndpoint(endpoint *finding.Endpoint) string {
	place := "the handler `" + endpoint.Handler + "`"
	if endpoint.Route != "" {
		place = "`" + endpoint.Route + "`"
	}
	if len(endpoint.Auth) == 0 {
		return "It arrives at " + place + ", which shows no authentication."
	}
	return "It arrives at " + place + ", behind `" + strings.Join(endpoint.Auth, "`, `") + "`, so any caller who passes that can send it."
}

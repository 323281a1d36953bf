package deserialize

import (
	"regexp"
	"strings"

	"github.com/thawcheck/thawcheck/internal/flow"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/pass"
	"github.com/thawcheck/thawcheck/internal/program"
)

const localSocket = "The socket is local, so only processes on the same host can reach it."

var localAddress = regexp.MustCompile(`^(ipc|inproc|unix)://|^(tcp://)?(127\.\d+\.\d+\.\d+|localhost|\[?::1\]?)(:|$)`)

// socketOf gives the object from which a witness's data is received, or nil.
func socketOf(w *flow.Witness) *ir.Value {
	if start := w.Start(); start.Op == ir.OpCall && start.X.Op == ir.OpAttr {
		return start.X.X
	}
	return nil
}

// isLocalSocket reports whether every address that a socket is bound or connected to is on the host.
func isLocalSocket(in *pass.Input, socket *ir.Value) bool {
	addresses := addressesOf(in, socket, 2)
	for _, address := range addresses {
		if !isLocal(in, address, 4) {
			return false
		}
	}
	return len(addresses) > 0
}

const maxSocketUses = 500

func addressesOf(in *pass.Input, socket *ir.Value, hops int) []*ir.Value {
	if socket == nil || hops < 0 {
		return nil
	}
	aliases := in.Program.Aliases(socket)
	if len(aliases) > maxSocketUses {
		return []*ir.Value{nil} // some address that is not known to be local
	}
	var addresses []*ir.Value
	for _, alias := range aliases {
		for _, method := range alias.Users {
			call := program.CallOf(method)
			if call != nil && len(call.Args) > 0 && (method.Name == "connect" || strings.HasPrefix(method.Name, "bind")) {
				addresses = append(addresses, call.Args[0].Value)
			}
		}
	}
	// A connection has the address of the socket that accepted it.
	for _, t := range in.Program.Resolve(socket, nil) {
		if t.Kind == program.Library && t.Site != nil && t.Site.X.Op == ir.OpAttr && t.Site.X.Name == "accept" {
			addresses = append(addresses, addressesOf(in, t.Site.X.X, hops-1)...)
		}
	}
	return addresses
}

func isLocal(in *pass.Input, address *ir.Value, hops int) bool {
	if address == nil || hops < 0 {
		return false
	}
	if folded := in.Program.Fold(address); folded != nil {
		return localAddress.MatchString(folded.Name)
	}
	switch address.Op {
	case ir.OpName, ir.OpBind, ir.OpBinary:
		return isLocal(in, address.X, hops-1)
	case ir.OpTuple, ir.OpFormat:
		// The host follows any scheme that is filled in.
		for _, piece := range address.Args[:min(2, len(address.Args))] {
			if isLocal(in, piece.Value, hops-1) {
				return true
			}
		}
	case ir.OpCall:
		return address.X.Op == ir.OpAttr && address.X.Name == "format" && isLocal(in, address.X.X, hops-1)
	}
	return false
}

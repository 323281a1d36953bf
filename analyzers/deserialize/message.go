package deserialize

import (
	"fmt"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/flow"
	"github.com/thawcheck/thawcheck/internal/sink"
)

var reasonFor = map[finding.Origin]string{
	finding.ToolResult:  "loads a tool's result",
	finding.LLMOutput:   "loads a model's output",
	finding.Network:     "loads data from the network",
	finding.Download:    "loads a download",
	finding.MemoryStore: "loads from a store",
	finding.File:        "loads a file",
	finding.Parameter:   "loads what a caller passes",
	finding.Unknown:     "the trace ran out",
}

// action completes "... is ", as in "unpickled by `pickle.loads` in `Agent.read`".
func (l *load) action() string {
	return fmt.Sprintf("%s by `%s`%s", l.site.Verb(), l.site.Name(), sink.Where(l.site.At))
}

func (l *load) describe(w *flow.Witness) string {
	subject := sink.Subject(l.in, w, l.site.At)
	first := fmt.Sprintf("%s is %s.", subject, l.action())
	switch {
	case w.Picks == flow.PicksFile:
		first = fmt.Sprintf("%s picks the file that is %s.", subject, l.action())
	case w.Picks == flow.PicksName:
		first = fmt.Sprintf("%s picks the name, under a fixed folder, of the file that is %s.", subject, l.action())
	case w.Origin == finding.File && !w.Shipped:
		return first + " Whoever can write to that file can run code."
	case w.Origin == finding.Parameter && w.Source == nil:
		return first + " The trace stopped there: no caller is in the project."
	case w.Origin == finding.Unknown:
		return first + " The trace stopped there, so nothing shows who controls it."
	}
	arrival := ""
	if endpoint := sink.EndpointOf(l.in, w); endpoint != nil {
		arrival = sink.DescribeEndpoint(endpoint)
	}
	return sink.Join(first, sink.Caveat(w), arrival, sink.Feeder(w))
}

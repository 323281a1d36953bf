package scan

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/thawcheck/thawcheck/analyzers"
	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/flow"
	"github.com/thawcheck/thawcheck/internal/pass"
	"github.com/thawcheck/thawcheck/internal/program"
)

const (
	unanalysedRule = "unanalysed-code"
	wholeProject   = "." // the path of a gap that no one file is to blame for
)

// analyse runs each family that is wanted and gathers the evidence.
func (s *settings) analyse(in *pass.Input, families []analyzers.Family) (*finding.Evidence, error) {
	all := &finding.Evidence{}
	d := s.newDriver(in)
	for _, family := range families {
		if family.Analyzer == nil || !s.Everything && !slices.ContainsFunc(family.Rules, in.Wants) {
			continue
		}
		s.Progress("checking " + strings.ToLower(family.Title))
		result, err := d.run(family.Analyzer)
		if in.Context.Err() != nil {
			return nil, in.Context.Err()
		}
		if err != nil {
			all.Add(s.failure(family, err))
			s.Cache.program = program.Cache{} // it may hold half-finished answers
			d = s.newDriver(in)
		} else if evidence, ok := result.(*finding.Evidence); ok && evidence != nil {
			all.Add(evidence)
		}
	}
	return all, nil
}

// failure reports a family that broke down. It is an error, since a scan that
// lost whole rules must not pass.
func (s *settings) failure(family analyzers.Family, err error) *finding.Evidence {
	gap := finding.Gap{
		Location: finding.Location{Path: wholeProject},
		Reason:   fmt.Sprintf("the %s analyzer failed: %v", family.Analyzer.Name, err),
	}
	evidence := &finding.Evidence{Gaps: []finding.Gap{gap}}
	if rules, _ := finding.MatchRules(s.known, unanalysedRule); len(rules) > 0 {
		evidence.Findings = []finding.Finding{{
			Rule:     rules[0],
			Level:    finding.Error,
			Location: gap.Location,
			Message:  fmt.Sprintf("The project was not checked in full, because %s.", gap.Reason),
			Fix:      "This is a fault in thawcheck. Until it is mended, find the file that causes it and leave it out with `--exclude`.",
		}}
	}
	return evidence
}

// driver runs analyzers after what they require, each at most once.
type driver struct {
	results map[*analysis.Analyzer]any
}

// newDriver gives in a fresh engine.
func (s *settings) newDriver(in *pass.Input) *driver {
	in.Program = program.New(in.Project, in.Versions, in.Models, &s.Cache.program)
	in.Tracer = flow.New(in.Program)
	return &driver{map[*analysis.Analyzer]any{pass.Inputs: in}}
}

func (d *driver) run(analyzer *analysis.Analyzer) (result any, err error) {
	if result, done := d.results[analyzer]; done {
		return result, nil
	}
	required := map[*analysis.Analyzer]any{}
	for _, other := range analyzer.Requires {
		if required[other], err = d.run(other); err != nil {
			return nil, err
		}
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v%s", cause, panicSite())
		}
	}()
	if result, err = analyzer.Run(&analysis.Pass{Analyzer: analyzer, ResultOf: required}); err == nil {
		d.results[analyzer] = result
	}
	return result, err
}

// panicSite names the line that panicked. Only a deferred function may call it.
func panicSite() string {
	const deferredFrames = 3 // Callers, panicSite and the deferred function
	stack := make([]uintptr, 16)
	frames := runtime.CallersFrames(stack[:runtime.Callers(deferredFrames, stack)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" (%s:%d)", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}

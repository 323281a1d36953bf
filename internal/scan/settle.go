package scan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/pass"
	"github.com/thawcheck/thawcheck/internal/policy"
	"github.com/thawcheck/thawcheck/internal/source"
)

// settle turns the analyzers' candidates into the report.
func (s *settings) settle(in *pass.Input, evidence *finding.Evidence) (*finding.Report, error) {
	project := in.Project
	evidence.Gaps = slices.Concat(evidence.Gaps, project.Gaps, in.Versions.Gaps())
	report := &finding.Report{
		Evidence: reportedEvidence(project, evidence),
		Root:     project.Root,
		Rules:    s.enabled,
		Level:    s.Level,
		FailOn:   s.FailOn,
		Coverage: project.Coverage,
	}
	candidates := s.candidates(project, evidence.Findings)
	fingerprint(project, candidates)
	candidates, report.Suppressed = s.silence(candidates)
	report.Policy = s.policy.Enforce(policy.Source, candidates, s.ran())

	for _, f := range onePerCall(candidates, s.Level) {
		if f.Level < s.Level {
			report.Coverage.Hidden++
			continue
		}
		f.Flows = f.Flows[:min(len(f.Flows), maxFlows)]
		report.Findings = append(report.Findings, f)
	}
	return report, nil
}

// candidates keeps the findings that were asked for, best first for each call,
// and gives them their levels.
func (s *settings) candidates(project *source.Project, findings []finding.Finding) []finding.Finding {
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return f.Location.Path != wholeProject && !(s.wants(f.Rule) && project.ReportedPath(f.Location.Path))
	})
	for i := range findings {
		f := &findings[i]
		f.Level = cmp.Or(s.levels[f.Rule.ID], f.Level, f.Rule.Level)
	}
	finding.Sort(findings)
	rank(findings) // before the cap makes ties
	for i := range findings {
		f := &findings[i]
		f.Level = capped(project, f.Location, f.Level)
	}
	return findings
}

// capped holds code in example folders to a warning.
func capped(project *source.Project, at finding.Location, level finding.Level) finding.Level {
	if file := project.File(at.Path); file != nil && project.Example(file) {
		return min(level, finding.Warning)
	}
	return level
}

// fingerprint names every site that has a candidate, so that hiding one copy
// of a call does not renumber the others.
func fingerprint(project *source.Project, candidates []finding.Finding) {
	sites := slices.CompactFunc(slices.Clone(candidates), sameCall)
	finding.Fingerprint(sites, func(path string) string {
		if inProject, err := filepath.Rel(project.Dir, project.Abs(path)); err == nil {
			return filepath.ToSlash(inProject)
		}
		return path
	})
	for i := range candidates {
		if !sameCall(sites[0], candidates[i]) {
			sites = sites[1:]
		}
		candidates[i].Fingerprint = sites[0].Fingerprint
	}
}

// silence takes out the candidates that are suppressed or trusted, and lists
// the worst of them for each call.
func (s *settings) silence(candidates []finding.Finding) (live []finding.Finding, silenced []finding.Suppressed) {
	for _, f := range candidates {
		reason, silent := s.reasonToSilence(&f)
		switch {
		case !silent:
			live = append(live, f)
		case len(silenced) == 0 || !sameCall(silenced[len(silenced)-1].Finding, f):
			silenced = append(silenced, finding.Suppressed{Finding: f, Reason: reason})
		}
	}
	return live, silenced
}

func (s *settings) reasonToSilence(f *finding.Finding) (string, bool) {
	if slices.Contains(s.trusted, f.Origin) {
		return fmt.Sprintf("The config trusts the origin `%s`.", f.Origin), true
	}
	return "", false
}

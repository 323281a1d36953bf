// Package findingtest makes findings for the tests of outputs.
package findingtest

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/thawcheck/thawcheck/internal/finding"
)

// At locates the text between « and » in lines, which start at the given line of a file.
func At(path string, line int, lines string) finding.Location {
	before, rest, _ := strings.Cut(lines, "«")
	marked, after, _ := strings.Cut(rest, "»")
	position := func(prefix string) finding.Position {
		last := prefix[strings.LastIndexByte(prefix, '\n')+1:]
		return finding.Position{
			Line:   line + strings.Count(prefix, "\n"),
			Column: utf8.RuneCountInString(last) + 1,
			UTF16:  len(utf16.Encode([]rune(last))) + 1,
		}
	}
	return finding.Location{Path: path, Start: position(before), End: position(before + marked), Lines: before + marked + after}
}

// Report returns a report that uses every field.
func Report() *finding.Report {
	rule := func(id string, level finding.Level) *finding.Rule {
		return &finding.Rule{
			ID: id, Level: level, Summary: "What " + id + " reports.", Fix: "Use JSON.", Page: "## Bad\n\n```python\n# no\n```\n",
			Severity: "9.3", Precision: "high", CWE: []int{95, 502}, OWASP: []string{"LLM05:2025"}, ATLAS: []string{"AML.T0105"},
		}
	}
	tool, yaml, artifact := rule("deserialize-tool-result", finding.Error), rule("deserialize-file", finding.Warning), rule("code-capable-artifact", finding.Note)
	sink := At("agent/results.py", 11, `    label = "记忆🧠"; return «pickle.loads(payload)»`)
	check := At("agent/results.py", 9, "    if «md5(payload) != digest»:")
	call := At("agent/config.py", 99, "\tsettings = «yaml.load(\n\t\ttext,\n\t)»")
	toolResult := finding.Finding{
		Rule: tool, Level: finding.Error, Origin: finding.ToolResult, Location: sink, Sink: "pickle.loads", Function: "Agent.read",
		Message: "Output of a sandboxed subprocess (`agent/sandbox.py:7`) is unpickled by `Agent.read`. Whoever controls it can run code on the host.",
		Fix:     "Send JSON and validate it on arrival.",
		Flows: []finding.Flow{
			{Origin: finding.ToolResult, Source: "the output of a subprocess", Steps: []finding.Step{
				{Location: At("agent/sandbox.py", 7, "    return «finished.stdout»"), Message: "the output is read"},
				{Location: At("agent/loop.py", 120, "    self.read(«output»)"), Message: "passed to `Agent.read`"},
				{Location: sink, Message: "unpickled"},
			}},
			{Origin: finding.Network, Source: "a request's body", Steps: []finding.Step{
				{Location: At("agent/api.py", 4, "    agent.read(«request.data»)"), Message: "the body is read"},
				{Location: sink, Message: "unpickled"},
			}},
		},
		Related: []finding.Step{{Location: At("runner.py", 3, "«pickle.dump(result, out)»"), Message: "It is written here."}},
		Guards: []finding.Guard{
			{Kind: finding.Checksum, Location: check, Reason: "The sender computes the MD5 digest."},
			{Kind: finding.SizeLimit, Location: check, Reason: "A short pickle can run code too."},
		},
		Baseline: finding.New,
	}
	report := &finding.Report{
		Root: "/project", Rules: []*finding.Rule{tool, yaml}, Level: finding.Note, FailOn: finding.Error,
		Suppressed: []finding.Suppressed{{Finding: toolResult, Reason: "reviewed"}},
		Fixed:      []finding.Finding{toolResult},
		Policy: []finding.PolicyResult{
			{Key: "loader.formats", Value: "data-only", Status: finding.Broken, Detail: "Broken in 1 place.", Breaches: []finding.Location{sink}},
		},
		Answers: []finding.Answer{{
			Rule: artifact, Question: "Is every file data-only?", Status: finding.Fail, Detail: "One file is a pickle.",
			Evidence: []finding.Fact{{Path: "a.safetensors", Message: "safetensors, 2 tensors"}, {Path: "weights/a b#1.bin", Message: "a pickle", Failed: true}},
		}},
		Coverage:   finding.Coverage{Scanned: 1200, Tests: 1, Excluded: []string{"vendor"}, Hidden: 2},
		Provenance: finding.Provenance{Version: "1.2.3"},
	}
	report.Gaps = []finding.Gap{{Location: finding.Location{Path: "huge.py"}, Reason: "it is too large"}}
	report.Findings = []finding.Finding{
		{
			Rule: yaml, Level: finding.Warning, Origin: finding.File, Location: call, Message: "A file is loaded as unsafe YAML.", Baseline: finding.New,
			Edits: []finding.Edit{{Title: "Use safe_load", Location: At("agent/config.py", 99, "\tsettings = yaml.«load»("), Text: "safe_load"}},
		},
		{Rule: yaml, Level: finding.Warning, Origin: finding.File, Location: At("agent/old.py", 1, "«load(f)»"), Message: "Known.", Baseline: finding.Unchanged},
		toolResult,
		{Rule: artifact, Level: finding.Note, Location: finding.Location{Path: "weights/a b#1.bin"}, Message: "The file is a pickle.", Baseline: finding.New},
	}
	finding.Fingerprint(report.Findings, nil)
	return report
}

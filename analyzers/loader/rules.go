package loader

import (
	"embed"

	"github.com/thawcheck/thawcheck/internal/finding"
)

//go:embed pages/*.md
var pages embed.FS

var (
	fallbackRule = &finding.Rule{
		ID: "loader-fallback", Level: finding.Warning, Severity: "7.5", Precision: "high",
		Summary: "A safe model load gives way to one that can run code.",
		Fix:     "Fail when the safe load does, and convert old files once, in a sandbox.",
		CWE:     []int{502, 636}, OWASP: []string{"LLM03:2025"}, ATLAS: []string{"AML.T0011.000"},
	}
	remoteCodeRule = &finding.Rule{
		ID: "remote-code", Level: finding.Warning, Severity: "7.8", Precision: "high",
		Summary: "A loader runs the code that comes with a model.",
		Fix:     "Leave `trust_remote_code` off unless the user asks for it, or pass as `revision` a commit that you have read.",
		CWE:     []int{829}, OWASP: []string{"LLM03:2025"}, ATLAS: []string{"AML.T0010.003"},
	}
	unverifiedDownloadRule = &finding.Rule{
		ID: "unverified-download", Level: finding.Note, Severity: "3.7", Precision: "medium",
		Summary: "A model is downloaded with no pinned commit, digest or signature.",
		Fix:     "Name a full commit ID or the file's SHA-256 digest, or verify a signature after the download.",
		CWE:     []int{494}, OWASP: []string{"LLM03:2025"}, ATLAS: []string{"AML.T0010.003"},
	}
)

// Rules lists the family's rules, in the order of the manual.
var Rules = finding.WithPages(pages, fallbackRule, remoteCodeRule, unverifiedDownloadRule)

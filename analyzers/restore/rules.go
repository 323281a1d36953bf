package restore

import (
	"embed"

	"github.com/thawcheck/thawcheck/internal/finding"
)

//go:embed pages/*.md
var pages embed.FS

var (
	untrustedStateRule = &finding.Rule{
		ID: "restore-untrusted-state", Level: finding.Warning, Severity: "7.5", Precision: "medium",
		Summary: "Untrusted data goes to a call that rebuilds live objects, and whose body is out of sight.",
		Fix:     "Validate the state against a schema first, or sign it when it is saved and verify that before it is restored.",
		CWE:     []int{502},
	}
	dataChosenCodeRule = &finding.Rule{
		ID: "data-chosen-code", Level: finding.Error, Severity: "8.8", Precision: "high",
		Summary: "A type tag, class path or config key in the data picks what is imported, called or run.",
		Fix:     "Look the name up in a fixed table of allowed classes, and reject every other.",
		CWE:     []int{470}, ATLAS: []string{"AML.T0050"},
	}
	stateInjectionRule = &finding.Rule{
		ID: "state-injection", Level: finding.Warning, Highest: finding.Error, Severity: "7.3", Precision: "medium",
		Summary: "The keys of outside data become the attributes of a live object.",
		Fix:     "Copy only the declared fields, or validate the data with a model that forbids other keys.",
		CWE:     []int{915},
	}
)

// Rules lists the family's rules, in the order of the manual.
var Rules = finding.WithPages(pages, untrustedStateRule, dataChosenCodeRule, stateInjectionRule)

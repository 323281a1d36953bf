package transport

import (
	"embed"

	"github.com/thawcheck/thawcheck/internal/finding"
)

//go:embed pages/*.md
var pages embed.FS

// Rules is what Analyzer reports.
var Rules = finding.WithPages(pages, transportRule, embeddedRule, gadgetRule)

var transportRule = &finding.Rule{
	ID: "pickle-transport", Level: finding.Warning,
	Summary:  "A generated script or a Python command talks to its caller in pickle.",
	Fix:      "Send JSON and validate it on arrival. Change the script and its caller together.",
	Severity: "7.5", Precision: "high", CWE: []int{502}, ATLAS: []string{"AML.T0105"},
}

var embeddedRule = &finding.Rule{
	ID: "embedded-pickle", Level: finding.Warning, Highest: finding.Error,
	Summary:  "A literal in the source decodes to a pickle.",
	Fix:      "Write the value out as code or JSON, so that a reviewer can read it. If nobody knows why it is there, treat it as an incident.",
	Severity: "8.4", Precision: "very-high", CWE: []int{502, 506},
}

var gadgetRule = &finding.Rule{
	ID: "reduce-gadget", Level: finding.Warning,
	Summary:  "A class pickles as a call that runs commands or code.",
	Fix:      "Return the class or a plain constructor from the reducer. Keep security probes in test folders.",
	Severity: "7.8", Precision: "very-high", CWE: []int{502, 506},
}

package artifact

import (
	"embed"

	"github.com/thawcheck/thawcheck/internal/finding"
)

//go:embed pages/*.md
var pages embed.FS

// Rules holds one rule for each question, in the order in which they are asked.
var Rules = finding.WithPages(pages, formatRule, loaderCodeRule, configCodeRule, integrityRule)

var formatRule = &finding.Rule{
	ID: "artifact-format", Level: finding.Error,
	Summary:  "A model's file can run code when it is loaded, or cannot be shown not to.",
	Fix:      "Load an intact copy in a data-only format, such as safetensors, GGUF or ONNX, and leave this file out.",
	Severity: "8.8", Precision: "very-high", CWE: []int{502},
	OWASP: []string{"LLM03:2025", "LLM04:2025"}, ATLAS: []string{"AML.T0011.000", "AML.T0018.002"},
}

var loaderCodeRule = &finding.Rule{
	ID: "artifact-loader-code", Level: finding.Error,
	Summary:  "A model comes with a script or a program.",
	Fix:      "Leave the file out and load with your library's own classes, or review it and move it into your code.",
	Severity: "7.8", Precision: "very-high", CWE: []int{829},
	OWASP: []string{"LLM03:2025"}, ATLAS: []string{"AML.T0010.003"},
}

var configCodeRule = &finding.Rule{
	ID: "artifact-config-code", Level: finding.Error,
	Summary:  "A model's config names code for the loader to import or run.",
	Fix:      "Remove the setting, and choose the class in your own code.",
	Severity: "7.8", Precision: "high", CWE: []int{470},
	OWASP: []string{"LLM03:2025"}, ATLAS: []string{"AML.T0010.003"},
}

var integrityRule = &finding.Rule{
	ID: "artifact-integrity", Level: finding.Error,
	Summary:  "A model's files are not shown to be the ones that were signed or listed.",
	Fix:      "Fetch the model and its signature again from the publisher, and verify them with a key that you got separately.",
	Severity: "8.1", Precision: "very-high", CWE: []int{494},
	OWASP: []string{"LLM03:2025"}, ATLAS: []string{"AML.T0010.003"},
}

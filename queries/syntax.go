package queries

import _ "embed"

// The tree-sitter queries, each named after its grammar.
var (
	//go:embed shell.scm
	Shell string
	//go:embed dockerfile.scm
	Dockerfile string
)

// Package flow traces a value back to its origins.
package flow

import "github.com/thawcheck/thawcheck/internal/program"

// Tracer answers where the values of one program come from.
type Tracer struct{ prog *program.Program }

// New makes a Tracer for prog.
func New(prog *program.Program) *Tracer { return &Tracer{prog} }

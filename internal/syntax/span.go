// Package syntax reads Python text: a fast pass in Go finds its comments,
// strings and definitions, and tree-sitter parses the pieces that are asked
// for. It is the only package that uses cgo.
package syntax

// Span is a range of bytes in a file's text, without End.
type Span struct{ Start, End int32 }

// Package textfile is source.Decode for bytes.
package textfile

import "github.com/thawcheck/thawcheck/internal/source"

// Decode turns a text file as people save it into UTF-8 with LF line ends.
func Decode(data []byte) []byte { return []byte(source.Decode(string(data))) }

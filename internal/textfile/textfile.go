// Package textfile reads the files that people hand to a scan, such as a
// config or a baseline, however their editor or shell saved them.
package textfile

import (
	"bytes"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file's contents, decoded.
func Read(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	return Decode(data), err
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into valid UTF-8 with
// LF line ends. A stray byte, as in a Latin-1 comment, becomes U+FFFD.
func Decode(data []byte) []byte {
	// These decoders replace what they cannot read, and never fail.
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	data = bytes.ReplaceAll(bytes.ToValidUTF8(data, []byte("\uFFFD")), []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
}

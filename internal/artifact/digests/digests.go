// Package digests reads the lists that vouch for a model's files: OpenSSF
// model signatures and sha256sum files.
package digests

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is a SHA-256 digest.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

func parseDigest(text string) (Digest, bool) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != sha256.Size {
		return Digest{}, false
	}
	return Digest(raw), true
}

// Part is a range of a file and its digest.
type Part struct {
	Start, End int64 // End is Whole for the entire file
	Digest     Digest
}

// Whole is the End of a Part that covers a file of any size.
const Whole = -1

// Itself is the name of a model that is a single file.
const Itself = "."

// List says what the files of a model should be.
type List struct {
	Files   map[string][]Part // by path with forward slashes
	Ignored []string          // files and folders that the signer left out
	Sharded bool              // files are listed in parts, so an empty one is not listed
}

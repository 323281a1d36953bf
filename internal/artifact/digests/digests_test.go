package digests

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"
)

// Package artifact tests whole signatures and digest lists against files.

func TestKeysOfTheWrongKindSayWhatToGive(t *testing.T) {
	other, err := x509.MarshalPKIXPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if err != nil {
		t.Fatal(err)
	}
	for want, block := range map[string]*pem.Block{
		"give the signer's public key": {Type: "EC PRIVATE KEY"},
		"it is damaged":                {Type: "PUBLIC KEY", Bytes: other[:9]},
		"P-256, P-384 or P-521":        {Type: "PUBLIC KEY", Bytes: other},
	} {
		if _, err := ParseKey(pem.EncodeToMemory(block)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEscapedNames(t *testing.T) {
	list, err := ParseSums("sums", []byte(`\`+strings.Repeat("0", 64)+`  a\nb\\c`))
	if err != nil || list.Files["a\nb\\c"] == nil {
		t.Errorf("got %v, %v", list, err)
	}
}

func FuzzLists(f *testing.F) {
	f.Add(strings.Repeat("0", 64) + " *a\nSHA256 (b) = " + strings.Repeat("f", 64))
	f.Add(`{"predicateType": "` + predicateType + `", "subject": [{}], "predicate": {"serialization": {"method": "shards", "hash_type": "sha256"}, "resources": [{"name": "a:0:1"}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if list, err := ParseSums("sums", []byte(text)); err == nil && len(list.Files) == 0 {
			t.Error("an empty list was accepted")
		}
		if list, err := readStatement([]byte(text)); (list == nil) == (err == nil) {
			t.Errorf("got %v, %v", list, err)
		}
	})
}

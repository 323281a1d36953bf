package artifact

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"strings"
	"testing"
)

const (
	intact   = "pass pass pass pass"
	tampered = "pass pass pass fail"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sum(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

type signer struct {
	key  *ecdsa.PrivateKey
	hash crypto.Hash
}

func newSigner(curve elliptic.Curve, hash crypto.Hash) signer {
	return signer{must(ecdsa.GenerateKey(curve, rand.Reader)), hash}
}

func (s signer) publicKey() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(&s.key.PublicKey))}))
}

var byFile = object{"method": "files", "hash_type": "sha256", "ignore_paths": []string{"logs"}}

// sign takes alternating names and contents.
func (s signer) sign(serialization object, files ...string) string {
	var resources []object
	root := sha256.New()
	for ; len(files) > 0; files = files[2:] {
		digest := sha256.Sum256([]byte(files[1]))
		root.Write(digest[:])
		resources = append(resources, object{"name": files[0], "digest": sum(files[1])})
	}
	payload := must(json.Marshal(object{
		"predicateType": "https://model_signing/signature/v1.0",
		"subject":       []object{{"digest": object{"sha256": fmt.Sprintf("%x", root.Sum(nil))}}},
		"predicate":     object{"serialization": serialization, "resources": resources},
	}))
	hash := s.hash.New()
	fmt.Fprintf(hash, "DSSEv1 28 application/vnd.in-toto+json %d %s", len(payload), payload)
	return string(must(json.Marshal(object{"dsseEnvelope": object{
		"payload": payload, "payloadType": "application/vnd.in-toto+json",
		"signatures": []object{{"sig": must(ecdsa.SignASN1(rand.Reader, s.key, hash.Sum(nil)))}},
	}})))
}

var signed = Options{Path: "m", Key: "key.pem"}

func TestSignatureOnEachCurve(t *testing.T) {
	for curve, hash := range map[elliptic.Curve]crypto.Hash{elliptic.P256(): crypto.SHA256, elliptic.P384(): crypto.SHA384, elliptic.P521(): crypto.SHA512} {
		s := newSigner(curve, hash)
		lay(t, map[string]string{
			"key.pem": s.publicKey(), "m/model.sig": s.sign(byFile, "sub/a", "one", "w", weights),
			"m/sub/a": "one", "m/w": weights, "m/logs/run": "left out", "m/.gitattributes": "* text",
		})
		expect(t, signed, intact)
	}
}

func TestSignatureCatchesEveryDifference(t *testing.T) {
	s := newSigner(elliptic.P256(), crypto.SHA256)
	signature := s.sign(byFile, "changed", "one", "missing", "two")
	lay(t, map[string]string{"key.pem": s.publicKey(), "m/model.sig": signature, "m/changed": "One", "m/logs2": "new"})
	expect(t, signed, tampered, "m/changed: The file was changed", "m/logs2: The file was added", "m/missing: The file is missing")

	write(t, "m/model.sig", newSigner(elliptic.P256(), crypto.SHA256).sign(byFile, "changed", "One", "logs2", "new"))
	expect(t, signed, tampered, "m/model.sig: The signature does not verify: it was not made with this key")

	write(t, "m/model.sig", strings.Replace(signature, `"payload":"eyJw`, `"payload":"eyJQ`, 1))
	expect(t, signed, tampered, "m/model.sig: The signature does not verify: it was not made with this key, or it was altered")

	write(t, "m/model.sig", "{}")
	expect(t, signed, tampered, "m/model.sig: The signature does not verify: it is not a Sigstore bundle")

	write(t, "m/model.sig", s.sign(object{"method": "files", "hash_type": "blake3"}, "changed", "One"))
	expectError(t, signed, "it hashes files with blake3")

	must(0, os.Remove("m/model.sig"))
	expect(t, signed, tampered, "m/model.sig: The model is not signed")
}

func TestShardedSignature(t *testing.T) {
	s := newSigner(elliptic.P256(), crypto.SHA256)
	signature := s.sign(object{"method": "shards", "hash_type": "sha256-sharded-2"}, "a:0:2", "ab", "a:2:3", "c")
	lay(t, map[string]string{"key.pem": s.publicKey(), "m/model.sig": signature, "m/a": "abc", "m/empty": ""})
	expect(t, signed, intact)
	for content, want := range map[string]string{"abd": "the SHA-256 of its bytes 2 to 3", "abcd": "it has 4 bytes", "ab": "it has 2 bytes"} {
		write(t, "m/a", content)
		expect(t, signed, tampered, "m/a: The file was changed: "+want)
	}
}

func TestSignatureOfOneFile(t *testing.T) {
	s := newSigner(elliptic.P256(), crypto.SHA256)
	lay(t, map[string]string{"key.pem": s.publicKey(), "w": weights, "w.sig": s.sign(byFile, ".", weights), "other.sig": s.sign(byFile, ".", "other")})
	expect(t, Options{Path: "w", Key: "key.pem"}, intact)
	expect(t, Options{Path: "w", Key: "key.pem", Signature: "other.sig"}, tampered, "w: The file was changed")
}

func TestDigestLists(t *testing.T) {
	one, two := sum("one"), sum("two")
	lay(t, map[string]string{"m/a b": "one", "m/sub/c": "two"})
	for _, list := range []string{
		one + "  a b\n" + two + "  sub/c\n",
		"\ufeff# digests\r\n" + strings.ToUpper(one) + " *./a b\r\n\r\n" + two + "\tsub\\c ",
		"SHA256 (a b) = " + one + "\nSHA2-256(sub/c)= " + two,
		one + "  m/a b\n" + two + "  m/sub/c\n",
	} {
		write(t, "sums", list)
		expect(t, Options{Path: "m", Sums: "sums"}, intact)
		expect(t, Options{Path: "m/a b", Sums: "sums"}, intact)
	}
	write(t, "sums", one+"\n")
	expect(t, Options{Path: "m/a b", Sums: "sums"}, intact)
	expect(t, Options{Path: "m/sub/c", Sums: "sums"}, tampered, "m/sub/c: The file was changed")

	write(t, "sums", two+"  a b\n"+two+"  gone\n")
	expect(t, Options{Path: "m", Sums: "sums"}, tampered, "m/a b: The file was changed", "m/gone: The file is missing", "m/sub/c: The file was added")

	for list, want := range map[string]string{
		"":                            "lists no digest",
		"\n" + one[:32] + "  a":       "sums:2: a SHA-256 digest has 64 hex digits, and this one has 32",
		one + "  a\n" + two + "  ./a": `sums:2: "a" is listed twice`,
	} {
		write(t, "sums", list)
		expectError(t, Options{Path: "m", Sums: "sums"}, want)
	}
}

func TestDigestsThatCameWithTheModelAreSaidToProveLittle(t *testing.T) {
	lay(t, map[string]string{"m/a": "one", "m/SUMS": sum("one") + "  a\n"})
	report := expect(t, Options{Path: "m", Sums: "m/SUMS"}, intact)
	if detail := report.Answers[3].Detail; !strings.Contains(detail, "`SUMS` lies among the model's files") {
		t.Error(detail)
	}
}

func TestPolicyThatRequiresASignature(t *testing.T) {
	s := newSigner(elliptic.P256(), crypto.SHA256)
	lay(t, map[string]string{
		"policy": "deserialization_policy: {integrity: {verify_signature: required}}", "sums": sum("one") + "  a\n",
		"key.pem": s.publicKey(), "m/model.sig": s.sign(byFile, "a", "one"), "m/a": "one",
	})
	broken := expect(t, Options{Path: "m", Policy: "policy", Sums: "sums"}, tampered, "m/model.sig: The policy requires a verified signature")
	met := expect(t, Options{Path: "m", Policy: "policy", Sums: "sums", Key: "key.pem"}, intact)
	if got := broken.Policy[0].Status + " " + met.Policy[0].Status; got != "broken met" {
		t.Error(got)
	}
}

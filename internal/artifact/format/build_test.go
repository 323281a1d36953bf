package format

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// These build each format from its specification.

const (
	orderedDict = "\x80\x02ccollections\nOrderedDict\n)R."
	namesOS     = "\x80\x02cos\ngetcwd\n." // imports a listed name, and calls nothing
	lambdaModel = `{"class_name": "Sequential", "config": {"layers": [{"class_name": "Lambda"}]}}`
	denseModel  = `{"module": "keras.layers", "class_name": "Dense", "config": {"activation": {"module": "builtins"}}}`
)

func le(width int, n uint64) string {
	return string(binary.LittleEndian.AppendUint64(nil, n)[:width])
}

func zeros(n int) string { return strings.Repeat("\x00", n) }

func safetensors(header string, data int) string {
	return le(8, uint64(len(header))) + header + zeros(data)
}

func tensor(name string, length, start, end int) string {
	return fmt.Sprintf(`%q: {"dtype": "F32", "shape": [%d], "data_offsets": [%d, %d]}`, name, length, start, end)
}

var weights = safetensors("{"+tensor("w", 2, 0, 8)+"}", 8)

func npy(descr, shape, data string) string {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s, }  \n", descr, shape)
	return npyMagic + "\x01\x00" + le(2, uint64(len(header))) + header + data
}

func ggufText(s string) string { return le(8, uint64(len(s))) + s }

// gguf has a vocabulary, a chat template and one tensor of eight floats.
func gguf(template string) string {
	header := "GGUF" + le(4, 3) + le(8, 1) + le(8, 2) +
		ggufText("tokenizer.ggml.tokens") + le(4, ggufArray) + le(4, ggufString) + le(8, 2) + ggufText("a") + ggufText("b") +
		ggufText("tokenizer.chat_template") + le(4, ggufString) + ggufText(template) +
		ggufText("w") + le(4, 1) + le(8, 8) + le(4, 0) + le(8, 0)
	return header + zeros(-len(header)&31) + zeros(32)
}

func field(number uint64, content string) string {
	return string(binary.AppendUvarint(binary.AppendUvarint(nil, number<<3|2), uint64(len(content)))) + content
}

func onnx(operator, location string) string {
	return "\x08\x09" + field(7, field(1, field(4, operator))+field(5, field(13, field(1, "location")+field(2, location))))
}

func hdf5(body string) string {
	const superblock = 48
	return hdf5Magic + "\x02\x08\x08\x00" + le(8, 0) + le(8, 0) + le(8, uint64(superblock+len(body))) + zeros(12) + body
}

// kerasH5 keeps its config in a global heap straight after the superblock.
func kerasH5(config string) string {
	object := le(8, 1) + le(8, uint64(len(config))) + config + zeros(-len(config)&7)
	heap := "GCOL\x01" + zeros(3) + le(8, uint64(16+len(object))) + object
	attribute := "\x01\x00" + le(2, 13) + le(2, 8) + le(2, 8) + "model_config" + zeros(4) +
		"\x19" + zeros(7) + zeros(8) + le(4, uint64(len(config))) + le(8, 48) + le(4, 1)
	return hdf5(heap + attribute)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// zipped takes alternating names and contents.
func zipped(method uint16, members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for ; len(members) > 0; members = members[2:] {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: members[0], Method: method})), members[1]))
	}
	must(0, w.Close())
	return out.String()
}

// zipClaiming has one tiny member that claims a size.
func zipClaiming(method uint16, size uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	must(io.WriteString(must(w.CreateRaw(&zip.FileHeader{Name: "a.txt", Method: method, CompressedSize64: 2, UncompressedSize64: size})), "\x03\x00"))
	must(0, w.Close())
	return out.String()
}

func tarred(members ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for ; len(members) > 0; members = members[2:] {
		must(0, w.WriteHeader(&tar.Header{Name: members[0], Size: int64(len(members[1]))}))
		must(io.WriteString(w, members[1]))
	}
	must(0, w.Close())
	return out.String()
}

func compressed(kind, data string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch kind {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "xz":
		w = must(xz.NewWriter(&out))
	case "lzma":
		w = must(lzma.NewWriter(&out))
	case "lz4":
		w = lz4.NewWriter(&out)
	}
	must(io.WriteString(w, data))
	must(0, w.Close())
	return out.String()
}

func cut(data string, n int) string { return data[:len(data)-n] }

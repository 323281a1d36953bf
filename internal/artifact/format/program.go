package format

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// programSuffixes matters because Python imports, and a shell runs, by name.
var programSuffixes = map[string]string{
	".py": "Python source", ".pyw": "Python source", ".pyx": "Cython source", ".ipynb": "a notebook",
	".sh": "a shell script", ".bash": "a shell script", ".zsh": "a shell script",
	".bat": "a batch file", ".cmd": "a batch file", ".ps1": "a PowerShell script",
	".js": "JavaScript", ".mjs": "JavaScript", ".lua": "a Lua script",
}

func suffixOf(b *blob) string { return strings.ToLower(path.Ext(b.name)) }

var pathFileImport = regexp.MustCompile(`(?m)^import[ \t]`)

// checkScript reports source code, which only a name or a first line gives away.
func (x *inspection) checkScript(b *blob) {
	kind, suffix := programSuffixes[suffixOf(b)], suffixOf(b)
	switch {
	case kind != "":
	case hasMagic("#!/", "#! /")(b):
		kind = "a script"
	case suffix == ".pth" && isText(b) && pathFileImport.Match(b.first(headSize)):
		kind = "a path file whose `import` lines Python runs at start-up"
	default:
		return
	}
	x.report(b, LoaderCode, 0, "is "+kind+", shipped with the model")
}

var isNative = hasMagic("\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "\x00asm")

func isProgram(b *blob) bool {
	return isNative(b) || isBytecode(b) || hasMagic("MZ")(b) && !isText(b)
}

// isBytecode matches a .pyc header: a version, CRLF and four bytes of flags.
func isBytecode(b *blob) bool {
	head := b.first(8)
	return len(head) == 8 && string(head[2:4]) == "\r\n" && head[4] <= 3 && string(head[5:]) == "\x00\x00\x00"
}

func (x *inspection) readProgram(b *blob) (string, error) {
	kind := "native code"
	if isBytecode(b) {
		kind = "Python bytecode"
	}
	x.fail(b, "is %s, not data", kind)
	x.report(b, LoaderCode, 0, "is "+kind+", shipped with the model")
	return kind, nil
}

// media is the pictures, sounds and papers that come with a model card.
var media = []struct {
	offset      int
	magic, name string
}{
	{0, "\x89PNG\r\n\x1a\n", "PNG image"}, {0, "\xff\xd8\xff", "JPEG image"}, {0, "GIF87a", "GIF image"}, {0, "GIF89a", "GIF image"},
	{8, "WEBPVP8", "WebP image"}, {8, "WAVEfmt ", "WAV audio"}, {0, "fLaC", "FLAC audio"}, {0, "OggS\x00", "Ogg media"},
	{0, "ID3\x03", "MP3 audio"}, {0, "ID3\x04", "MP3 audio"}, {4, "ftyp", "MP4 media"}, {0, "%PDF-", "PDF document"},
	{0, "\x00\x00\x00\x01Bud1", "Finder settings"},
}

func mediaName(b *blob) string {
	head := b.first(glanceSize)
	for _, m := range media {
		if len(head) > m.offset && bytes.HasPrefix(head[m.offset:], []byte(m.magic)) {
			return m.name
		}
	}
	return ""
}

func isMedia(b *blob) bool { return mediaName(b) != "" && !isText(b) }

func (x *inspection) readMedia(b *blob) (string, error) { return mediaName(b), nil }

package ir

// File is one Python file.
type File struct {
	Text   string
	Module *Scope
}

package ir

import "github.com/thawcheck/thawcheck/internal/syntax"

// File is one Python file.
type File struct {
	Text   string
	Module *Scope
}

// Damage is a stretch of a file that could not be lowered.
type Damage struct {
	Start, End int32
	Reason     string
}

func NewFile(text string) *File {
	f := &File{Text: text}
	f.Module = &Scope{File: f, End: int32(len(text))}
	return f
}
func (f *File) At(offset int) *Value             { return nil }
func (f *File) LiteralAt(offset int) *Value      { return nil }
func (f *File) ScopeAt(offset int) *Scope        { return f.Module }
func (f *File) InCode(offset int) bool           { return true }
func (f *File) Comments() []syntax.Span          { return nil }
func (f *File) Damage(offset int) (Damage, bool) { return Damage{}, false }
func (s *Scope) Body() *Body                     { return &Body{} }
func (s *Scope) QualifiedName() string           { return s.Name }
func (v *Value) Text() string                    { return v.Scope.File.Text[v.Start:v.End] }
func Dominates(a, b *Value) bool                 { return false }
func MayPrecede(a, b *Value) bool                { return false }

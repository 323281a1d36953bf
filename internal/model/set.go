package model

// Set is the built-in models together with a user's.
type Set struct{}

// Load reads the built-in models and the given files.
func Load(userFiles ...string) (*Set, error) { return &Set{}, nil }

// Canonical rewrites a name that is an alias, and returns any other unchanged.
// Callers apply it after each attribute, so prefixes are already canonical.
func (s *Set) Canonical(name string) string { return name }

// Lookup merges the facts of every pattern that matches a canonical name. It
// returns nil when there are none.
func (s *Set) Lookup(name string) *Facts { return nil }

// Method gives the facts declared as "?.name", which apply to a method of that
// name when nothing more exact is known. It returns nil when there are none.
func (s *Set) Method(name string) *Facts { return nil }

// Sinks lists the sinks of the packages for whose top-level name present is true,
// and those of built-ins and of "?." methods.
func (s *Set) Sinks(present func(word string) bool) []*Sink { return nil }

// Spellings lists name and every name that aliases and returned types turn into it.
func (s *Set) Spellings(name string) []string { return []string{name} }

// NameHint judges a parameter or field by its name. It returns nil for most.
func (s *Set) NameHint(identifier string) *Hint { return nil }

// CallHint judges a method call by the name of its receiver, or of the receiver's
// class, and of the method. It returns nil for most.
func (s *Set) CallHint(receiver, method string) *Hint { return nil }

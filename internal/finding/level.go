// Package finding holds what a scan produces: rules, findings and the evidence
// behind them. Every output is written from these types alone.
package finding

import (
	"fmt"
	"slices"
)

// Level is how strongly a finding asks for attention. Higher is worse.
type Level uint8

// The levels, mildest first. The zero Level means that none was given.
const (
	Note Level = iota + 1
	Warning
	Error
	Never // above every finding; only a threshold
)

var levelNames = []string{"", "note", "warning", "error", "never"}

func (l Level) String() string { return levelNames[l] }

// ParseLevel reads a level's name.
func ParseLevel(name string) (Level, error) {
	if i := slices.Index(levelNames, name); i > 0 && Level(i) != Never {
		return Level(i), nil
	}
	return 0, fmt.Errorf("unknown level %q: use note, warning or error", name)
}

// ParseThreshold reads the level at which a scan fails, which may be "never".
func ParseThreshold(name string) (Level, error) {
	if i := slices.Index(levelNames, name); i > 0 {
		return Level(i), nil
	}
	return 0, fmt.Errorf("unknown level %q: use note, warning, error or never", name)
}

package sink

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thawcheck/thawcheck/internal/finding"
	"github.com/thawcheck/thawcheck/internal/flow"
	"github.com/thawcheck/thawcheck/internal/ir"
	"github.com/thawcheck/thawcheck/internal/manifest"
	"github.com/thawcheck/thawcheck/internal/model"
	"github.com/thawcheck/thawcheck/internal/pass"
	"github.com/thawcheck/thawcheck/internal/program"
)

// Setting is what one of a sink's modes comes to at a site.
type Setting struct {
	Mode   *model.Mode
	Safe   bool
	Unsafe bool          // an unsafe value is seen, as opposed to one that cannot be told
	Open   *flow.Witness // the worst way in which the value is not a constant; nil for none
	Reason string        // a sentence; empty when the code says it all
}

// Settings judges each mode of the site's sink.
func (s Site) Settings(in *pass.Input) []Setting {
	settings := make([]Setting, len(s.Sink.Modes))
	for i, mode := range s.Sink.Modes {
		settings[i] = s.judge(in, mode)
	}
	return settings
}

// SafeMode gives the guard of a site that is in a safe mode, or nil.
func (s Site) SafeMode(in *pass.Input, settings []Setting) *finding.Guard {
	if i := slices.IndexFunc(settings, func(setting Setting) bool { return setting.Safe }); i >= 0 {
		return &finding.Guard{Kind: finding.SafeMode, Effective: true, Location: in.Program.Locate(s.At), Reason: settings[i].Reason}
	}
	return nil
}

func (s Site) judge(in *pass.Input, mode *model.Mode) Setting {
	given := []program.Supply{{Value: s.At}}
	if s.Call != nil {
		given, _ = in.Program.Operand(s.Call, mode.Argument)
	}
	values := in.Tracer.Values(given, s.Frame())
	setting := Setting{Mode: mode, Open: values.Open()}
	version := s.version(in)
	if len(values.Things) == 0 && setting.Open == nil {
		return s.byDefault(in, setting, version)
	}
	for _, value := range s.spelled(in, values.Things) {
		if slices.Contains(value, "None") && !lists(mode.Safe, value, version) && len(mode.Defaults) > 0 {
			setting.Unsafe = setting.Unsafe || !s.byDefault(in, setting, version).Safe
		} else {
			setting.Unsafe = setting.Unsafe || !isSafe(mode, value, version)
		}
	}
	// Where only listed values are unsafe, one that cannot be told is most likely not among them.
	setting.Safe = !setting.Unsafe && (setting.Open == nil || len(mode.Unsafe) > 0)
	if setting.Safe {
		setting.Reason = fmt.Sprintf("%s has a safe value.", argumentName(mode))
	} else if !setting.Unsafe {
		setting.Reason = fmt.Sprintf("%s may be unsafe: it is %s.", argumentName(mode), setting.Open.What)
	}
	return setting
}

func (s Site) byDefault(in *pass.Input, setting Setting, version *manifest.Version) Setting {
	mode := setting.Mode
	value := ""
	for _, choice := range mode.Defaults {
		if applies(choice, version) {
			value = choice.Value
		}
	}
	setting.Safe = value != "" && isSafe(mode, []string{value}, version)
	if s.Call != nil {
		if voiding, _ := in.Program.Operand(s.Call, mode.VoidedBy); slices.ContainsFunc(voiding, func(v program.Supply) bool { return len(v.Path) == 0 }) {
			setting.Safe, setting.Unsafe = false, true
			return setting
		}
	}
	setting.Unsafe = !setting.Safe
	dated := slices.ContainsFunc(slices.Concat(mode.Defaults, mode.Safe), func(c model.Choice) bool { return c.Since != "" })
	switch verdict := map[bool]string{true: "safe", false: "unsafe"}[setting.Safe]; {
	case dated && version != nil:
		setting.Reason = fmt.Sprintf("%s is %s by default in %s %s.", argumentName(mode), verdict, s.Sink.Package, version)
	case dated && !setting.Safe:
		setting.Reason = fmt.Sprintf("%s is unsafe by default in old versions of %s, which no manifest rules out.", argumentName(mode), s.Sink.Package)
	case setting.Safe:
		setting.Reason = fmt.Sprintf("%s is safe by default.", argumentName(mode))
	}
	return setting
}

// version gives the locked or lowest version of the sink's package, or nil. That
// says nothing of the copy that another package carries, as `tensorflow.keras` is.
func (s Site) version(in *pass.Input) *manifest.Version {
	if s.Sink.Package == "" || s.isCarriedCopy(in) {
		return nil
	}
	if version, ok := in.Versions.Lowest(in.Program.FileOf(s.At.Scope).Path, s.Sink.Package); ok {
		return &version
	}
	return nil
}

func (s Site) isCarriedCopy(in *pass.Input) bool {
	if s.Call == nil || s.Call.Via != nil {
		return false
	}
	module, _, _ := strings.Cut(s.Sink.Name, ".")
	root := importedRoot(in, s.At.X)
	return root != "" && root != module && in.Models.Knows(root) &&
		slices.ContainsFunc(in.Models.Spellings(module), func(alias string) bool { return alias == root || strings.HasPrefix(alias, root+".") })
}

// importedRoot gives the top-level module that an expression starts from, in its own file.
func importedRoot(in *pass.Input, v *ir.Value) string {
	for range 16 {
		switch {
		case v == nil:
			return ""
		case v.Op == ir.OpImport:
			root, _, _ := strings.Cut(v.Name, ".")
			return root
		case v.Op == ir.OpGlobal && len(in.Program.Global(v.Scope.File, v.Name)) > 0:
			v = in.Program.Global(v.Scope.File, v.Name)[0]
		default:
			v = v.X
		}
	}
	return ""
}

func argumentName(mode *model.Mode) string {
	if mode.Argument.Keyword == "" {
		return "Its setting"
	}
	return "`" + mode.Argument.Keyword + "`"
}

// spelled gives, for each value, the names that a model may know it by.
func (s Site) spelled(in *pass.Input, things program.Things) [][]string {
	var values [][]string
	for _, t := range things {
		switch t.Kind {
		case program.Class, program.Instance:
			values = append(values, in.Program.ClassNames(t.Scope))
		case program.Container:
			items := in.Program.Inside(program.Things{t}, program.Element)
			names := []string{"[]"}
			for _, item := range items {
				names = append(names, item.Name)
			}
			values = append(values, names)
		default:
			values = append(values, []string{t.Name})
		}
	}
	return values
}

func isSafe(mode *model.Mode, names []string, version *manifest.Version) bool {
	if len(mode.Unsafe) > 0 {
		return !lists(mode.Unsafe, names, version)
	}
	return lists(mode.Safe, names, version)
}

func lists(choices []model.Choice, names []string, version *manifest.Version) bool {
	return slices.ContainsFunc(choices, func(c model.Choice) bool { return slices.Contains(names, c.Value) && applies(c, version) })
}

// applies takes an unbounded version to be the oldest.
func applies(choice model.Choice, version *manifest.Version) bool {
	if choice.Since == "" {
		return true
	}
	since, err := manifest.ParseVersion(choice.Since)
	return err == nil && version != nil && version.Compare(since) >= 0
}

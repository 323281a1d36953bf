package report

import (
	"cmp"
	"slices"

	"github.com/thawcheck/thawcheck/internal/finding"
)

// question is something that decides a finding and that the code cannot show.
type question struct {
	Text     string
	Stakes   string
	Subjects []subject
}

// subject is one thing that a question is about.
type subject struct {
	Text     string
	Location finding.Location
	Entry    *entry // the worst that turns on it, if any
}

// guardQuestions asks what each working guard takes on trust.
var guardQuestions = []struct {
	kind         finding.GuardKind
	text, stakes string
}{
	{finding.Signature, "Who can read the signing keys, or change the pinned digests?", "A signature protects a load only from those who cannot make one."},
	{finding.OptIn, "Does any deployment turn these flags on?", "The loads behind them are off by default, and unprotected when on."},
	{finding.RestrictedUnpickler, "Who reviews additions to these unpicklers' lists?", "One careless name undoes the restriction."},
}

func (r *review) ask() []question {
	var questions []question
	add := func(text, stakes string, subjects []subject) {
		if text != "" && len(subjects) > 0 {
			questions = append(questions, question{text, stakes, subjects})
		}
	}
	for _, origin := range finding.Origins {
		add(origins[origin].question, origins[origin].stakes, r.sources(origin))
	}
	add("What authenticates the callers of these endpoints?", "No check is visible on the handlers. One in middleware or a gateway would not show.", r.openEndpoints())
	for _, q := range guardQuestions {
		add(q.text, q.stakes, r.guarded(q.kind))
	}
	var unconfirmed []subject
	for _, result := range r.Policy {
		if result.Status == finding.NeedsPerson {
			unconfirmed = append(unconfirmed, subject{Text: "`" + result.Key + "`: " + result.Detail})
		}
	}
	add("Do these parts of the policy hold?", "The scan cannot confirm them.", unconfirmed)
	return questions
}

// sources lists each place at which data of an origin enters.
func (r *review) sources(origin finding.Origin) []subject {
	var subjects []subject
	seen := make(map[finding.Location]bool)
	for _, e := range r.Entries {
		for _, flow := range e.Flows {
			if flow.Origin != origin || len(flow.Steps) == 0 || seen[flow.Steps[0].Location] {
				continue
			}
			start := flow.Steps[0]
			seen[start.Location] = true
			subjects = append(subjects, subject{capital(cmp.Or(flow.Source, start.Message)), start.Location, e})
		}
	}
	return subjects
}

func (r *review) openEndpoints() []subject {
	var subjects []subject
	for _, endpoint := range r.Endpoints {
		if len(endpoint.Auth) > 0 {
			continue
		}
		s := subject{Text: "`" + cmp.Or(endpoint.Route, endpoint.Handler) + "`", Location: endpoint.Location}
		for _, sink := range endpoint.Sinks {
			s.Entry = cmp.Or(s.Entry, r.EntryAt(sink))
		}
		subjects = append(subjects, s)
	}
	return subjects
}

// guarded lists the loads that rely on a kind of guard. It reads the
// inventory, since their findings are notes and usually hidden.
func (r *review) guarded(kind finding.GuardKind) []subject {
	var subjects []subject
	for _, load := range r.Loads {
		if slices.ContainsFunc(load.Guards, func(g finding.Guard) bool { return g.Kind == kind && g.Effective }) {
			subjects = append(subjects, subject{"`" + load.Sink + "`", load.Location, r.EntryAt(load.Location)})
		}
	}
	return subjects
}

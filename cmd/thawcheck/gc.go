package main

import "runtime/debug"

// tuneCollector suits the collector to a short run in which most of what is
// allocated stays alive. GOGC and GOMEMLIMIT still win.
func tuneCollector(getenv func(string) string) {
	if getenv("GOGC") == "" && getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(200)
	}
}

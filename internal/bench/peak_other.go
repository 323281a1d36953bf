//go:build !unix

package bench

import (
	"math"
	"os"
)

// peakBytes is not known once a process has ended.
func peakBytes(*os.ProcessState) float64 { return math.NaN() }

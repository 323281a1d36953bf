package main

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

const (
	progressDelay = time.Second
	progressTick  = 100 * time.Millisecond
	clearLine     = "\r\x1b[K"
)

// progress keeps one line of a terminal up to date during a long scan.
type progress struct {
	stage      atomic.Value // string
	quit, done chan struct{}
}

// startProgress draws nothing until delay has passed.
func startProgress(terminal io.Writer, delay time.Duration) *progress {
	p := &progress{quit: make(chan struct{}), done: make(chan struct{})}
	p.setStage("starting")
	go p.draw(terminal, delay)
	return p
}

func (p *progress) setStage(stage string) { p.stage.Store(stage) }

// stop returns once the line is wiped.
func (p *progress) stop() {
	close(p.quit)
	<-p.done
}

func (p *progress) draw(terminal io.Writer, delay time.Duration) {
	defer close(p.done)
	start := time.Now()
	for drawn := false; ; drawn, delay = true, progressTick {
		select {
		case <-time.After(delay):
			_, _ = fmt.Fprintf(terminal, "%s%s (%.1f s)", clearLine, p.stage.Load(), time.Since(start).Seconds())
		case <-p.quit:
			if drawn {
				_, _ = io.WriteString(terminal, clearLine)
			}
			return
		}
	}
}

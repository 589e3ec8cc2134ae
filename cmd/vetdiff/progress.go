package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	progressWidth    = 30
	eraseLine        = "\r\x1b[K"
)

// progressBar appears on a terminal's stderr once the work has proved long.
type progressBar struct {
	mu    sync.Mutex
	next  time.Time
	drawn bool
}

func (p *progressBar) start() func(done, total int) {
	if !isTerminal(os.Stderr) {
		return nil
	}
	p.next = time.Now().Add(progressDelay)
	return p.draw
}

func (p *progressBar) draw(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); now.After(p.next) {
		p.next, p.drawn = now.Add(progressInterval), true
		fmt.Fprintf(os.Stderr, "%s[%-*s] %d/%d", eraseLine, progressWidth,
			strings.Repeat("=", done*progressWidth/total), done, total)
	}
}

func (p *progressBar) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(os.Stderr, eraseLine)
		p.drawn = false
	}
}

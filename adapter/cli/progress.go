package cli

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// progress counts documents on a terminal, once a run has taken two seconds.
type progress struct {
	documents atomic.Int64
	out       io.Writer

	mu    sync.Mutex
	timer *time.Timer // nil when stopped, or not on a terminal
	shown bool
}

func startProgress(ctx context.Context, out io.Writer) *progress {
	p := &progress{out: out}
	if isTerminal(out) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.timer = time.AfterFunc(2*time.Second, p.show)
		context.AfterFunc(ctx, p.stop) // An interrupted command may never return.
	}
	return p
}

func (p *progress) tick() { p.documents.Add(1) }

func (p *progress) show() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		fmt.Fprintf(p.out, "\r\x1b[Kdocuments read: %d", p.documents.Load())
		p.shown = true
		p.timer.Reset(200 * time.Millisecond)
	}
}

// aside clears the line, and keeps it clear while write runs.
func (p *progress) aside(write func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.shown = false
	}
	write()
}

func (p *progress) stop() {
	p.aside(func() {
		if p.timer != nil {
			p.timer.Stop()
			p.timer = nil
		}
	})
}

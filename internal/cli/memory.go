package cli

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no real memory. It only counts as heap.
var ballast []byte //nolint:unused // Being held is its use.

// tuneCollector suits the garbage collector to a check, unless GOGC says otherwise.
// A check makes much garbage. By default a small heap is then collected every few
// documents, and a large one is allowed to double. This gives either some 14 MB of
// room, plus a third of what it holds.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 40<<20)
		debug.SetGCPercent(33)
	}
}

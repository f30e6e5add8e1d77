package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector suits the garbage collector to a check, unless GOGC says otherwise.
// Parsing makes several times more garbage than is kept. By default a small heap is
// then collected every few documents, while a large one may double. This lets the
// heap grow by room bytes plus a fifth between collections, whatever its size.
func tuneCollector(room uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap = 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(20 + int(100*room/max(live[0].Value.Uint64(), smallestHeap))) //nolint:gosec // A few thousand at most.
	// The cleanup runs after the next collection, as nothing holds its object.
	runtime.AddCleanup(new(*int), tuneCollector, room)
}

package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector suits the garbage collector to a check, unless GOGC says otherwise.
// Parsing makes ten times more garbage than is kept. By default a small heap is then
// collected every few documents, while a large one may double. This lets the heap
// grow by 64 MiB plus a quarter between collections, whatever its size.
func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		retune(struct{}{})
	}
}

func retune(struct{}) {
	const room, smallestHeap = 64 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(25 + int(100*room/max(live[0].Value.Uint64(), smallestHeap))) //nolint:gosec // At most 1,600.
	// The cleanup runs after the next collection, as nothing holds its object.
	runtime.AddCleanup(new(*int), retune, struct{}{})
}

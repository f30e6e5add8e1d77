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
// heap grow by room bytes between collections, and a large one by almost half.
func (a *app) tuneCollector(room uint64) {
	if !a.ownsProcess || os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap = 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	roomPercent := int(100 * room / max(sample[0].Value.Uint64(), smallestHeap)) //nolint:gosec // A thousand at most.
	debug.SetGCPercent(max(roomPercent, 50-2*roomPercent))
	// The cleanup runs after the next collection, as nothing holds its object.
	runtime.AddCleanup(new(*int), a.tuneCollector, room)
}

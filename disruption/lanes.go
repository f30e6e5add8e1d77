package disruption

import (
	"container/heap"
	"math"
)

// nobody is the front of a lane that is empty or closed.
const nobody = math.MaxInt

// lanes grants what [ledger.walk] would, without reading the whole queue for each wave.
//
// The queue is split over the tree of groups, and each lane knows the earliest place
// in or below it. A wave follows those places down from the root. When it meets a
// full limit it closes that lane, with all below it, until the next wave.
type lanes struct {
	queue []*seat
	// all is indexed by group id, so the root comes first.
	all    []lane
	closed []*lane
}

type lane struct {
	limit    *limit
	parent   *lane
	children laneHeap
	// places are the positions in the queue of the group's own machines, in order.
	places []int
	front  int
	// slot is the lane's position among its parent's children.
	slot   int
	closed bool
}

// newLanes takes in the machines of the queue that have not been granted yet.
func newLanes(groups []*group, queue []*seat) *lanes {
	all := make([]lane, len(groups))
	for place, s := range queue {
		if !s.granted {
			all[s.group.id].places = append(all[s.group.id].places, place)
		}
	}
	for i := len(groups) - 1; i >= 0; i-- {
		l := &all[i]
		l.limit, l.front = groups[i].limit, l.earliest()
		if parent := groups[i].parent; parent != nil {
			l.parent = &all[parent.id]
			heap.Push(&l.parent.children, l)
		}
	}
	return &lanes{queue: queue, all: all}
}

// grantWave appends the next wave to wave. The last one must have come back.
func (ls *lanes) grantWave(wave []*seat) []*seat {
	for _, l := range ls.closed {
		// A limit that is full between waves is full for good.
		if !l.limit.full() {
			l.closed = false
			l.refresh()
		}
	}
	ls.closed = ls.closed[:0]

	for root := &ls.all[0]; root.front != nobody; {
		l := root
		for !l.blocked() && (len(l.places) == 0 || l.places[0] != root.front) {
			l = l.children[0]
		}
		if l.blocked() {
			l.closed = true
			ls.closed = append(ls.closed, l)
		} else {
			s := ls.queue[root.front]
			s.grant()
			wave, l.places = append(wave, s), l.places[1:]
		}
		l.refresh()
	}
	return wave
}

func (l *lane) blocked() bool { return l.limit != nil && l.limit.full() }

func (l *lane) earliest() int {
	front := nobody
	if len(l.places) > 0 && !l.closed {
		front = l.places[0]
	}
	if len(l.children) > 0 && !l.closed {
		front = min(front, l.children[0].front)
	}
	return front
}

// refresh carries a change in the lane up to the root.
func (l *lane) refresh() {
	for at := l; at != nil; at = at.parent {
		at.front = at.earliest()
		if at.parent != nil {
			heap.Fix(&at.parent.children, at.slot)
		}
	}
}

// laneHeap is a [heap.Interface] with the earliest front on top.
type laneHeap []*lane

func (h laneHeap) Len() int           { return len(h) }
func (h laneHeap) Less(i, j int) bool { return h[i].front < h[j].front }

func (h laneHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].slot, h[j].slot = i, j
}

func (h *laneHeap) Push(x any) {
	l := x.(*lane)
	l.slot = len(*h)
	*h = append(*h, l)
}

func (h *laneHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

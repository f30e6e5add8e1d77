package disruption

import (
	"cmp"
	"container/heap"
	"iter"
	"slices"
)

// waves grants the machines of a queue wave by wave, one domain after the other. The caller
// brings each wave back before it asks for the next, which reuses the slice.
func (s *state) waves(queue []*member) iter.Seq[[]*member] {
	return func(yield func([]*member) bool) {
		if len(s.halts) > 0 {
			return
		}
		q := scheduler{state: s, queue: queue, parked: make([]lineHeap, len(s.limits)), demand: make([]int64, len(s.limits))}
		var wave []*member
		for id, lines := range s.lines(queue) {
			q.start(lines)
			for s.mayTakeFrom(s.domains[id]) {
				wave = q.grantWave(wave[:0])
				if len(wave) == 0 {
					break
				}
				if !yield(wave) {
					return
				}
			}
		}
	}
}

// sweep grants one wave.
func (s *state) sweep(queue []*member) []*member {
	for wave := range s.waves(queue) {
		return wave
	}
	return nil
}

// line is the machines of one group that wait for a turn.
type line struct {
	group *group
	// places are their positions in the queue, in order.
	places  []int
	urgency urgency
	// parkedAt is the limit that last had no room for the line, or nil.
	parkedAt *limit
}

// lines splits the machines that may be granted into lines, by the id of their domain.
func (s *state) lines(queue []*member) [][]*line {
	byGroup, byDomain := make([]line, len(s.groups)), make([][]*line, len(s.domains))
	for place, m := range queue {
		if m.granted || m.downloading {
			continue
		}
		l, domain := &byGroup[m.group.id], m.group.domain.id
		if l.group == nil {
			l.group, byDomain[domain] = m.group, append(byDomain[domain], l)
		}
		l.places = append(l.places, place)
	}
	return byDomain
}

// scheduler grants what a walk through the whole queue would, without reading all of it for each wave.
//
// A line that cannot go is parked at the limit that stopped it. A wave takes the lines out
// of there one by one, and only while that limit has room, so a full limit costs one step
// however many machines wait for it.
type scheduler struct {
	*state
	queue []*member
	// lines are those of one domain, and waiting counts their machines.
	lines   []*line
	waiting int
	// ready are the lines to try next.
	ready lineHeap
	// parked holds lines by limit id, and blockers are the limits that have some.
	parked   []lineHeap
	blockers []*limit
	// stopped are to be parked when the wave ends.
	stopped []*line

	// demand and grantedSince serve measureUrgency and urgencyIsStale.
	demand       []int64
	grantedSince int
}

// start forgets the order so far, and the lines that are empty or can never go.
func (q *scheduler) start(lines []*line) {
	for _, lim := range q.blockers {
		q.parked[lim.id] = q.parked[lim.id][:0]
	}
	q.blockers, q.waiting = q.blockers[:0], 0
	q.lines = slices.DeleteFunc(lines, func(l *line) bool { return len(l.places) == 0 || l.group.blocker() != nil })
	for _, l := range q.lines {
		l.parkedAt = nil
		q.waiting += len(l.places)
	}
	if q.fleet.Policy != nil {
		q.measureUrgency()
	}
	q.ready = append(q.ready[:0], q.lines...)
	heap.Init(&q.ready)
}

// grantWave appends the next wave to wave.
func (q *scheduler) grantWave(wave []*member) []*member {
	if q.urgencyIsStale() {
		q.start(q.lines)
	}
	for _, lim := range q.blockers {
		q.unpark(lim)
	}
	for len(q.ready) > 0 {
		l := heap.Pop(&q.ready).(*line)
		if l.parkedAt != nil {
			q.unpark(l.parkedAt)
		}
		if l.parkedAt == nil || !l.parkedAt.full() {
			l.parkedAt = l.group.blocker()
		}
		if l.parkedAt != nil {
			q.stopped = append(q.stopped, l)
			continue
		}
		m := q.queue[l.places[0]]
		m.granted = true
		q.goOut(m)
		wave, l.places = append(wave, m), l.places[1:]
		if len(l.places) > 0 {
			heap.Push(&q.ready, l)
		}
	}
	q.parkStopped()
	q.waiting, q.grantedSince = q.waiting-len(wave), q.grantedSince+len(wave)
	return wave
}

// unpark makes the first line that is parked at a limit ready, if the limit has room.
func (q *scheduler) unpark(lim *limit) {
	if parked := &q.parked[lim.id]; len(*parked) > 0 && !lim.full() {
		heap.Push(&q.ready, heap.Pop(parked))
	}
}

func (q *scheduler) parkStopped() {
	q.blockers = slices.DeleteFunc(q.blockers, func(lim *limit) bool { return len(q.parked[lim.id]) == 0 })
	for _, l := range q.stopped {
		parked := &q.parked[l.parkedAt.id]
		if len(*parked) == 0 {
			q.blockers = append(q.blockers, l.parkedAt)
		}
		heap.Push(parked, l)
	}
	q.stopped = q.stopped[:0]
}

// lineHeap is a [heap.Interface]. The most urgent line is on top, and of those the one that is first in the queue.
type lineHeap []*line

func (h lineHeap) Len() int      { return len(h) }
func (h lineHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *lineHeap) Push(x any)   { *h = append(*h, x.(*line)) }

func (h lineHeap) Less(i, j int) bool {
	return cmp.Or(h[j].urgency.compare(h[i].urgency), h[i].places[0]-h[j].places[0]) < 0
}

func (h *lineHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

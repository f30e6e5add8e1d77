package disruption

import (
	"fmt"
	"math"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ForecastOptions adjust a forecast. The zero value plays out the open requests.
type ForecastOptions struct {
	// All gives every machine that has no open request an approved one, behind the rest.
	All bool
	// RebootTime is how long one wave takes, from the grant to the release.
	RebootTime time.Duration
	// Now turns on the stall rule, unless it is zero.
	Now time.Time
}

// ForecastResult is how a rollout would go. No list is nil.
type ForecastResult struct {
	// Waves are the machines that are out together, each wave in the order of its
	// grants. The first starts with InProgress.
	Waves [][]string `json:"waves"`
	// InProgress are the machines that are using a turn already, sorted by name.
	InProgress []string `json:"inProgress"`
	// Paused are those in Waves that keep their turn to the end, sorted by name.
	Paused []string `json:"paused"`
	// Stalled are those in InProgress that are down more than ten minutes into their
	// turn, sorted by name. They never come back, so no later wave starts.
	Stalled []string `json:"stalled"`
	// Blocked are the machines that never get a turn unless someone steps in,
	// sorted by name, with the reasons that remain after the last wave.
	Blocked []Wait `json:"blocked"`
	// Bottlenecks are the limits that need the most waves, if that is more than one.
	// Several mean a tie.
	Bottlenecks []Bottleneck `json:"bottlenecks"`
	// Duration is RebootTime for each wave.
	Duration metav1.Duration `json:"duration"`
	// DefaultMissing says that [DefaultBudget] stood in.
	DefaultMissing bool `json:"defaultMissing"`
}

// Bottleneck is a limit that sets the pace of a rollout.
type Bottleneck struct {
	// Budget is the budget's name, or "" for the rule of one leader at a time.
	Budget string `json:"budget"`
	// Machines is how many machines in the waves are under the limit.
	Machines int64 `json:"machines"`
	// Slots is how many may go at once: the limit, less the machines that stay down.
	Slots int64 `json:"slots"`
	// Waves is how many waves this limit would need if there were no other.
	Waves int64 `json:"waves"`
}

// Forecast repeats [Sweep] until no more turns can be granted. It assumes that:
//
//   - the machines of a wave come back together, unless they pause or have stalled;
//   - a machine that is down without a turn stays down, and no other fails;
//   - downloads end during the first wave, and nobody approves a request.
//
// The error is that of [Status], or says that RebootTime is negative or too long.
func Forecast(fleet Fleet, options ForecastOptions) (*ForecastResult, error) {
	if options.RebootTime < 0 {
		return nil, fmt.Errorf("the reboot time %s is negative", options.RebootTime)
	}
	l, err := newLedger(fleet, options.Now)
	if err != nil {
		return nil, err
	}
	if options.All {
		l.requestAll()
	}
	result := &ForecastResult{InProgress: l.names((*seat).inProgress), Stalled: l.stalled, DefaultMissing: l.standIn}
	result.Waves = l.playOut()
	waves := time.Duration(len(result.Waves))
	if waves > 0 && options.RebootTime > math.MaxInt64/waves {
		return nil, fmt.Errorf("the reboot time %s is too long to add up over %d waves", options.RebootTime, len(result.Waves))
	}
	result.Duration.Duration = waves * options.RebootTime
	result.Paused = l.names(func(s *seat) bool { return s.pauses && (s.holdsTurn || s.granted) })
	result.Bottlenecks = l.bottlenecks()
	l.endTurns()
	result.Blocked = l.explain().waits()
	return result, nil
}

// endTurns closes the turns that were in progress and have come back. Such a
// machine may still have a request that awaits approval.
func (l *ledger) endTurns() {
	for i := range l.seats {
		if s := &l.seats[i]; s.holdsTurn && !s.out {
			s.holdsTurn, s.available, s.open = false, true, false
		}
	}
}

func (l *ledger) requestAll() {
	for i := range l.seats {
		if s := &l.seats[i]; !s.open {
			s.open, s.unapproved, s.since = true, false, math.MaxInt64
		}
	}
}

func (s *seat) inProgress() bool { return s.holdsTurn && !s.finished() }

// playOut runs every wave, and leaves out only the machines that never come back.
func (l *ledger) playOut() [][]string {
	queue := l.queue()
	wave := l.firstWave(queue)
	for i := range l.seats {
		l.seats[i].downloading = false
	}
	// The waves are cut from one array, as there may be as many as there are machines.
	names := make([]string, 0, len(wave)+len(queue))
	var sizes []int
	lanes := newLanes(l.groups, queue)
	for {
		for _, s := range wave {
			names = append(names, s.name)
			if !s.pauses && !s.stalled {
				s.comeBack()
			}
		}
		if len(wave) > 0 {
			sizes = append(sizes, len(wave))
		}
		if len(l.stalled) > 0 {
			break
		}
		if wave = lanes.grantWave(wave[:0]); len(wave) == 0 {
			break
		}
	}
	waves := make([][]string, len(sizes))
	for i, size := range sizes {
		waves[i], names = names[:size:size], names[size:]
	}
	return waves
}

// firstWave is the turns in progress, the grants of a sweep now, and those of the
// sweep moments later that finds the finished turns gone.
func (l *ledger) firstWave(queue []*seat) []*seat {
	granted := l.walk(queue)
	var wave []*seat
	for i := range l.seats {
		if s := &l.seats[i]; s.finished() {
			s.comeBack()
			s.holdsTurn = false
		} else if s.holdsTurn {
			wave = append(wave, s)
		}
	}
	return slices.Concat(wave, granted, l.walk(queue))
}

func (l *ledger) bottlenecks() []Bottleneck {
	type load struct{ down, inProgress, granted int64 }
	loads := make([]load, len(l.limits))
	for i := range l.seats {
		s := &l.seats[i]
		for lim := range s.group.limits() {
			switch {
			case s.granted:
				loads[lim.id].granted++
			case s.out:
				loads[lim.id].down++
			case s.holdsTurn:
				loads[lim.id].inProgress++
			}
		}
	}
	worst := []Bottleneck{}
	for _, lim := range slices.SortedFunc(slices.Values(l.limits), byName) {
		load := loads[lim.id]
		slots := lim.max - load.down
		later := load.granted - max(slots-load.inProgress, 0)
		if later <= 0 || slots <= 0 {
			continue
		}
		b := Bottleneck{Budget: lim.name, Machines: load.inProgress + load.granted, Slots: slots, Waves: 1 + (later+slots-1)/slots}
		if len(worst) == 0 || b.Waves > worst[0].Waves {
			worst = append(worst[:0], b)
		} else if b.Waves == worst[0].Waves {
			worst = append(worst, b)
		}
	}
	return worst
}

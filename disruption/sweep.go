package disruption

import (
	"slices"
	"strings"
	"time"
)

// SweepResult is what one sweep decides. No list is nil, and all but Granted are
// sorted by name.
type SweepResult struct {
	// Granted are the machines that get a turn, in the order of the queue.
	Granted []string `json:"granted"`
	// Kept are those that go on holding one.
	Kept []string `json:"kept"`
	// Reissued are those among Kept whose pending grant is to be written now.
	Reissued []string `json:"reissued"`
	// Released are back in service with no open request, and lose their grant.
	// They still count as out in this sweep.
	Released []string `json:"released"`
	// Stalled are those among Kept that are down more than ten minutes into their
	// turn. While there is one, nothing is granted.
	Stalled []string `json:"stalled"`
	// Waiting are the other machines with a request, and their reasons after the grants.
	Waiting []Wait `json:"waiting"`
	// Budgets are the fleet's budgets after the grants.
	Budgets []BudgetCount `json:"budgets"`
	// DefaultMissing says that [DefaultBudget] stood in. It is not among Budgets.
	DefaultMissing bool `json:"defaultMissing"`
	// Progress is the reason of the Cluster's Progressing condition.
	Progress Progress `json:"progress"`
}

// BudgetCount is one budget after a sweep.
type BudgetCount struct {
	Name           string `json:"name"`
	MaxUnavailable int64  `json:"maxUnavailable"`
	// BudgetStatus is the status to write. See [Status] for its conditions.
	BudgetStatus `json:",inline"`
	// Out names all the selected machines that are out, sorted.
	Out []string `json:"out"`
}

// Progress is the state of a rollout.
type Progress string

// The states of a rollout. A request that awaits approval does not yet await a turn.
const (
	// RollingOut means that a machine holds a turn or awaits one.
	RollingOut Progress = "RollingOut"
	// RolloutComplete means that none does.
	RolloutComplete Progress = "RolloutComplete"
	// RolloutStalled means that a machine has not come back from its turn.
	RolloutStalled Progress = "RolloutStalled"
)

// Sweep hands out reboot turns as liken's cluster operator does. It takes the oldest
// request first, then workers before leaders, then goes by name, and grants each machine
// for which every budget has room. Only one leader is out at a time.
//
// With the zero time for now, no turn stalls. The error is that of [Status].
func Sweep(fleet Fleet, now time.Time) (*SweepResult, error) {
	l, err := newLedger(fleet, now)
	if err != nil {
		return nil, err
	}
	granted := l.walk(l.queue())
	e := l.explain()
	result := &SweepResult{
		Granted:        namesOf(granted),
		Kept:           l.names(func(s *seat) bool { return s.holdsTurn && !s.released() }),
		Reissued:       l.names(func(s *seat) bool { return s.holdsTurn && s.grantPending && s.available }),
		Released:       l.names((*seat).released),
		Stalled:        l.stalled,
		Waiting:        e.waits(),
		Budgets:        make([]BudgetCount, 0, len(fleet.Budgets)),
		DefaultMissing: l.standIn,
		Progress:       l.progress(),
	}
	for _, lim := range slices.SortedFunc(slices.Values(l.limits[:len(fleet.Budgets)]), byName) {
		out := e.out[lim.id]
		result.Budgets = append(result.Budgets, BudgetCount{Name: lim.name, MaxUnavailable: lim.max, BudgetStatus: lim.status(out, now), Out: out})
	}
	return result, nil
}

func (s *seat) released() bool { return s.finished() && !s.grantPending }

func (l *ledger) progress() Progress {
	switch {
	case len(l.stalled) > 0:
		return RolloutStalled
	case slices.ContainsFunc(l.seats, func(s seat) bool { return s.holdsTurn || s.open }):
		return RollingOut
	}
	return RolloutComplete
}

// MayGo reports whether the named machine holds a turn or would get one from [Sweep],
// and otherwise gives every reason why not. It reserves nothing.
//
// A machine without a request is judged as if it made an approved one now, behind
// all others. The error is that of [Status], or says that there is no such machine.
func MayGo(fleet Fleet, machine string, now time.Time) (ok bool, reasons []Reason, err error) {
	l, err := newLedger(fleet, now)
	if err != nil {
		return false, nil, err
	}
	i, found := slices.BinarySearchFunc(l.seats, machine, func(s seat, name string) int { return strings.Compare(s.name, name) })
	if !found {
		return false, nil, noSuchMachine(machine)
	}
	l.walk(l.queue())
	// A finished turn does not carry over to a request that awaits approval.
	if s := &l.seats[i]; !s.holdsTurn && !s.granted || s.finished() && s.unapproved {
		reasons = l.explain().reasons(s)
	}
	return len(reasons) == 0, reasons, nil
}

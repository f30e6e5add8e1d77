package disruption

import (
	"fmt"
	"slices"
	"strings"

	"github.com/machinespec/machinespec/internal/spelling"
)

// Wait is a machine that asked for a turn and has none.
type Wait struct {
	Machine string `json:"machine"`
	// Reasons is never empty. Machines that wait for the same reasons may share the slice.
	Reasons []Reason `json:"reasons"`
}

// Reason is one thing that keeps a machine from its turn.
type Reason struct {
	Cause Cause `json:"cause"`
	// Budget is the name of the full budget, for [CauseBudgetFull].
	Budget string `json:"budget,omitempty"`
	// Machines are the first ten, by name, of those that fill the budget or the
	// leader slot, or that stall the rollout. It is empty for the other causes.
	Machines []string `json:"machines"`
	// Message says the same to people.
	Message string `json:"message"`
}

// Cause is the kind of a [Reason].
type Cause string

// The causes, in the order in which a machine's reasons are listed.
const (
	// CauseUnavailable means that the machine is down. It gets no turn until it is back.
	CauseUnavailable Cause = "Unavailable"
	// CauseAwaitingApproval means that none of its requests is approved.
	CauseAwaitingApproval Cause = "AwaitingApproval"
	// CauseDownloading means that it is still downloading a release.
	CauseDownloading Cause = "Downloading"
	// CauseStalled means that a machine is still down more than ten minutes into its turn.
	CauseStalled Cause = "Stalled"
	// CauseBudgetFull means that a budget which selects it has no room.
	CauseBudgetFull Cause = "BudgetFull"
	// CauseLeaderOut means that it is a leader, and so is another machine that is out.
	CauseLeaderOut Cause = "LeaderOut"
)

// mostNames keeps a message short, and a result linear in the size of the fleet.
const mostNames = 10

func firstNames(names []string) []string { return slices.Clip(names[:min(len(names), mostNames)]) }

func listNames(names []string) string {
	if len(names) <= mostNames {
		return spelling.And(names)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNames], ", "), len(names)-mostNames)
}

// describeCount returns such as "2 machines out (a and b), limit 3".
func describeCount(l *limit, out []string) string {
	if len(out) == 0 {
		return fmt.Sprintf("no machine out, limit %d", l.max)
	}
	return fmt.Sprintf("%s out (%s), limit %d", spelling.Count(len(out), "machine"), listNames(out), l.max)
}

// explainer words the reasons of a ledger that will not change again. It does so
// once for each limit and each group, however many machines wait.
type explainer struct {
	*ledger
	out     [][]string
	stall   []Reason
	byLimit []Reason
	byGroup [][]Reason
}

func (l *ledger) explain() *explainer {
	e := &explainer{ledger: l, out: l.outNames(), byLimit: make([]Reason, len(l.limits)), byGroup: make([][]Reason, len(l.groups))}
	if len(l.stalled) > 0 {
		e.stall = []Reason{{
			Cause: CauseStalled, Machines: firstNames(l.stalled),
			Message: "the rollout is stalled by " + listNames(l.stalled) + ", still down over 10 minutes into a turn",
		}}
	}
	for _, lim := range l.limits {
		if lim.full() {
			e.byLimit[lim.id] = fullReason(lim, e.out[lim.id])
		}
	}
	return e
}

func fullReason(l *limit, out []string) Reason {
	if l.budget == nil {
		return Reason{Cause: CauseLeaderOut, Machines: firstNames(out), Message: "the leader slot is taken by " + listNames(out)}
	}
	return Reason{
		Cause: CauseBudgetFull, Budget: l.name, Machines: firstNames(out),
		Message: "budget " + l.name + " is full: " + describeCount(l, out),
	}
}

func (e *explainer) waits() []Wait {
	count := 0
	for i := range e.seats {
		if e.seats[i].waits() {
			count++
		}
	}
	waits := make([]Wait, 0, count)
	for i := range e.seats {
		if s := &e.seats[i]; s.waits() {
			waits = append(waits, Wait{Machine: s.name, Reasons: e.reasons(s)})
		}
	}
	return waits
}

// reasons returns all that keeps a machine without a turn from getting one.
func (e *explainer) reasons(s *seat) []Reason {
	var own []Reason
	add := func(applies bool, cause Cause, message string) {
		if applies {
			own = append(own, Reason{Cause: cause, Machines: []string{}, Message: message})
		}
	}
	add(!s.available, CauseUnavailable, "it is out of service")
	add(s.unapproved, CauseAwaitingApproval, "its request awaits approval")
	add(s.downloading, CauseDownloading, "it is still downloading")
	if s.out {
		// The slots that it fills itself are free by the time it could go.
		return append(own, e.shared(s.group, 1)...)
	}
	if e.byGroup[s.group.id] == nil {
		e.byGroup[s.group.id] = e.shared(s.group, 0)
	}
	if own == nil {
		return e.byGroup[s.group.id]
	}
	return append(own, e.byGroup[s.group.id]...)
}

// shared returns the reasons that would hold for a group with some slots freed.
func (e *explainer) shared(g *group, freed int64) []Reason {
	var full []*limit
	for l := range g.limits() {
		if l.out-freed >= l.max {
			full = append(full, l)
		}
	}
	slices.SortFunc(full, byName)
	reasons := append(make([]Reason, 0, len(e.stall)+len(full)), e.stall...)
	for _, l := range full {
		reasons = append(reasons, e.byLimit[l.id])
	}
	return reasons
}

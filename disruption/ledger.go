package disruption

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
)

// stallAfter is how long a machine may stay down on its turn before all grants stop.
const stallAfter = 10 * time.Minute

// ledger is a planner's working copy of a fleet: who is out, and under which limits.
type ledger struct {
	*tree
	// seats are sorted by name.
	seats []seat
	// stalled names the machines that stop all grants.
	stalled []string
	standIn bool
}

// seat is what a planner tracks of one member. It is small, as a large fleet is
// sorted and walked several times.
type seat struct {
	name  string
	group *group
	since int64

	leader, available, downloading, pauses bool
	// open is an approved request; unapproved is any other.
	open, unapproved bool
	// holdsTurn is from before this plan; granted is from within it.
	holdsTurn, grantPending, granted bool
	stalled, out                     bool
}

// newLedger counts the machines that are already out.
func newLedger(fleet Fleet, now time.Time) (*ledger, error) {
	if err := validateBudgets(fleet.Budgets).Err(); err != nil {
		return nil, err
	}
	budgets := make([]*MachineDisruptionBudget, len(fleet.Budgets))
	for i := range budgets {
		budgets[i] = &fleet.Budgets[i]
	}
	l := &ledger{seats: make([]seat, len(fleet.Members)), stalled: []string{}, standIn: !slices.ContainsFunc(budgets, isDefault)}
	if l.standIn {
		budgets = append(budgets, DefaultBudget())
	}
	l.tree = newTree(budgets, fleet.Members)
	for i := range fleet.Members {
		l.seats[i] = newSeat(&fleet.Members[i], l.groupOf[i], now)
	}
	slices.SortFunc(l.seats, func(a, b seat) int { return strings.Compare(a.name, b.name) })
	for i := range l.seats {
		s := &l.seats[i]
		if s.name == "" || i > 0 && s.name == l.seats[i-1].name {
			return nil, validateMemberNames(fleet.Members).Err()
		}
		if s.holdsTurn || !s.available {
			s.goOut()
		}
		if s.stalled {
			l.stalled = append(l.stalled, s.name)
		}
	}
	return l, nil
}

func isDefault(budget *MachineDisruptionBudget) bool { return budget.Name == DefaultBudgetName }

func validateMemberNames(members []Member) finding.List {
	var findings finding.List
	seen := map[string]bool{}
	for i := range members {
		name, path := members[i].Name, field.NewPath("members").Index(i).Child("name")
		if name == "" {
			findings = append(findings, rules.Required.At(path, "every machine needs a name"))
		} else if seen[name] {
			findings = append(findings, rules.AmbiguousObject.At(path, "the fleet has two machines named %q", name).WithHint("remove one"))
		}
		seen[name] = true
	}
	return findings
}

func noSuchMachine(name string) error { return fmt.Errorf("the fleet has no machine named %q", name) }

func newSeat(m *Member, g *group, now time.Time) seat {
	overdue := !now.IsZero() && !m.GrantedAt.IsZero() && now.Sub(m.GrantedAt) > stallAfter
	return seat{
		name: m.Name, group: g, since: m.RequestedSince.Unix(),
		leader: m.Leader, available: m.Available, downloading: m.Downloading, pauses: m.Pauses && m.Requested && !m.AwaitsApproval,
		open: m.Requested && !m.AwaitsApproval, unapproved: m.Requested && m.AwaitsApproval,
		holdsTurn: m.HoldsTurn, grantPending: m.GrantPending,
		stalled: m.HoldsTurn && !m.Available && overdue,
	}
}

func (s *seat) goOut() {
	s.out = true
	for l := range s.group.limits() {
		l.out++
	}
}

func (s *seat) comeBack() {
	s.out = false
	for l := range s.group.limits() {
		l.out--
	}
}

func (s *seat) grant() {
	s.granted = true
	s.goOut()
}

// finished reports whether the machine holds a turn that it has no more use for.
func (s *seat) finished() bool { return s.holdsTurn && s.available && !s.open }

// waits reports whether the machine asked for a turn and has none.
func (s *seat) waits() bool { return (s.open || s.unapproved) && !s.holdsTurn && !s.granted }

// queue returns the machines in service that have an open request: oldest request
// first, then workers before leaders, then by name.
func (l *ledger) queue() []*seat {
	type place struct {
		since int64
		// tie is the position by name, after every worker for a leader.
		tie int
	}
	places := make([]place, 0, len(l.seats))
	for i := range l.seats {
		switch s := &l.seats[i]; {
		case !s.open || s.out:
		case s.leader:
			places = append(places, place{s.since, len(l.seats) + i})
		default:
			places = append(places, place{s.since, i})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.since, b.since), a.tie-b.tie) })
	queue := make([]*seat, len(places))
	for i, p := range places {
		queue[i] = &l.seats[p.tie%len(l.seats)]
	}
	return queue
}

// walk goes through the queue once, and returns the machines that it granted.
// One that has to wait holds up nobody behind it.
func (l *ledger) walk(queue []*seat) []*seat {
	if len(l.stalled) > 0 {
		return nil
	}
	var granted []*seat
	for _, s := range queue {
		if !s.granted && !s.downloading && s.group.hasRoom() {
			s.grant()
			granted = append(granted, s)
		}
	}
	return granted
}

// outNames returns the sorted names of the machines that are out, by limit id.
func (l *ledger) outNames() [][]string {
	names := make([][]string, len(l.limits))
	for i, lim := range l.limits {
		names[i] = make([]string, 0, lim.out)
	}
	for i := range l.seats {
		if s := &l.seats[i]; s.out {
			for lim := range s.group.limits() {
				names[lim.id] = append(names[lim.id], s.name)
			}
		}
	}
	return names
}

// names returns the sorted names of the machines that pass a test, never nil.
func (l *ledger) names(test func(*seat) bool) []string {
	names := []string{}
	for i := range l.seats {
		if test(&l.seats[i]) {
			names = append(names, l.seats[i].name)
		}
	}
	return names
}

func namesOf(seats []*seat) []string {
	names := make([]string, len(seats))
	for i, s := range seats {
		names[i] = s.name
	}
	return names
}

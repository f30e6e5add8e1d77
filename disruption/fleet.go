package disruption

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
)

// Fleet is all that the planners need to know. The order of its lists changes no
// decision. The zero value is a fleet without machines.
type Fleet struct {
	// Budgets are the limits. If none is named "default", [DefaultBudget] stands in.
	Budgets []MachineDisruptionBudget
	// Members are the machines.
	Members []Member
}

// Member describes one machine, whatever kind of object it came from.
// A member is out while it holds a turn or is not available.
type Member struct {
	// Name is required, and unique in the fleet.
	Name string
	// Labels are what the budgets' selectors read.
	Labels map[string]string
	// Leader marks the machines of which only one may be out at a time.
	Leader bool
	// Available says that the machine is in service. Mind that the zero value is down.
	Available bool

	// Requested says that the machine has a request that is not done. Keep it set
	// until the reboot is over, or the next sweep releases the turn.
	Requested bool
	// RequestedSince is the machine's place in the queue, in whole seconds.
	// The zero time goes first.
	RequestedSince time.Time
	// AwaitsApproval keeps a request out of the queue.
	AwaitsApproval bool
	// Downloading keeps a request out of the queue until the download ends.
	Downloading bool
	// Pauses says that the request keeps its turn until someone lets it go on, as
	// a Disruption's spec.hold does. Only [Forecast] reads it.
	Pauses bool

	// HoldsTurn says that an earlier sweep gave the machine a turn.
	HoldsTurn bool
	// GrantedAt is when it was told so. With the zero time, the turn never stalls.
	GrantedAt time.Time
	// GrantPending says that the turn is recorded, but the machine has not been told.
	GrantPending bool
}

// validateBudgets checks what a planner relies on. A status is about to be
// replaced, so a fault in one stops nothing.
func validateBudgets(budgets []MachineDisruptionBudget) finding.List {
	var findings finding.List
	names := uniqueNames{}
	for i := range budgets {
		budget := &budgets[i]
		findings = append(findings, slices.Concat(names.check(&budget.ObjectMeta), budget.Spec.validate()).In(objectOf(budgetKind, &budget.ObjectMeta))...)
	}
	return findings
}

// uniqueNames holds the names of the objects of one kind.
type uniqueNames map[string]bool

func (seen uniqueNames) check(meta *metav1.ObjectMeta) finding.List {
	switch {
	case meta.Name == "" && meta.GenerateName == "":
		return finding.List{rules.Required.At(namePath, "name is required")}
	case meta.Name != "" && seen[meta.Name]:
		return finding.List{rules.AmbiguousObject.At(namePath, "the name %q is used twice", meta.Name).WithHint("remove one")}
	}
	seen[meta.Name] = true
	return nil
}

// nameOf lets the prefix stand for a name that the API server has yet to generate.
func nameOf(meta *metav1.ObjectMeta) string { return cmp.Or(meta.Name, meta.GenerateName) }

func objectOf(kind string, meta *metav1.ObjectMeta) finding.Object {
	return finding.Object{Kind: kind, Name: meta.Name}
}

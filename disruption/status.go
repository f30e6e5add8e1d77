package disruption

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Status counts the machines that are out as things stand, and grants nothing.
// It returns the new status of each of fleet.Budgets, in their order.
//
// Conditions of other types are kept. DisruptionAllowed takes now as its
// lastTransitionTime only when it is new or flips, so a status that needs no
// write equals the old one. The zero time is written as the Unix epoch.
//
// The error is a [*finding.InvalidError] if a budget's spec or the policy is invalid,
// or a name is missing or used twice.
func Status(fleet Fleet, now time.Time) ([]BudgetStatus, error) {
	s, err := newState(fleet, now)
	if err != nil {
		return nil, err
	}
	out := s.outNames()
	statuses := make([]BudgetStatus, len(fleet.Budgets))
	for _, lim := range s.limits {
		if lim.kind == likenBudget {
			statuses[lim.source] = s.status(lim, out[lim.id], now)
		}
	}
	return statuses, nil
}

func (s *state) status(l *limit, out []string, now time.Time) BudgetStatus {
	status := BudgetStatus{Selected: l.selected, Unavailable: l.out, Allowed: max(l.max-l.out, 0)}
	if l.kind == likenBudget {
		budget := &s.fleet.Budgets[l.source]
		status.ObservedGeneration, status.Conditions = budget.Generation, slices.Clone(budget.Status.Conditions)
	}
	condition := metav1.Condition{
		Type: ConditionDisruptionAllowed, Status: metav1.ConditionTrue, Reason: ReasonBudgetHasRoom,
		Message: describeCount(l, out), ObservedGeneration: status.ObservedGeneration, LastTransitionTime: stamp(now),
	}
	if l.full() {
		condition.Status, condition.Reason = metav1.ConditionFalse, ReasonBudgetFull
	}
	if old := meta.FindStatusCondition(status.Conditions, condition.Type); old != nil && old.LastTransitionTime.IsZero() {
		old.LastTransitionTime = condition.LastTransitionTime
	}
	meta.SetStatusCondition(&status.Conditions, condition)
	return status
}

// stamp returns now as the API server stores it. It is never zero, which the API
// server would refuse and apimachinery would replace with the clock's time.
func stamp(now time.Time) metav1.Time {
	now = now.Truncate(time.Second)
	if now.IsZero() {
		now = time.Unix(0, 0)
	}
	return metav1.NewTime(now.UTC())
}

package disruption

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/machinespec/machinespec/internal/spelling"
)

// drain is what emptying one machine asks of the pod budgets.
type drain struct {
	shares []share
	// hangs are the reasons why it would never end.
	hangs []Reason
}

// addPodBudgets gives each budget that selects a pod a limit, and returns the drains by the name of their machine.
func (l *layout) addPodBudgets(pods []Pod, budgets []PodDisruptionBudget) map[string]*drain {
	if len(pods) == 0 || len(budgets) == 0 {
		return nil
	}
	type namespace struct {
		pods      []*Pod
		labels    []map[string]string
		budgets   []*PodDisruptionBudget
		selectors [][]requirement
	}
	namespaces := map[string]*namespace{}
	for i := range budgets {
		if budget := &budgets[i]; budget.Spec.Selector != nil {
			in := entry(namespaces, namespaceOf(&budget.ObjectMeta))
			in.budgets, in.selectors = append(in.budgets, budget), append(in.selectors, requirements(budget.Spec.Selector))
		}
	}
	for i := range pods {
		if in := namespaces[namespaceOf(&pods[i].ObjectMeta)]; in != nil && pods[i].canBeHealthy() {
			in.pods, in.labels = append(in.pods, &pods[i]), append(in.labels, pods[i].Labels)
		}
	}

	drains := map[string]*drain{}
	for _, in := range namespaces {
		index, limitsOf := newLabelIndex(in.labels, in.selectors), make([][]*limit, len(in.pods))
		for i, budget := range in.budgets {
			selected := index.matching(in.selectors[i])
			lim := l.add(&limit{kind: podBudget, name: qualifiedName(&budget.ObjectMeta), max: budget.allowance(len(selected)), pods: budget})
			for _, pod := range selected {
				limitsOf[pod] = append(limitsOf[pod], lim)
			}
		}
		for i, pod := range in.pods {
			if len(limitsOf[i]) > 0 && pod.isEvicted() {
				entry(drains, pod.Spec.NodeName).add(pod, limitsOf[i])
			}
		}
	}
	for _, d := range drains {
		slices.SortFunc(d.hangs, func(a, b Reason) int { return strings.Compare(a.Message, b.Message) })
		if more := len(d.hangs) - mostNames; more > 0 {
			d.hangs = append(d.hangs[:mostNames], newReason(CauseDrainHangs, "its drain would hang on "+spelling.Count(more, "more pod")))
		}
	}
	return drains
}

// entry returns a map's value, which it adds if there is none.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// add takes a pod and the budgets that select it.
func (d *drain) add(pod *Pod, limits []*limit) {
	hang := func(budget, cause string) {
		reason := newReason(CauseDrainHangs, fmt.Sprintf("its drain would hang: pod %s %s", qualifiedName(&pod.ObjectMeta), cause))
		reason.Budget = budget
		d.hangs = append(d.hangs, reason)
	}
	switch lim := limits[0]; {
	case len(limits) > 1:
		names := make([]string, len(limits))
		for i, each := range limits {
			names[i] = each.name
		}
		slices.Sort(names)
		hang(names[0], "is under the pod budgets "+listNames(names)+", and the API server evicts no pod that is under several")
	case lim.pods.syncFailed():
		hang(lim.name, fmt.Sprintf("is under pod budget %s, whose pods the controller manager cannot count: %q", lim.name, lim.pods.refusal().Message))
	case lim.max == 0:
		hang(lim.name, "is under pod budget "+lim.name+", which allows no eviction even with every pod healthy")
	default:
		i := slices.IndexFunc(d.shares, func(s share) bool { return s.limit == lim })
		if i < 0 {
			i, d.shares = len(d.shares), append(d.shares, share{limit: lim})
		}
		// A machine with more pods than the budget allows drains them a few at a time, and so takes all of it.
		d.shares[i].weight = min(d.shares[i].weight+1, lim.max)
	}
}

// describePods says what a plan assumes of pods, or that it knows nothing of them.
func describePods(pods []Pod, budgets []PodDisruptionBudget, drains map[string]*drain) []string {
	switch {
	case len(pods)+len(budgets) == 0:
		return nil
	case len(pods) == 0:
		return []string{"The input holds no Pod, so drains are not checked."}
	case len(budgets) == 0:
		return []string{"The input holds no PodDisruptionBudget, so no drain is taken to hang."}
	case len(drains) == 0:
		return []string{"No pod budget selects a pod that a drain evicts."}
	}
	notes := []string{
		"Every pod is taken to be healthy when a wave starts, and an evicted pod to be back by the next.",
		"Pods are counted on the machines that they are on now.",
	}
	if names := spentBudgets(drains); len(names) > 0 {
		notes = append(notes, "No eviction is allowed under "+listNames(names)+" at present, so drains will wait until more pods are healthy.")
	}
	return notes
}

// spentBudgets returns the sorted names of the pod budgets that would allow an eviction, but for unhealthy pods.
func spentBudgets(drains map[string]*drain) []string {
	names := sets.New[string]()
	for _, d := range drains {
		for _, s := range d.shares {
			if s.limit.pods.refusal() != nil {
				names.Insert(s.limit.name)
			}
		}
	}
	return sets.List(names)
}

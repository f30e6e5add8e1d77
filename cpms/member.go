package cpms

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/source"
)

// member is one Machine of the set.
type member struct {
	object finding.Object
	// spec is as it was read. typed is its typed form, or that of a Machine yet to be created.
	spec       *providerSpec
	typed      TypedSpec
	place      domainID
	created    time.Time
	hasNode    bool
	ready      bool
	deleting   bool
	failed     bool
	hasError   bool
	otherOwner string

	// index is the name's, if numbered is set, and otherwise follows from the place.
	index    int
	numbered bool
	// changes are the differences from target.
	target  *target
	changes []Change
}

func (m *member) needsUpdate() bool { return len(m.changes) > 0 }
func (m *member) isOutdated() bool  { return m.needsUpdate() || m.deleting }
func (m *member) isPending() bool   { return !m.ready && !m.isOutdated() }
func (m *member) isUpdated() bool   { return m.ready && !m.needsUpdate() }
func (m *member) isReady() bool     { return m.ready }
func (m *member) isSettled() bool   { return m.isUpdated() && !m.deleting }

func names(members []*member) []string {
	return append([]string{}, convertEach(members, func(m *member) string { return m.object.Name })...)
}

func byAge(a, b *member) int {
	return cmp.Or(a.created.Compare(b.created), byName(a, b))
}

func byName(a, b *member) int { return strings.Compare(a.object.Name, b.object.Name) }

func (m *member) compareWith(t *target, showSecrets bool) {
	if m.target == t {
		return
	}
	m.target, m.changes = t, nil
	for _, difference := range source.Diff(m.spec.comparable(m.typed, t.unknownDefaults), t.comparable, showSecrets) {
		m.changes = append(m.changes, Change(difference))
	}
}

func indexOf(name string) (index int, ok bool) {
	dash := strings.LastIndexByte(name, '-')
	n, err := strconv.ParseInt(name[dash+1:], 10, 32)
	return int(n), dash >= 0 && err == nil
}

// notReadyGrace is how long the operator overlooks a Node that is not ready, so that a
// reboot does not count.
const notReadyGrace = 20 * time.Minute

func isReady(m *Machine, nodes map[string]*Node, now time.Time) bool {
	running := m.Status.Phase == "Running"
	if m.nodeName() == "" || !running && m.Status.Phase != "Deleting" {
		return false
	}
	if len(nodes) == 0 {
		return true
	}
	for _, condition := range valueOr(nodes[m.nodeName()], Node{}).Status.Conditions {
		if condition.Type == "Ready" {
			inGrace := running && !now.IsZero() && now.Sub(condition.LastTransitionTime.Time) < notReadyGrace
			return condition.Status == metav1.ConditionTrue || inGrace
		}
	}
	return false
}

// otherOwner names the Machine's controller, unless that is the set or there is none.
func otherOwner(m *Machine) string {
	owner := metav1.GetControllerOfNoCopy(m)
	if owner == nil || owner.Kind == setKind && owner.Name == setName {
		return ""
	}
	return owner.Kind + " " + owner.Name
}

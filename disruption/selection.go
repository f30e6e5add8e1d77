package disruption

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/machinespec/machinespec/internal/spelling"
)

// Selection picks the machines that are to reboot. A machine must pass each field that
// is set, so the zero value picks them all.
type Selection struct {
	// Labels picks machines by their labels.
	Labels labels.Selector
	// NotKernel and NotKubelet leave out the machines that run exactly that version.
	NotKernel, NotKubelet string
}

// WithRequests returns a fleet in which each selected machine that had no open request has
// an approved one, behind the rest. Its Notes say what the selection left out.
func (f Fleet) WithRequests(selection Selection) Fleet {
	var latest time.Time
	for i := range f.Members {
		if m := &f.Members[i]; m.isOpen() && m.RequestedSince.After(latest) {
			latest = m.RequestedSince
		}
	}
	kernel, kubelet := versionFilter{name: "kernel", version: selection.NotKernel}, versionFilter{name: "kubelet", version: selection.NotKubelet}
	f.Members, f.Notes = slices.Clone(f.Members), slices.Clone(f.Notes)
	matches := 0
	for i := range f.Members {
		m := &f.Members[i]
		if selection.Labels != nil && !selection.Labels.Matches(labels.Set(m.Labels)) {
			continue
		}
		matches++
		if m.isOpen() {
			continue // It goes whatever it runs.
		}
		hasKernel, hasKubelet := kernel.leavesOut(m.Kernel), kubelet.leavesOut(m.Kubelet)
		if !hasKernel && !hasKubelet {
			m.Requested, m.AwaitsApproval, m.Pauses, m.RequestedSince = true, false, false, latest.Add(time.Second)
		}
	}
	if matches == 0 && len(f.Members) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("No machine has the labels %s.", selection.Labels))
	} else if matches > 0 {
		f.Notes = slices.Concat(f.Notes, kernel.notes(), kubelet.notes())
	}
	return f
}

// versionFilter counts the machines that it is asked about.
type versionFilter struct {
	name, version    string
	leftOut, unknown int
}

func (v *versionFilter) leavesOut(running string) bool {
	switch {
	case v.version == "":
	case running == "":
		v.unknown++
	case strings.TrimPrefix(running, "v") == strings.TrimPrefix(v.version, "v"):
		v.leftOut++
		return true
	}
	return false
}

func (v *versionFilter) notes() (notes []string) {
	if v.leftOut > 0 {
		notes = append(notes, fmt.Sprintf("Left out: %s already on %s %s.", spelling.Count(v.leftOut, "machine"), v.name, v.version))
	} else if v.version != "" {
		notes = append(notes, fmt.Sprintf("No machine is left out for running exactly %s %s.", v.name, v.version))
	}
	if v.unknown > 0 {
		notes = append(notes, fmt.Sprintf("The %s version of %s is not known, and is taken to be another.", v.name, spelling.Count(v.unknown, "machine")))
	}
	return notes
}

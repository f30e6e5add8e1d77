package machinespec

import (
	"cmp"
	"slices"
)

// Cluster is one of several sets that may share files, as overlays share a base.
type Cluster struct {
	Name string
	Set  *Set
	// Previous, if set, takes the place of [CheckOptions.Previous].
	Previous *Set
}

// WithLive returns the cluster with objects as they run added to both its sets. An object
// that either set defines is left out. With no previous set, a live Secret replaces an encrypted one.
func (c Cluster) WithLive(live *Set) Cluster {
	live = live.orEmpty()
	if c.Previous == nil {
		c.Set = Join(c.Set)
		c.Set.documents = slices.DeleteFunc(c.Set.documents, func(d *document) bool {
			return d.isSealed() && live.find(d.object, (*document).counts) != nil
		})
	}
	kept := &Set{files: live.files, skipped: live.skipped}
	for _, d := range live.documents {
		isSame := func(other *document) bool { return other.isOfKind(d) }
		if c.Set.orEmpty().find(d.object, isSame) == nil && c.Previous.orEmpty().find(d.object, isSame) == nil {
			kept.documents = append(kept.documents, d)
		}
	}
	c.Set = Join(c.Set, kept)
	if c.Previous != nil {
		c.Previous = Join(c.Previous, kept)
	}
	return c
}

// CheckClusters checks each set by itself. A fault that several have at one place is
// reported and counted once, with the names of those clusters.
func CheckClusters(clusters []Cluster, opts CheckOptions) Report {
	var r reporter
	for _, c := range clusters {
		own := opts
		own.Previous = cmp.Or(c.Previous, opts.Previous)
		r.add(c.Name, c.Set.orEmpty(), c.Set.orEmpty().findings(own))
	}
	return r.report(opts)
}

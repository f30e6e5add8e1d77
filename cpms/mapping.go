package cpms

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// listedDomain is a domain as it is written, and the place that it completes to.
type listedDomain struct {
	written Domain
	place   domainID
}

// listDomains completes and sorts a set's domains. As in the operator, only those that
// are written alike count as repeats.
func listDomains(written []Domain, template Domain) []listedDomain {
	written = distinct(written)
	slices.SortStableFunc(written, func(a, b Domain) int { return a.Complete(template).Compare(b.Complete(template)) })
	listed := make([]listedDomain, len(written))
	for i, domain := range written {
		listed[i] = listedDomain{domain, domain.Complete(template).identity()}
	}
	return listed
}

// occupancy says where the Machines at one index are.
type occupancy struct {
	place domainID
	// vacating says that all of them are being deleted.
	vacating bool
}

// mapIndexes gives each index a place, leaving Machines where they are as far as an
// even spread allows. It must match the operator's algorithm step for step: another
// spread, however good, would name other Machines for replacement.
func mapIndexes(listed []listedDomain, replicas int, occupied map[int]occupancy) map[int]domainID {
	current := map[int]domainID{}
	for index, at := range occupied {
		current[index] = at.place
	}
	slots := assignSlots(listed, max(replicas, len(current)), current)
	base := map[domainID]bool{}
	for _, place := range slots {
		base[place] = true
	}
	limit := (len(slots) + len(base) - 1) / len(base)

	// A Machine that stays claims a slot of its own place.
	open := slices.Sorted(maps.Keys(slots))
	for _, index := range slices.Sorted(maps.Keys(current)) {
		match := slices.IndexFunc(open, func(slot int) bool { return slots[slot] == current[index] })
		if match >= 0 && !occupied[index].vacating {
			slots[index], slots[open[match]] = slots[open[match]], slots[index]
			open = slices.DeleteFunc(open, func(slot int) bool { return slot == index })
		}
	}
	// The rest move only if they must.
	for _, index := range open {
		if place, ok := current[index]; !ok || !base[place] || occurrences(current, place) > limit {
			current[index] = slots[index]
		}
	}
	return current
}

// assignSlots assigns the places in turn, those in use first, to n slots, which it numbers
// so that every index with a Machine has one.
func assignSlots(listed []listedDomain, n int, current map[int]domainID) map[int]domainID {
	inUse := sets.New(slices.Collect(maps.Values(current))...)
	var used, unused []domainID
	for _, domain := range listed {
		if inUse.Has(domain.place) {
			used = append(used, domain.place)
		} else if len(unused) < n {
			unused = append(unused, domain.place)
		}
	}
	places := slices.Concat(used, unused)
	slotless := slices.DeleteFunc(slices.Sorted(maps.Keys(current)), func(index int) bool { return index < n })

	slots := map[int]domainID{}
	for i := range n {
		number := i
		if _, taken := current[i]; !taken && len(slotless) > 0 {
			number, slotless = slotless[0], slotless[1:]
		}
		slots[number] = places[i%len(places)]
	}
	return slots
}

func occurrences(places map[int]domainID, place domainID) int {
	n := 0
	for _, other := range places {
		if other == place {
			n++
		}
	}
	return n
}

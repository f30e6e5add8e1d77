package disruption

// Bottleneck is a limit that sets the pace of a rollout.
type Bottleneck struct {
	// Budget is the budget's name, or "" for the rule of one leader at a time.
	Budget string `json:"budget"`
	// Machines is how many machines in the waves are under the limit.
	Machines int64 `json:"machines"`
	// Slots is how many may go at once: the limit, less the machines that stay down.
	Slots int64 `json:"slots"`
	// Waves is how many waves this limit would need if there were no other.
	Waves int64 `json:"waves"`
	// PodBudget says that Budget is a PodDisruptionBudget, and that Slots counts pods.
	PodBudget bool `json:"podBudget,omitempty"`
}

// load is what a rollout that has ended asked of a group or a limit.
type load struct {
	machines int64
	// stayedOut were out from the start to the end. All three are in the limit's own unit.
	stayedOut, inProgress, granted int64
}

func (l *load) add(other load, weight int64) {
	l.machines += other.machines
	l.stayedOut += other.stayedOut * weight
	l.inProgress += other.inProgress * weight
	l.granted += other.granted * weight
}

// waves returns how many it takes to get the load through some slots.
func (l load) waves(slots int64) int64 {
	later := l.granted - max(slots-l.inProgress, 0)
	if later <= 0 || slots <= 0 {
		return min(l.machines, 1)
	}
	return 1 + (later+slots-1)/slots
}

// groupLoads returns the loads by group id. It needs a state in which the last wave has come back.
func (s *state) groupLoads() []load {
	loads := make([]load, len(s.groups))
	for i := range s.members {
		switch m := &s.members[i]; {
		case m.granted:
			loads[m.group.id].add(load{machines: 1, granted: 1}, 1)
		case m.out:
			loads[m.group.id].stayedOut++
		case m.holdsTurn:
			loads[m.group.id].add(load{machines: 1, inProgress: 1}, 1)
		}
	}
	return loads
}

// bounds returns the limits that need the most waves, and a count of waves that no order can beat.
func (s *state) bounds() (worst []Bottleneck, lowerBound int64) {
	groupLoads, loads := s.groupLoads(), make([]load, len(s.limits))
	for _, g := range s.groups {
		for _, each := range g.shares {
			loads[each.limit.id].add(groupLoads[g.id], each.weight)
		}
	}
	slots := func(lim *limit) int64 { return lim.max - loads[lim.id].stayedOut }

	worst = []Bottleneck{}
	for _, lim := range s.limits {
		b := Bottleneck{Budget: lim.name, PodBudget: lim.kind == podBudget, Machines: loads[lim.id].machines, Slots: slots(lim)}
		b.Waves = loads[lim.id].waves(b.Slots)
		switch {
		case b.Waves <= 1:
		case len(worst) == 0 || b.Waves > worst[0].Waves:
			worst = append(worst[:0], b)
		case b.Waves == worst[0].Waves:
			worst = append(worst, b)
		}
	}
	return worst, s.sumOverDomains(groupLoads, slots)
}

// sumOverDomains adds up the waves that each domain needs, as no two share a wave. Turns
// that are in progress are the exception: they are all in the first.
func (s *state) sumOverDomains(groupLoads []load, slots func(*limit) int64) (sum int64) {
	type part struct {
		domain *domain
		limit  *limit
	}
	parts, wholes := map[part]*load{}, make([]load, len(s.domains))
	for _, g := range s.groups {
		wholes[g.domain.id].add(groupLoads[g.id], 1)
		for _, each := range g.shares {
			entry(parts, part{g.domain, each.limit}).add(groupLoads[g.id], each.weight)
		}
	}
	waves := make([]int64, len(s.domains))
	for p, load := range parts {
		waves[p.domain.id] = max(waves[p.domain.id], load.waves(slots(p.limit)))
	}
	var begun int64
	for id, whole := range wholes {
		sum += max(waves[id], min(whole.machines, 1))
		begun += min(whole.inProgress, 1)
	}
	return sum - max(begun-1, 0)
}

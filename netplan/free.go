package netplan

import (
	"iter"
	"net/netip"
	"slices"
	"sort"

	"go4.org/netipx"
)

// Free returns the parts of within that no entry holds, ascending and each as
// long as it can be. Size(s.Free(within)...) counts their addresses.
func (s Set[L]) Free(within netipx.IPRange) []netipx.IPRange {
	return slices.Collect(s.gaps(within, upward))
}

// FreeAddrs yields the addresses of within that no entry holds, lowest first.
// In IPv6 the sequence can be endless in practice: stop when you have enough.
func (s Set[L]) FreeAddrs(within netipx.IPRange) iter.Seq[netip.Addr] {
	return func(yield func(netip.Addr) bool) {
		for gap := range s.gaps(within, upward) {
			for addr := gap.From(); gap.Contains(addr); addr = addr.Next() {
				if !yield(addr) {
					return
				}
			}
		}
	}
}

// FreeAddrsBackward is like [Set.FreeAddrs], highest first.
func (s Set[L]) FreeAddrsBackward(within netipx.IPRange) iter.Seq[netip.Addr] {
	return func(yield func(netip.Addr) bool) {
		for gap := range s.gaps(within, downward) {
			for addr := gap.To(); gap.Contains(addr); addr = addr.Prev() {
				if !yield(addr) {
					return
				}
			}
		}
	}
}

type direction bool

const (
	upward   direction = false
	downward direction = true
)

// gaps yields the free parts of within. There is room for one before each used
// range, and for one after the last.
func (s Set[L]) gaps(within netipx.IPRange, walk direction) iter.Seq[netipx.IPRange] {
	return func(yield func(netipx.IPRange) bool) {
		used := s.mergedIn(within)
		for i := range len(used) + 1 {
			if walk == downward {
				i = len(used) - i
			}
			from, to := within.From(), within.To()
			if i > 0 {
				from = used[i-1].To().Next()
			}
			if i < len(used) {
				to = used[i].From().Prev()
			}
			if gap := netipx.IPRangeFrom(from, to); gap.IsValid() && !yield(gap) {
				return
			}
		}
	}
}

// mergedIn returns the used ranges that overlap r, unclipped.
func (s Set[L]) mergedIn(r netipx.IPRange) []netipx.IPRange {
	if !r.IsValid() {
		return nil
	}
	start := sort.Search(len(s.merged), func(i int) bool { return !s.merged[i].To().Less(r.From()) })
	end := sort.Search(len(s.merged), func(i int) bool { return r.To().Less(s.merged[i].From()) })
	return s.merged[start:end]
}

package netplan

import (
	"iter"
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// Entry is a range with a label that says whose it is: a name for people, a
// field path, an index, or any other value.
type Entry[L any] struct {
	Range netipx.IPRange
	Label L
}

// RangeEntry returns the entry for a range.
func RangeEntry[L any](r netipx.IPRange, label L) Entry[L] {
	return Entry[L]{Range: r, Label: label}
}

// PrefixEntry returns the entry for every address of p. Host bits are ignored.
func PrefixEntry[L any](p netip.Prefix, label L) Entry[L] {
	return RangeEntry(netipx.RangeOfPrefix(p), label)
}

// AddrEntry returns the entry for one address.
func AddrEntry[L any](addr netip.Addr, label L) Entry[L] {
	return RangeEntry(netipx.IPRangeFrom(addr, addr), label)
}

// Set is an ordered list of entries, indexed by address. Entries may overlap,
// repeat, and be of both families. The zero value is the empty set. A Set never
// changes, so it is cheap to copy and safe for concurrent use.
//
// An invalid range, as an entry or as a question, holds no address and so
// overlaps nothing. The zero range stands for "absent"; an entry with any other
// invalid range, such as a reversed one, makes every suggestion fail.
//
// As in package netip, an IPv4-mapped address is IPv6 and overlaps no IPv4 range.
// Call Unmap on an address that was made from a net.IP.
type Set[L any] struct {
	entries []Entry[L]
	index   index
	// merged is the union of the entries: ascending, with a gap between any two.
	merged []netipx.IPRange
	// broken is an entry's range that is neither valid nor zero, if there is one.
	broken netipx.IPRange
}

// NewSet returns the set of the entries, in the order given. It takes
// O(n log n) time.
func NewSet[L any](entries ...Entry[L]) Set[L] {
	return Set[L]{}.With(entries...)
}

// With returns a new set of the entries of s followed by more. It costs as much
// as NewSet, so add many entries in one call, and take prefixes one by one from an [Allocator].
func (s Set[L]) With(more ...Entry[L]) Set[L] {
	next := Set[L]{entries: slices.Concat(s.entries, more)}
	nodes := make([]node, 0, len(next.entries))
	for position, entry := range next.entries {
		switch {
		case entry.Range.IsValid():
			nodes = append(nodes, node{from: pointOf(entry.Range.From()), to: pointOf(entry.Range.To()), position: position})
		case next.broken.IsZero():
			next.broken = entry.Range
		}
	}
	next.index = newIndex(nodes)
	next.merged = next.index.union()
	return next
}

// Entries returns a copy of the entries, in the set's order.
func (s Set[L]) Entries() []Entry[L] { return slices.Clone(s.entries) }

// Overlaps reports whether any address of r is in the set.
func (s Set[L]) Overlaps(r netipx.IPRange) bool { return len(s.mergedIn(r)) > 0 }

// Covers reports whether r is valid and all its addresses are in the set, in
// one entry or across several.
func (s Set[L]) Covers(r netipx.IPRange) bool {
	used := s.mergedIn(r)
	return len(used) == 1 && used[0].Contains(r.From()) && used[0].Contains(r.To())
}

// FirstOverlap returns the earliest entry, in the set's order, that shares an
// address with r. If there is none, ok is false.
func (s Set[L]) FirstOverlap(r netipx.IPRange) (entry Entry[L], ok bool) {
	if !r.IsValid() {
		return entry, false
	}
	position := s.index.earliest(pointOf(r.From()), pointOf(r.To()), len(s.entries))
	if position == len(s.entries) {
		return entry, false
	}
	return s.entries[position], true
}

// Overlapping returns every entry that shares an address with r, in the set's
// order.
func (s Set[L]) Overlapping(r netipx.IPRange) []Entry[L] {
	if !r.IsValid() {
		return nil
	}
	positions := s.index.appendOverlapping(nil, pointOf(r.From()), pointOf(r.To()))
	slices.Sort(positions)
	var found []Entry[L]
	for _, position := range positions {
		found = append(found, s.entries[position])
	}
	return found
}

// Pairs yields every two entries that share an address, once, with the one that
// is earlier in the set's order first. Pairs come in ascending order of the
// address at which the lower of the two starts. It takes O(n + pairs) time, and
// n entries can make n(n-1)/2 pairs.
func (s Set[L]) Pairs() iter.Seq2[Entry[L], Entry[L]] {
	return func(yield func(earlier, later Entry[L]) bool) {
		for i, a := range s.index {
			for _, b := range s.index[i+1:] {
				if a.to.less(b.from) {
					break
				}
				if !yield(s.entries[min(a.position, b.position)], s.entries[max(a.position, b.position)]) {
					return
				}
			}
		}
	}
}

// Intersect returns the addresses that a and b share. If there are none, ok is
// false.
func Intersect(a, b netipx.IPRange) (shared netipx.IPRange, ok bool) {
	if !a.Overlaps(b) {
		return netipx.IPRange{}, false
	}
	from, to := a.From(), a.To()
	if from.Less(b.From()) {
		from = b.From()
	}
	if b.To().Less(to) {
		to = b.To()
	}
	return netipx.IPRangeFrom(from, to), true
}

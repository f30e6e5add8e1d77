package netplan

import (
	"errors"
	"math"
	"net/netip"
)

// Allocator hands out free prefixes one at a time, and remembers them. The time of
// each step does not grow with the number of prefixes that are in use. The zero
// value has every address free. It is not safe for concurrent use.
type Allocator struct {
	ipv4, ipv6 *subtree
	// err says why the set that it started from cannot be trusted.
	err error
}

// Allocator returns an allocator for the addresses that s leaves free. It does not change s.
func (s Set[L]) Allocator() *Allocator {
	a := &Allocator{err: s.checkEntries()}
	var prefixes []netip.Prefix
	for _, r := range s.merged {
		prefixes = r.AppendPrefixes(prefixes[:0])
		for _, prefix := range prefixes {
			a.take(prefix)
		}
	}
	return a
}

// Next takes the lowest free prefix of the given length in within, whose host bits
// are ignored. Its errors are like those of [Set.NextPrefix].
func (a *Allocator) Next(within netip.Prefix, length int) (netip.Prefix, error) {
	if err := errors.Join(a.err, checkLengths(within, []int{length})); err != nil {
		return netip.Prefix{}, err
	}
	within = within.Masked()
	address := within.Addr().AsSlice()
	for tree, depth := *a.root(within), 0; tree != nil; depth++ {
		if tree.shortestFree(depth) > length {
			return netip.Prefix{}, errorf(ErrNothingFree, "no free /%d in %v", length, within)
		}
		if depth >= within.Bits() && tree.halves[0].shortestFree(depth+1) > length {
			address[depth/8] |= 0x80 >> (depth % 8)
		}
		tree = tree.halves[bitAt(address, depth)]
	}
	first, _ := netip.AddrFromSlice(address)
	prefix := netip.PrefixFrom(first, length)
	a.take(prefix)
	return prefix, nil
}

func (a *Allocator) root(p netip.Prefix) **subtree {
	if p.Addr().Is4() {
		return &a.ipv4
	}
	return &a.ipv6
}

// take marks a free prefix as used.
func (a *Allocator) take(p netip.Prefix) {
	root := a.root(p)
	*root = (*root).take(p.Addr().AsSlice(), p.Bits(), 0)
}

// subtree is a prefix of which some addresses are in use. A nil one is wholly free.
// Its length is its depth in the tree.
type subtree struct {
	halves [2]*subtree
	// shortest is the length of the largest free prefix inside, or nothingFree.
	shortest int
}

const nothingFree = math.MaxInt

func (t *subtree) shortestFree(depth int) int {
	if t == nil {
		return depth
	}
	return t.shortest
}

func (t *subtree) take(address []byte, length, depth int) *subtree {
	if depth == length {
		return &subtree{shortest: nothingFree}
	}
	if t == nil {
		t = &subtree{}
	}
	half := bitAt(address, depth)
	t.halves[half] = t.halves[half].take(address, length, depth+1)
	t.shortest = min(t.halves[0].shortestFree(depth+1), t.halves[1].shortestFree(depth+1))
	return t
}

func bitAt(address []byte, i int) byte { return address[i/8] >> (7 - i%8) & 1 }

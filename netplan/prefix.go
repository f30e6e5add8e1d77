package netplan

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// PrivateBlocks returns the private IPv4 blocks of RFC 1918, largest first.
func PrivateBlocks() []netip.Prefix {
	return []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"), netip.MustParsePrefix("192.168.0.0/16")}
}

// NextPrefix suggests the lowest free prefix of the given length in within,
// whose host bits are ignored.
func (s Set[L]) NextPrefix(within netip.Prefix, length int) (Suggestion[netip.Prefix], error) {
	found, err := s.NextPrefixes(within, length)
	if err != nil {
		return Suggestion[netip.Prefix]{}, err
	}
	return found[0], nil
}

// NextPrefixes suggests one free prefix in within for each length, in the order
// asked, none overlapping another. The largest are placed first, each as low as
// it fits, so the request fails only if no arrangement exists. It then returns
// no prefix at all.
func (s Set[L]) NextPrefixes(within netip.Prefix, lengths ...int) ([]Suggestion[netip.Prefix], error) {
	if err := errors.Join(s.checkEntries(), checkLengths(within, lengths)); err != nil {
		return nil, err
	}
	within = within.Masked()
	requests := map[int][]int{}
	for i, length := range lengths {
		requests[length] = append(requests[length], i)
	}
	found := make([]Suggestion[netip.Prefix], len(lengths))
	free := s.Free(netipx.RangeOfPrefix(within))
	placed := 0
	for _, length := range slices.Sorted(maps.Keys(requests)) {
		var prefixes []netip.Prefix
		prefixes, free = carve(free, length, len(requests[length]))
		if len(prefixes) < len(requests[length]) {
			return nil, s.noPrefixError(within, length, placed+len(prefixes), len(lengths))
		}
		for i, prefix := range prefixes {
			found[requests[length][i]] = Suggestion[netip.Prefix]{Value: prefix, Reason: s.prefixReason(within, prefix, placed)}
			placed++
		}
	}
	return found, nil
}

func checkLengths(within netip.Prefix, lengths []int) error {
	if !within.IsValid() {
		return errors.New("the prefix to search is not valid")
	}
	for _, length := range lengths {
		if longest := within.Addr().BitLen(); length < within.Bits() || length > longest {
			return fmt.Errorf("a /%d cannot lie in %v: the length must be from %d to %d", length, within.Masked(), within.Bits(), longest)
		}
	}
	return nil
}

// carve takes up to count prefixes of one length from the free ranges, lowest
// first, and returns the ranges that remain.
func carve(free []netipx.IPRange, length, count int) (taken []netip.Prefix, left []netipx.IPRange) {
	left = make([]netipx.IPRange, 0, len(free)+count)
	for _, gap := range free {
		for len(taken) < count && gap.IsValid() {
			prefix, ok := lowestPrefix(gap, length)
			if !ok {
				break
			}
			taken = append(taken, prefix)
			if gap.From() != prefix.Addr() {
				left = append(left, netipx.IPRangeFrom(gap.From(), prefix.Addr().Prev()))
			}
			gap = netipx.IPRangeFrom(netipx.PrefixLastIP(prefix).Next(), gap.To())
		}
		if gap.IsValid() {
			left = append(left, gap)
		}
	}
	return taken, left
}

// lowestPrefix returns the lowest prefix of a length that lies wholly in gap.
func lowestPrefix(gap netipx.IPRange, length int) (netip.Prefix, bool) {
	prefix := netip.PrefixFrom(gap.From(), length).Masked()
	if prefix.Addr() != gap.From() {
		// Past the end of the address space, Next gives an invalid prefix.
		prefix = netip.PrefixFrom(netipx.PrefixLastIP(prefix).Next(), length)
	}
	return prefix, prefix.IsValid() && gap.Contains(netipx.PrefixLastIP(prefix))
}

func (s Set[L]) prefixReason(within, chosen netip.Prefix, placed int) string {
	if placed > 0 {
		return fmt.Sprintf("the next free /%d in %v", chosen.Bits(), within)
	}
	reason := fmt.Sprintf("the lowest free /%d in %v", chosen.Bits(), within)
	if ideal := netip.PrefixFrom(within.Addr(), chosen.Bits()); ideal != chosen {
		reason += "; " + s.describeOverlap(netipx.RangeOfPrefix(ideal))
	}
	return reason
}

func (s Set[L]) noPrefixError(within netip.Prefix, length, placed, asked int) error {
	if placed > 0 {
		return errorf(ErrNothingFree, "no free /%d in %v after placing %d of the %d prefixes asked for", length, within, placed, asked)
	}
	return errorf(ErrNothingFree, "no free /%d in %v: %s", length, within, s.describeRoom(netipx.RangeOfPrefix(within)))
}

package netplan_test

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go4.org/netipx"
	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/internal/testkit"
	"github.com/machinespec/machinespec/netplan"
)

func TestOverlapsMatchTheModel(t *testing.T) { testkit.Property(t, overlapsMatchTheModel) }

func overlapsMatchTheModel(t *rapid.T) {
	m, set := drawModel(t)
	r := drawRange(t, m.world, 64)
	want := m.overlapping(r)

	require.Equal(t, want, set.Overlapping(r))
	require.Equal(t, len(want) > 0, set.Overlaps(r))
	require.Equal(t, len(m.freeAddrs(r)) == 0, set.Covers(r))
	first, ok := set.FirstOverlap(r)
	require.Equal(t, len(want) > 0, ok)
	if ok {
		require.Equal(t, want[0], first)
	}
}

func TestPairsMatchTheModel(t *testing.T) { testkit.Property(t, pairsMatchTheModel) }

func pairsMatchTheModel(t *rapid.T) {
	m, set := drawModel(t)
	var want, got [][2]int
	for i, a := range m.entries {
		for _, b := range m.entries[i+1:] {
			addrs := sharedAddrs(a.Range, b.Range)
			shared, ok := netplan.Intersect(a.Range, b.Range)
			require.Equal(t, len(addrs) > 0, ok)
			if ok {
				require.Equal(t, addrs, addrsOf(shared))
				want = append(want, [2]int{a.Label, b.Label})
			}
		}
	}
	var starts []netip.Addr
	for earlier, later := range set.Pairs() {
		got = append(got, [2]int{earlier.Label, later.Label})
		starts = append(starts, slices.MinFunc([]netip.Addr{earlier.Range.From(), later.Range.From()}, netip.Addr.Compare))
	}
	require.ElementsMatch(t, want, got)
	require.True(t, slices.IsSortedFunc(starts, netip.Addr.Compare))
}

func TestFreeMatchesTheModel(t *testing.T) { testkit.Property(t, freeMatchesTheModel) }

func freeMatchesTheModel(t *rapid.T) {
	m, set := drawModel(t)
	within := drawRange(t, m.world, 64)
	want, free := m.freeAddrs(within), set.Free(within)

	var got []netip.Addr
	for i, gap := range free {
		got = append(got, addrsOf(gap)...)
		require.True(t, i == 0 || free[i-1].To().Next() != gap.From(), "two free ranges touch")
	}
	require.Equal(t, want, got)
	require.EqualValues(t, len(want), netplan.Size(free...).Int64())
	require.Equal(t, want, slices.Collect(set.FreeAddrs(within)))
	slices.Reverse(want)
	require.Equal(t, want, slices.Collect(set.FreeAddrsBackward(within)))
}

func TestSequencesStopWhenAsked(t *testing.T) {
	all := netipx.RangeOfPrefix(netip.MustParsePrefix("::/0"))
	lowest := netplan.AddrEntry(all.From(), "lowest")
	set := netplan.NewSet(lowest, lowest, lowest)
	var seen []string
	for addr := range set.FreeAddrs(all) {
		seen = append(seen, addr.String())
		break
	}
	for addr := range set.FreeAddrsBackward(all) {
		seen = append(seen, addr.String())
		break
	}
	for earlier := range set.Pairs() {
		seen = append(seen, earlier.Label)
		break
	}
	assert.Equal(t, []string{"::1", all.To().String(), "lowest"}, seen)
}

func TestSetSharesNothingWithItsCaller(t *testing.T) {
	entry := netplan.AddrEntry(netip.MustParseAddr("10.0.0.1"), "kept")
	given := []netplan.Entry[string]{entry}
	set := netplan.NewSet(given...)
	given[0].Label = "changed"
	set.Entries()[0].Label = "changed"
	assert.Len(t, set.With(entry).Entries(), 2)
	assert.Equal(t, []netplan.Entry[string]{entry}, set.Entries())
}

func TestInvalidRangesHoldNoAddress(t *testing.T) {
	all := netipx.MustParseIPRange("0.0.0.0-255.255.255.255")
	for _, invalid := range []netipx.IPRange{
		{},
		netipx.IPRangeFrom(all.To(), all.From()),
		netipx.IPRangeFrom(all.From(), netip.IPv6Loopback()),
	} {
		set := netplan.NewSet(netplan.RangeEntry(invalid, "invalid"), netplan.RangeEntry(all, "all"))
		assert.Equal(t, set.Entries()[1:], set.Overlapping(all))
		assert.Empty(t, set.Overlapping(invalid))
		assert.False(t, set.Overlaps(invalid))
		assert.False(t, set.Covers(invalid))
		_, ok := set.FirstOverlap(invalid)
		assert.False(t, ok)
		assert.Empty(t, netplan.Set[string]{}.Free(invalid))
		assert.Zero(t, netplan.Size(invalid).Sign())
	}
}

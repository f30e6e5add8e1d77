package netplan_test

import (
	"math"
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

// requireFirst holds a suggestion against all right answers, the best first.
func requireFirst[T any](t *rapid.T, answers []T, got netplan.Suggestion[T], err error) {
	if len(answers) == 0 {
		require.ErrorIs(t, err, netplan.ErrNothingFree)
		return
	}
	require.NoError(t, err)
	require.Equal(t, answers[0], got.Value)
	require.Regexp(t, `^the .*\S$`, got.Reason)
}

func TestFirstFreeMatchesTheModel(t *testing.T) { testkit.Property(t, firstFreeMatchesTheModel) }

func firstFreeMatchesTheModel(t *rapid.T) {
	m, set := drawModel(t)
	candidates := rapid.SliceOfN(rapid.Custom(m.drawPrefix), 0, 6).Draw(t, "candidates")
	var free []netip.Prefix
	for _, candidate := range candidates {
		free = append(free, m.freePrefixes(candidate, candidate.Bits())...)
	}
	got, err := set.FirstFree(candidates...)
	requireFirst(t, free, got, err)
}

func TestNextPrefixMatchesTheModel(t *testing.T) { testkit.Property(t, nextPrefixMatchesTheModel) }

func nextPrefixMatchesTheModel(t *rapid.T) {
	m, set := drawModel(t)
	within := m.drawPrefix(t)
	length := rapid.IntRange(within.Bits(), within.Addr().BitLen()).Draw(t, "length")
	got, err := set.NextPrefix(within, length)
	requireFirst(t, m.freePrefixes(within, length), got, err)
}

func TestNextPrefixesFailsOnlyWhenNoArrangementExists(t *testing.T) {
	testkit.Property(t, nextPrefixesFailsOnlyWhenNoArrangementExists)
}

func nextPrefixesFailsOnlyWhenNoArrangementExists(t *rapid.T) {
	m, set := drawModel(t)
	within := m.drawPrefix(t)
	lengths := rapid.SliceOfN(rapid.IntRange(within.Bits(), within.Addr().BitLen()), 0, 4).Draw(t, "lengths")
	got, err := set.NextPrefixes(within, lengths...)
	if !m.fits(within, slices.Sorted(slices.Values(lengths))) {
		require.ErrorIs(t, err, netplan.ErrNothingFree)
		require.Empty(t, got)
		return
	}
	require.NoError(t, err)
	require.Len(t, got, len(lengths))
	for i, suggestion := range got {
		require.Contains(t, m.freePrefixes(within, lengths[i]), suggestion.Value)
		m = m.with(suggestion.Value)
	}
}

func TestBlocksMatchTheModel(t *testing.T) { testkit.Property(t, blocksMatchTheModel) }

func blocksMatchTheModel(t *rapid.T) {
	m, set := drawModel(t)
	within, n := drawRange(t, m.world, 64), rapid.IntRange(1, 40).Draw(t, "n")
	blocks := m.freeBlocks(within, n)
	got, err := set.LowestBlock(within, n)
	requireFirst(t, blocks, got, err)
	slices.Reverse(blocks)
	got, err = set.HighestBlock(within, n)
	requireFirst(t, blocks, got, err)
}

func TestFreeVLANMatchesTheModel(t *testing.T) { testkit.Property(t, freeVLANMatchesTheModel) }

func freeVLANMatchesTheModel(t *rapid.T) {
	base := rapid.SampledFrom([]int{netplan.MinVLAN, netplan.MaxVLAN - 5}).Draw(t, "base")
	first := rapid.IntRange(base, base+5).Draw(t, "first")
	last := rapid.IntRange(first, base+5).Draw(t, "last")
	used := rapid.SliceOf(rapid.IntRange(base-1, base+5)).Draw(t, "used")
	var free []int
	for id := first; id <= last; id++ {
		if !slices.Contains(used, id) {
			free = append(free, id)
		}
	}
	got, err := netplan.FreeVLAN(first, last, used...)
	requireFirst(t, free, got, err)
}

func TestSuggestionsJumpOverHugeRanges(t *testing.T) {
	all := netip.MustParsePrefix("::/0")
	set := netplan.NewSet(netplan.PrefixEntry(netip.MustParsePrefix("::/1"), "half"))

	prefix, err := set.NextPrefix(all, 128)
	require.NoError(t, err)
	assert.Equal(t, "8000::/128", prefix.Value.String())

	block, err := set.HighestBlock(netipx.RangeOfPrefix(all), math.MaxInt)
	require.NoError(t, err)
	assert.EqualValues(t, math.MaxInt, netplan.Size(block.Value).Int64())
}

func errorOf[T any](_ T, err error) error { return err }

func TestNothingFreeSaysWhatIsInTheWay(t *testing.T) {
	p := netip.MustParsePrefix
	set := netplan.NewSet(netplan.PrefixEntry(p("10.0.0.64/26"), "lab"))
	for want, err := range map[string]error{
		"no candidate is free: 10.0.0.0/8 overlaps lab, and 1 more is in use":         errorOf(set.FirstFree(p("10.0.0.0/8"), p("10.0.0.0/9"))),
		"no free /24 in 10.0.0.0/24: its 192 free addresses lie in 2 separate ranges": errorOf(set.NextPrefix(p("10.0.0.0/24"), 24)),
		"no free /28 in 10.0.0.64/27: every address is in use, first by lab":          errorOf(set.NextPrefix(p("10.0.0.64/27"), 28)),
		"no free /25 in 10.0.0.0/24 after placing 1 of the 2 prefixes asked for":      errorOf(set.NextPrefixes(p("10.0.0.0/24"), 25, 25)),
		"no free block of 64 in 10.0.0.1-10.0.0.126: only 10.0.0.1-10.0.0.63 is free": errorOf(set.LowestBlock(netplan.Usable(p("10.0.0.0/25")), 64)),
		"no free VLAN: 7 is in use": errorOf(netplan.FreeVLAN(7, 7, 7)),
	} {
		require.ErrorIs(t, err, netplan.ErrNothingFree)
		require.EqualError(t, err, want)
	}
}

func TestBadArgumentsAreNotMistakenForAFullNetwork(t *testing.T) {
	var empty netplan.Set[string]
	parent := netip.MustParsePrefix("10.0.0.0/16")
	hosts := netplan.Usable(parent)
	reversed := netplan.NewSet(netplan.RangeEntry(netipx.IPRangeFrom(hosts.To(), hosts.From()), "reversed"))
	for _, test := range []struct {
		cause string
		err   error
	}{
		{"candidate 2 of 2", errorOf(empty.FirstFree(parent, netip.Prefix{}))},
		{"from 16 to 32", errorOf(empty.NextPrefix(parent, 15))},
		{"from 16 to 32", errorOf(empty.NextPrefixes(parent, 24, 33))},
		{"not valid", errorOf(empty.NextPrefix(netip.Prefix{}, 24))},
		{"not valid", errorOf(empty.LowestBlock(netipx.IPRange{}, 1))},
		{"at least 1", errorOf(empty.HighestBlock(hosts, 0))},
		{"invalid range", errorOf(reversed.FirstFree(parent))},
		{"invalid range", errorOf(reversed.NextPrefix(parent, 24))},
		{"invalid range", errorOf(reversed.LowestBlock(hosts, 1))},
		{"VLANs 0 to 5", errorOf(netplan.FreeVLAN(0, 5))},
		{"VLANs 5 to 4095", errorOf(netplan.FreeVLAN(5, 4095))},
		{"VLANs 6 to 5", errorOf(netplan.FreeVLAN(6, 5))},
		{"4095 is not", errorOf(netplan.FreeVLAN(1, 5, 4095))},
		{"-1 is not", errorOf(netplan.FreeVLAN(1, 5, -1))},
	} {
		require.ErrorContains(t, test.err, test.cause)
		require.NotErrorIs(t, test.err, netplan.ErrNothingFree)
	}
}

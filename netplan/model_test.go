package netplan_test

import (
	"net/netip"
	"slices"

	"go4.org/netipx"
	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/netplan"
)

// worlds are small enough to check address by address. They lie where the
// arithmetic is hard: at both ends of each family, across the carry between the
// halves of an IPv6 address, and on IPv4's numbers mapped into IPv6.
var worlds = [][]netip.Addr{
	addrsFrom("0.0.0.0"),
	addrsFrom("255.255.255.192"),
	addrsFrom("::"),
	addrsFrom("::ffff:255.255.255.192"),
	addrsFrom("fd00::ffff:ffff:ffff:ffe0"),
	addrsFrom("ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffc0"),
}

func addrsFrom(first string) []netip.Addr {
	addrs := []netip.Addr{netip.MustParseAddr(first)}
	for len(addrs) < 64 {
		addrs = append(addrs, addrs[len(addrs)-1].Next())
	}
	return addrs
}

// model answers by brute force. Each label is its entry's position.
type model struct {
	world   []netip.Addr
	entries []netplan.Entry[int]
}

func drawModel(t *rapid.T) (model, netplan.Set[int]) {
	anyWorld := rapid.IntRange(0, len(worlds)-1)
	m := model{world: worlds[anyWorld.Draw(t, "world")]}
	for i := range rapid.IntRange(0, 24).Draw(t, "entries") {
		world := m.world
		if rapid.Bool().Draw(t, "elsewhere") {
			world = worlds[anyWorld.Draw(t, "entry's world")]
		}
		m.entries = append(m.entries, netplan.RangeEntry(drawRange(t, world, rapid.SampledFrom([]int{1, 1, 3, 8, 64}).Draw(t, "longest")), i))
	}
	cut := rapid.IntRange(0, len(m.entries)).Draw(t, "cut")
	return m, netplan.NewSet(m.entries[:cut]...).With(m.entries[cut:]...)
}

func drawRange(t *rapid.T, world []netip.Addr, longest int) netipx.IPRange {
	first := rapid.IntRange(0, len(world)-1).Draw(t, "first")
	last := rapid.IntRange(first, min(first+longest, len(world))-1).Draw(t, "last")
	return netipx.IPRangeFrom(world[first], world[last])
}

// drawPrefix may leave host bits set.
func (m model) drawPrefix(t *rapid.T) netip.Prefix {
	addr := rapid.SampledFrom(m.world).Draw(t, "address")
	return netip.PrefixFrom(addr, addr.BitLen()-5+rapid.IntRange(0, 5).Draw(t, "extra bits"))
}

func addrsOf(r netipx.IPRange) []netip.Addr {
	addrs := []netip.Addr{r.From()}
	for addr := r.From(); addr != r.To(); {
		addr = addr.Next()
		addrs = append(addrs, addr)
	}
	return addrs
}

func sharedAddrs(a, b netipx.IPRange) []netip.Addr {
	return slices.DeleteFunc(addrsOf(a), func(addr netip.Addr) bool { return !b.Contains(addr) })
}

func (m model) overlapping(r netipx.IPRange) (found []netplan.Entry[int]) {
	for _, entry := range m.entries {
		if len(sharedAddrs(r, entry.Range)) > 0 {
			found = append(found, entry)
		}
	}
	return found
}

func (m model) freeAddrs(r netipx.IPRange) (free []netip.Addr) {
	for _, addr := range addrsOf(r) {
		if len(m.overlapping(netipx.IPRangeFrom(addr, addr))) == 0 {
			free = append(free, addr)
		}
	}
	return free
}

func (m model) freeBlocks(within netipx.IPRange, n int) (blocks []netipx.IPRange) {
	for addrs := addrsOf(within); len(addrs) >= n; addrs = addrs[1:] {
		if block := netipx.IPRangeFrom(addrs[0], addrs[n-1]); len(m.overlapping(block)) == 0 {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func (m model) freePrefixes(within netip.Prefix, length int) (prefixes []netip.Prefix) {
	for _, addr := range addrsOf(netipx.RangeOfPrefix(within)) {
		if p := netip.PrefixFrom(addr, length); p == p.Masked() && len(m.overlapping(netipx.RangeOfPrefix(p))) == 0 {
			prefixes = append(prefixes, p)
		}
	}
	return prefixes
}

// fits tries every arrangement.
func (m model) fits(within netip.Prefix, lengths []int) bool {
	if len(lengths) == 0 {
		return true
	}
	return slices.ContainsFunc(m.freePrefixes(within, lengths[0]), func(p netip.Prefix) bool {
		return m.with(p).fits(within, lengths[1:])
	})
}

func (m model) with(p netip.Prefix) model {
	m.entries = append(slices.Clip(m.entries), netplan.PrefixEntry(p, len(m.entries)))
	return m
}

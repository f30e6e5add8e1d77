package netplan_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go4.org/netipx"

	"github.com/machinespec/machinespec/netplan"
)

func ExampleAllocator() {
	site := netip.MustParsePrefix("10.0.0.0/16")
	allocator := netplan.NewSet(netplan.PrefixEntry(netip.MustParsePrefix("10.0.1.0/24"), "the lab")).Allocator()
	for _, length := range []int{23, 24, 24} {
		fmt.Println(allocator.Next(site, length))
	}
	// Output:
	// 10.0.2.0/23 <nil>
	// 10.0.0.0/24 <nil>
	// 10.0.4.0/24 <nil>
}

func TestAllocatorAgreesWithNextPrefix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3)) //nolint:gosec // The same requests on every run.
	placed, refused := 0, 0
	for _, base := range []string{"0.0.0.0", "255.255.255.0", "fd00::", "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ff00"} {
		raw := netip.MustParseAddr(base).AsSlice()
		address := func(last int) netip.Addr {
			raw[len(raw)-1] = byte(min(last, 255)) //nolint:gosec // It fits.
			addr, _ := netip.AddrFromSlice(raw)
			return addr
		}
		for range 50 {
			var used netplan.Set[int]
			for range random.IntN(8) {
				first := random.IntN(256)
				used = used.With(netplan.RangeEntry(netipx.IPRangeFrom(address(first), address(first+random.IntN(30))), 0))
			}
			allocator := used.Allocator()
			for range 30 {
				hostBits := random.IntN(9)
				within := netip.PrefixFrom(address(random.IntN(256)), len(raw)*8-hostBits)
				length := within.Bits() + random.IntN(hostBits+1)
				want, err := used.NextPrefix(within, length)
				got, gotErr := allocator.Next(within, length)
				require.Equal(t, want.Value, got)
				require.Equal(t, err != nil, errors.Is(gotErr, netplan.ErrNothingFree))
				if err != nil {
					refused++
					continue
				}
				used, placed = used.With(netplan.PrefixEntry(got, 0)), placed+1
			}
		}
	}
	assert.Greater(t, min(placed, refused), 1000)
}

func TestAllocatorRefusesBadArguments(t *testing.T) {
	_, err := new(netplan.Allocator).Next(benchParent, 7)
	require.ErrorContains(t, err, "from 8 to 32")
	reversed := netipx.IPRangeFrom(netip.MustParseAddr("10.0.0.9"), netip.MustParseAddr("10.0.0.1"))
	_, err = netplan.NewSet(netplan.RangeEntry(reversed, 0)).Allocator().Next(benchParent, 24)
	require.ErrorContains(t, err, "invalid range")
}

// BenchmarkAllocator takes prefixes of three lengths in turn, one by one.
func BenchmarkAllocator(b *testing.B) {
	for _, n := range []int{4_000, 40_000} {
		b.Run(fmt.Sprint("prefixes=", n), func(b *testing.B) {
			for b.Loop() {
				var allocator netplan.Allocator
				for i := range n {
					if _, err := allocator.Next(benchParent, 24+i%3); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

package netplan_test

import (
	"errors"
	"fmt"
	"log"
	"net/netip"

	"go4.org/netipx"

	"github.com/machinespec/machinespec/netplan"
)

func Example() {
	used := netplan.NewSet(
		netplan.PrefixEntry(netip.MustParsePrefix("10.0.0.0/23"), "the office"),
		netplan.PrefixEntry(netip.MustParsePrefix("10.0.3.0/24"), "the lab"),
	)
	next, err := used.NextPrefix(netip.MustParsePrefix("10.0.0.0/16"), 24)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(next.Value)
	fmt.Println(next.Reason)
	// Output:
	// 10.0.2.0/24
	// the lowest free /24 in 10.0.0.0/16; 10.0.0.0/24 overlaps the office
}

func ExampleParse() {
	for _, text := range []string{"10.0.0.8 - 10.0.0.15", "10.0.0.8..10.0.0.15", "10.0.0.9/29"} {
		r, err := netplan.Parse(text, netplan.CIDR|netplan.Hyphen)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(r, "holds", netplan.Size(r))
	}
	// Output:
	// 10.0.0.8-10.0.0.15 holds 8
	// "10.0.0.8..10.0.0.15" is written as first..last, but must be a CIDR or first-last
	// "10.0.0.9/29" has host bits set; its network is 10.0.0.8/29
}

func ExampleFormat() {
	r := netipx.MustParseIPRange("10.0.0.8-10.0.0.15")
	fmt.Println(netplan.Format(r, netplan.AnySpelling))
	fmt.Println(netplan.Format(r, netplan.Address|netplan.Dots))
	// Output:
	// 10.0.0.8/29
	// 10.0.0.8..10.0.0.15
}

func ExampleSize() {
	fmt.Println(netplan.Size(netipx.RangeOfPrefix(netip.MustParsePrefix("::/0"))))
	// Output: 340282366920938463463374607431768211456
}

func ExampleUsable() {
	fmt.Println(netplan.Usable(netip.MustParsePrefix("192.0.2.0/24")))
	fmt.Println(netplan.Usable(netip.MustParsePrefix("192.0.2.0/31")))
	// Output:
	// 192.0.2.1-192.0.2.254
	// 192.0.2.0-192.0.2.1
}

func ExampleSet_FirstOverlap() {
	used := netplan.NewSet(
		netplan.PrefixEntry(netip.MustParsePrefix("10.1.4.0/24"), "the management network"),
		netplan.PrefixEntry(netip.MustParsePrefix("10.0.0.0/8"), "a route on vpn0"),
	)
	if entry, ok := used.FirstOverlap(netipx.MustParseIPRange("10.1.0.0-10.1.9.0")); ok {
		fmt.Println("overlaps", entry.Label)
	}
	// Output: overlaps the management network
}

func ExampleSet_Pairs() {
	used := netplan.NewSet(
		netplan.PrefixEntry(netip.MustParsePrefix("10.96.0.0/12"), "services"),
		netplan.PrefixEntry(netip.MustParsePrefix("10.244.0.0/16"), "pods"),
		netplan.RangeEntry(netipx.MustParseIPRange("10.111.255.250-10.112.0.9"), "load balancers"),
	)
	for earlier, later := range used.Pairs() {
		shared, _ := netplan.Intersect(earlier.Range, later.Range)
		fmt.Println(later.Label, "and", earlier.Label, "share", shared)
	}
	// Output: load balancers and services share 10.111.255.250-10.111.255.255
}

func ExampleSet_Free() {
	excluded := netplan.NewSet(
		netplan.AddrEntry(netip.MustParseAddr("192.0.2.1"), "gateway"),
		netplan.RangeEntry(netipx.MustParseIPRange("192.0.2.100-192.0.2.199"), "DHCP"),
	)
	free := excluded.Free(netplan.Usable(netip.MustParsePrefix("192.0.2.0/24")))
	fmt.Println(free, netplan.Size(free...))
	// Output: [192.0.2.2-192.0.2.99 192.0.2.200-192.0.2.254] 153
}

func ExampleSet_FreeAddrsBackward() {
	taken := netplan.NewSet(netplan.AddrEntry(netip.MustParseAddr("192.0.2.2"), "router"))
	for addr := range taken.FreeAddrsBackward(netipx.MustParseIPRange("192.0.2.1-192.0.2.3")) {
		fmt.Println(addr)
	}
	// Output:
	// 192.0.2.3
	// 192.0.2.1
}

func ExampleSet_FirstFree() {
	used := netplan.NewSet(netplan.PrefixEntry(netip.MustParsePrefix("10.0.0.0/8"), "a route on vpn0"))
	choice, err := used.FirstFree(netip.MustParsePrefix("10.200.0.0/24"), netip.MustParsePrefix("172.29.200.0/24"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v: %s\n", choice.Value, choice.Reason)
	// Output: 172.29.200.0/24: the first free candidate; 10.200.0.0/24 overlaps a route on vpn0
}

func ExampleSet_NextPrefixes() {
	var empty netplan.Set[string]
	subnets, err := empty.NextPrefixes(netip.MustParsePrefix("192.0.2.0/24"), 26, 25, 26)
	if err != nil {
		log.Fatal(err)
	}
	for _, subnet := range subnets {
		fmt.Println(subnet.Value)
	}
	// Output:
	// 192.0.2.128/26
	// 192.0.2.0/25
	// 192.0.2.192/26
}

func ExampleSet_HighestBlock() {
	taken := netplan.NewSet(netplan.AddrEntry(netip.MustParseAddr("192.0.2.250"), "the router"))
	block, err := taken.HighestBlock(netplan.Usable(netip.MustParsePrefix("192.0.2.0/24")), 7)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(block.Value)
	// Output: 192.0.2.243-192.0.2.249
}

func ExampleFreeVLAN() {
	vlan, err := netplan.FreeVLAN(90, netplan.MaxVLAN, 90, 91, 93)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d: %s\n", vlan.Value, vlan.Reason)

	_, err = netplan.FreeVLAN(90, 91, 90, 91)
	fmt.Println(errors.Is(err, netplan.ErrNothingFree))
	// Output:
	// 92: the lowest free VLAN from 90 to 4094; 90 to 91 are in use
	// true
}

func ExampleIntersect() {
	shared, ok := netplan.Intersect(netipx.MustParseIPRange("10.0.0.1-10.0.0.20"), netipx.MustParseIPRange("10.0.0.15-10.0.0.40"))
	fmt.Println(shared, ok)
	// Output: 10.0.0.15-10.0.0.20 true
}

func ExampleSet_Overlapping() {
	used := netplan.NewSet(
		netplan.PrefixEntry(netip.MustParsePrefix("10.0.0.0/24"), "the office"),
		netplan.PrefixEntry(netip.MustParsePrefix("10.0.9.0/24"), "the lab"),
		netplan.AddrEntry(netip.MustParseAddr("10.0.1.5"), "the printer"),
	)
	wanted := netipx.MustParseIPRange("10.0.0.200-10.0.1.50")
	for _, entry := range used.Overlapping(wanted) {
		fmt.Println(entry.Label)
	}
	fmt.Println(used.Overlaps(wanted), used.Covers(wanted))
	// Output:
	// the office
	// the printer
	// true false
}

func ExampleSet_LowestBlock() {
	used := netplan.NewSet(netplan.AddrEntry(netip.MustParseAddr("10.0.0.4"), "the switch"))
	block, err := used.LowestBlock(netplan.Usable(netip.MustParsePrefix("10.0.0.0/24")), 10)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(block.Value)
	// Output: 10.0.0.5-10.0.0.14
}

func ExamplePrivateBlocks() {
	fmt.Println(netplan.PrivateBlocks())
	// Output: [10.0.0.0/8 172.16.0.0/12 192.168.0.0/16]
}

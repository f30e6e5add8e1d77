// Package netplan answers the questions that come up when IPv4 and IPv6
// networks are laid out: what does this range collide with, what is still
// free, and where should the next network go?
//
//	used := netplan.NewSet(
//		netplan.PrefixEntry(netip.MustParsePrefix("10.0.0.0/23"), "the office"),
//		netplan.PrefixEntry(netip.MustParsePrefix("10.0.3.0/24"), "the lab"),
//	)
//	next, err := used.NextPrefix(netip.MustParsePrefix("10.0.0.0/16"), 24)
//	// next.Value is 10.0.2.0/24, and next.Reason says why.
//
// Ranges are [netipx.IPRange] values, which include both ends. [Parse] reads
// them in the spellings that people use, and a [Set] holds them with labels.
//
// Every answer is deterministic. Its cost follows the number of ranges, never
// the size of the address space.
package netplan

package netplan

import (
	"math/big"
	"net/netip"

	"go4.org/netipx"
)

// Size returns the number of addresses in the ranges, which for ::/0 is more
// than 128 bits hold. An address counts once for each range that holds it, and
// an invalid range holds none.
func Size(ranges ...netipx.IPRange) *big.Int {
	total, one := new(big.Int), big.NewInt(1)
	var from, to big.Int
	for _, r := range ranges {
		if !r.IsValid() {
			continue
		}
		first, last := r.From().As16(), r.To().As16()
		total.Add(total, to.SetBytes(last[:]))
		total.Sub(total, from.SetBytes(first[:]))
		total.Add(total, one)
	}
	return total
}

// Usable returns the addresses of p that a host may have: all but the first
// and the last, in IPv6 too. A prefix of one or two addresses is usable whole
// (RFC 3021, RFC 6164). Host bits are ignored, and an invalid prefix gives the
// zero range.
func Usable(p netip.Prefix) netipx.IPRange {
	r := netipx.RangeOfPrefix(p)
	if !r.IsValid() || p.Addr().BitLen()-p.Bits() < 2 {
		return r
	}
	return netipx.IPRangeFrom(r.From().Next(), r.To().Prev())
}

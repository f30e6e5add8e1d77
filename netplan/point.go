package netplan

import (
	"encoding/binary"
	"math/bits"
	"net/netip"
)

// point is an address as a number. Unlike netip.Addr it has arithmetic and
// holds no pointer, so the garbage collector never walks an index.
type point struct {
	high, low uint64
	is6       bool
}

func pointOf(addr netip.Addr) point {
	raw := addr.As16()
	return point{high: binary.BigEndian.Uint64(raw[:8]), low: binary.BigEndian.Uint64(raw[8:]), is6: addr.Is6()}
}

func (p point) addr() netip.Addr {
	var raw [16]byte
	binary.BigEndian.PutUint64(raw[:8], p.high)
	binary.BigEndian.PutUint64(raw[8:], p.low)
	if p.is6 {
		return netip.AddrFrom16(raw)
	}
	return netip.AddrFrom16(raw).Unmap()
}

// less orders points as netip orders addresses: all of IPv4, then IPv6.
func (p point) less(q point) bool {
	if p.is6 != q.is6 {
		return q.is6
	}
	return p.high < q.high || p.high == q.high && p.low < q.low
}

// plus and minus leave it to the caller to stay within the family.
func (p point) plus(steps uint64) point {
	low, carry := bits.Add64(p.low, steps, 0)
	return point{high: p.high + carry, low: low, is6: p.is6}
}

func (p point) minus(steps uint64) point {
	low, borrow := bits.Sub64(p.low, steps, 0)
	return point{high: p.high - borrow, low: low, is6: p.is6}
}

// atLeastBelow reports whether q, which is of p's family and not below it, is
// steps or more above p.
func (p point) atLeastBelow(q point, steps uint64) bool {
	low, borrow := bits.Sub64(q.low, p.low, 0)
	return q.high-p.high-borrow > 0 || low >= steps
}

package netplan

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	"go4.org/netipx"
)

// Spelling is a set of ways to write a range. Combine them with |.
type Spelling uint8

const (
	// CIDR is a prefix with no host bits set: 10.0.0.0/24.
	CIDR Spelling = 1 << iota
	// LooseCIDR is a prefix whose host bits, if any, are cleared: 10.0.0.7/24.
	// It includes CIDR.
	LooseCIDR
	// Address is a range of one address: 10.0.0.7.
	Address
	// Hyphen is first-last: 10.0.0.7-10.0.0.9. Spaces may surround each end.
	Hyphen
	// Dots is first..last: 10.0.0.7..10.0.0.9.
	Dots

	// AnySpelling allows every spelling.
	AnySpelling = CIDR | LooseCIDR | Address | Hyphen | Dots
)

// Every error of [Parse] matches exactly one of these under [errors.Is].
var (
	// ErrSyntax means that the text is no range in any spelling.
	ErrSyntax = errors.New("not an address range")
	// ErrSpelling means that the text is in a spelling that is not allowed.
	ErrSpelling = errors.New("spelling not allowed")
	// ErrHostBits means that a prefix has host bits set and only CIDR is allowed.
	ErrHostBits = errors.New("host bits set")
	// ErrReversed means that the first address is above the last.
	ErrReversed = errors.New("range is reversed")
	// ErrMixedFamilies means that one end is IPv4 and the other IPv6.
	ErrMixedFamilies = errors.New("range mixes IPv4 and IPv6")
)

// String lists the spellings for people, such as "a CIDR or first-last".
func (s Spelling) String() string {
	var names []string
	for _, each := range []struct {
		spelling Spelling
		name     string
	}{{CIDR | LooseCIDR, "a CIDR"}, {Address, "one address"}, {Hyphen, "first-last"}, {Dots, "first..last"}} {
		if s.has(each.spelling) {
			names = append(names, each.name)
		}
	}
	switch last := len(names) - 1; last {
	case -1:
		return "nothing"
	case 0:
		return names[0]
	default:
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
}

func (s Spelling) has(other Spelling) bool { return s&other != 0 }

// Parse reads a range written in one of the allowed spellings. For a CIDR, the
// Prefix method of the result gives the prefix back.
//
// Zones (fe80::1%eth0), octets with leading zeros and ranges that start at an
// IPv4-mapped address (::ffff:10.0.0.1) are refused, since programs disagree
// on what they mean. An error is a sentence that quotes the text.
func Parse(text string, allowed Spelling) (netipx.IPRange, error) {
	spelling := spellingOf(text)
	r, err := parseAs(text, spelling)
	switch {
	case errors.Is(err, ErrSyntax):
		return netipx.IPRange{}, errorf(ErrSyntax, "%q is not %v: %v", text, allowed, err)
	case err != nil:
		return netipx.IPRange{}, err
	case !allowed.has(spelling):
		return netipx.IPRange{}, errorf(ErrSpelling, "%q is written as %v, but must be %v", text, spelling, allowed)
	case spelling.has(CIDR) && !allowed.has(LooseCIDR) && hasHostBits(text):
		return netipx.IPRange{}, errorf(ErrHostBits, "%q has host bits set; its network is %s", text, Format(r, CIDR))
	}
	return r, nil
}

// Format writes r in the first allowed spelling that can express it, in the
// order Address, CIDR, Hyphen, Dots. If none can, it writes first-last.
func Format(r netipx.IPRange, allowed Spelling) string {
	if !r.IsValid() {
		return r.String()
	}
	if allowed.has(Address) && r.From() == r.To() {
		return r.From().String()
	}
	if prefix, ok := r.Prefix(); ok && allowed.has(CIDR|LooseCIDR) {
		return prefix.String()
	}
	if allowed.has(Dots) && !allowed.has(Hyphen) {
		return r.From().String() + ".." + r.To().String()
	}
	return r.String()
}

func spellingOf(text string) Spelling {
	switch {
	case strings.Contains(text, "-"):
		return Hyphen
	case strings.Contains(text, "/"):
		return CIDR | LooseCIDR
	case strings.Contains(text, ".."):
		return Dots
	default:
		return Address
	}
}

func parseAs(text string, spelling Spelling) (netipx.IPRange, error) {
	switch spelling {
	case Hyphen:
		first, last, _ := strings.Cut(text, "-")
		return parseEnds(text, strings.TrimSpace(first), strings.TrimSpace(last))
	case Dots:
		first, last, _ := strings.Cut(text, "..")
		return parseEnds(text, first, last)
	case Address:
		return parseEnds(text, text, text)
	default:
		return parseCIDR(text)
	}
}

func parseCIDR(text string) (netipx.IPRange, error) {
	first, _, _ := strings.Cut(text, "/")
	addr, err := parseFirst(first, text)
	if err != nil {
		return netipx.IPRange{}, err
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return netipx.IPRange{}, errorf(ErrSyntax, "the prefix length must be a number from 0 to %d", addr.BitLen())
	}
	return netipx.RangeOfPrefix(prefix), nil
}

func parseEnds(text, first, last string) (netipx.IPRange, error) {
	from, err := parseFirst(first, text)
	if err != nil {
		return netipx.IPRange{}, err
	}
	to, err := parseAddr(last, text)
	switch {
	case err != nil:
		return netipx.IPRange{}, err
	case from.Is4() != to.Is4():
		return netipx.IPRange{}, errorf(ErrMixedFamilies, "%q mixes IPv4 and IPv6", text)
	case to.Less(from):
		return netipx.IPRange{}, errorf(ErrReversed, "%q is reversed: %v is above %v", text, from, to)
	}
	return netipx.IPRangeFrom(from, to), nil
}

// parseFirst refuses a mapped address only at the start of a range, because a
// true IPv6 range, such as ::/80, can end on one.
func parseFirst(part, text string) (netip.Addr, error) {
	addr, err := parseAddr(part, text)
	if err == nil && addr.Is4In6() {
		return netip.Addr{}, errorf(ErrSyntax, "%v is IPv4-mapped; write %v", addr, addr.Unmap())
	}
	return addr, err
}

func parseAddr(part, text string) (netip.Addr, error) {
	subject := "it"
	if part != text {
		subject = strconv.Quote(part)
	}
	addr, err := netip.ParseAddr(part)
	switch {
	case err != nil:
		// netip repeats the input in front of the cause.
		cause := strings.TrimPrefix(err.Error(), "ParseAddr("+strconv.Quote(part)+"): ")
		return netip.Addr{}, errorf(ErrSyntax, "%s does not read as an IP address (%s)", subject, cause)
	case addr.Zone() != "":
		return netip.Addr{}, errorf(ErrSyntax, "%s has a zone", subject)
	}
	return addr, nil
}

func hasHostBits(cidr string) bool {
	prefix, err := netip.ParsePrefix(cidr)
	return err == nil && prefix != prefix.Masked()
}

// kindError matches a sentinel without repeating the sentinel's text.
type kindError struct {
	kind    error
	message string
}

func errorf(kind error, format string, args ...any) error {
	return &kindError{kind: kind, message: fmt.Sprintf(format, args...)}
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

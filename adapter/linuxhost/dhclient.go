package linuxhost

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// dhclientToken matches a comment, a quoted string, punctuation or a word.
// Strings come from the DHCP server and may hold any of the others.
var dhclientToken = regexp.MustCompile(`#.*|"(?:[^"\\\n]|\\.)*"?|[{};]|[^\s{};,"#]+`)

// dhclientBlock is one top-level block of a dhclient lease file.
type dhclientBlock struct {
	isLease bool
	nic     string
	address string
	ntp     []string
}

// parseDhclient returns the last complete lease for an address that the
// interface has now. dhclient appends, so the last is the newest.
func parseDhclient(text string, nic link) (got lease) {
	var (
		block     dhclientBlock
		statement []string
		depth     int
	)
	for _, token := range dhclientToken.FindAllString(text, -1) {
		switch token {
		case "{":
			depth++
			if depth == 1 {
				block = dhclientBlock{isLease: slices.Equal(statement, []string{"lease"})}
			}
		case "}":
			if depth == 1 && block.isCurrentOn(nic) {
				got = lease{found: true, ntp: block.ntp}
			}
			depth = max(depth-1, 0)
		case ";":
			if depth == 1 {
				block.read(statement)
			}
		default:
			if !strings.HasPrefix(token, "#") {
				statement = append(statement, token)
			}
			continue
		}
		statement = nil
	}
	return got
}

func (b *dhclientBlock) read(statement []string) {
	switch {
	case len(statement) < 2:
	case statement[0] == "interface":
		b.nic = strings.Trim(statement[1], `"`)
	case statement[0] == "fixed-address":
		b.address = statement[1]
	case statement[0] == "option" && statement[1] == "ntp-servers":
		b.ntp = statement[2:]
	}
}

func (b *dhclientBlock) isCurrentOn(nic link) bool {
	return b.isLease && b.nic == nic.name && slices.ContainsFunc(nic.addresses, func(p netip.Prefix) bool {
		return p.Addr().String() == b.address
	})
}

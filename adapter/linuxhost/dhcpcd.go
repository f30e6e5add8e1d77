package linuxhost

import (
	"net/netip"
	"slices"
)

// The layout of a DHCP message, from RFC 2131 and RFC 2132.
const (
	dhcpClientAddress = 12
	dhcpYourAddress   = 16
	dhcpServerName    = 44
	dhcpBootFile      = 108
	dhcpCookieStart   = 236
	dhcpOptionsStart  = 240
	dhcpCookie        = "\x63\x82\x53\x63"

	optionPad      = 0
	optionNTP      = 42
	optionOverload = 52
	optionEnd      = 255
)

// parseDhcpcd reads a lease of dhcpcd, which is the server's reply as it arrived.
// It counts only if it is for an address that the interface has now.
func parseDhcpcd(message string, nic link) lease {
	if len(message) < dhcpOptionsStart || message[dhcpCookieStart:dhcpOptionsStart] != dhcpCookie {
		return lease{}
	}
	// The reply to a host that has its own address leaves the second field empty.
	addresses := []netip.Addr{addressAt(message, dhcpClientAddress), addressAt(message, dhcpYourAddress)}
	if !slices.ContainsFunc(nic.addresses, func(p netip.Prefix) bool { return slices.Contains(addresses, p.Addr()) }) {
		return lease{}
	}
	options := map[byte]string{}
	readDHCPOptions(message[dhcpOptionsStart:], options)
	overload := options[optionOverload]
	if overload == "\x01" || overload == "\x03" {
		readDHCPOptions(message[dhcpBootFile:dhcpCookieStart], options)
	}
	if overload == "\x02" || overload == "\x03" {
		readDHCPOptions(message[dhcpServerName:dhcpBootFile], options)
	}
	got := lease{found: true}
	for servers := options[optionNTP]; len(servers) >= 4; servers = servers[4:] {
		got.ntp = append(got.ntp, addressAt(servers, 0).String())
	}
	return got
}

func addressAt(data string, offset int) netip.Addr {
	return netip.AddrFrom4([4]byte([]byte(data[offset : offset+4])))
}

// readDHCPOptions joins the parts of an option that is given several times, and stops at one that is cut short.
func readDHCPOptions(data string, options map[byte]string) {
	for len(data) >= 2 && data[0] != optionEnd {
		if data[0] == optionPad {
			data = data[1:]
			continue
		}
		end := 2 + int(data[1])
		if end > len(data) {
			return
		}
		options[data[0]] += data[2:end]
		data = data[end:]
	}
}

package linuxhost

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netlink/nl"
	"go4.org/netipx"
	"golang.org/x/sys/unix"
)

// kernelLinks lists the interfaces of the calling thread's network namespace.
// It asks for the raw messages because netlink.LinkList drops the largest MTU.
func kernelLinks() ([]link, error) {
	messages, err := wholeDump(func() ([][]byte, error) {
		request := nl.NewNetlinkRequest(unix.RTM_GETLINK, unix.NLM_F_DUMP)
		request.AddData(nl.NewIfInfomsg(unix.AF_UNSPEC))
		return request.Execute(unix.NETLINK_ROUTE, unix.RTM_NEWLINK)
	})
	if err != nil {
		return nil, fmt.Errorf("listing links: %w", err)
	}
	addrs, err := wholeDump(func() ([]netlink.Addr, error) { return netlink.AddrList(nil, netlink.FAMILY_V4) })
	if err != nil {
		return nil, fmt.Errorf("listing addresses: %w", err)
	}
	addresses := addressesByLink(addrs)
	links := make([]link, len(messages))
	for i, message := range messages {
		links[i], err = decodeLink(message)
		if err != nil {
			return nil, fmt.Errorf("decoding a link: %w", err)
		}
		links[i].addresses = addresses[links[i].index]
	}
	slices.SortFunc(links, func(a, b link) int { return a.index - b.index })
	return links, nil
}

func decodeLink(message []byte) (link, error) {
	decoded, err := netlink.LinkDeserialize(nil, message)
	if err != nil {
		return link{}, err
	}
	attrs := decoded.Attrs()
	nic := link{
		index:    attrs.Index,
		name:     attrs.Name,
		driver:   decoded.Type(),
		hardware: attrs.EncapType,
		mac:      attrs.HardwareAddr,
		up:       attrs.RawFlags&unix.IFF_UP != 0,
		carrier:  attrs.RawFlags&unix.IFF_LOWER_UP != 0,
		noARP:    attrs.RawFlags&unix.IFF_NOARP != 0,
		mtu:      attrs.MTU,
		master:   attrs.MasterIndex,
	}
	// The same attribute holds the other end of a pair, or an index in another namespace.
	if attrs.NetNsID < 0 && !slices.Contains([]string{"veth", "netkit", "vxcan"}, nic.driver) {
		nic.parent = attrs.ParentIndex
	}
	raw, err := nl.ParseRouteAttr(message[unix.SizeofIfInfomsg:])
	for _, attr := range raw {
		if attr.Attr.Type == unix.IFLA_MAX_MTU && len(attr.Value) == 4 {
			nic.maxMTU = int(binary.NativeEndian.Uint32(attr.Value))
		}
	}
	return nic, err
}

// addressesByLink puts primary addresses first. For a point-to-point address,
// the library already gives the local end as a /32.
func addressesByLink(addrs []netlink.Addr) map[int][]netip.Prefix {
	slices.SortStableFunc(addrs, func(a, b netlink.Addr) int {
		return a.Flags&unix.IFA_F_SECONDARY - b.Flags&unix.IFA_F_SECONDARY
	})
	byLink := map[int][]netip.Prefix{}
	for _, addr := range addrs {
		if prefix, ok := prefixOf(addr.IPNet); ok {
			byLink[addr.LinkIndex] = append(byLink[addr.LinkIndex], prefix)
		}
	}
	return byLink
}

// kernelRoutes lists the IPv4 routes of every table, where VPNs keep theirs,
// with one route for each next hop.
func kernelRoutes() ([]route, error) {
	all, err := wholeDump(func() ([]netlink.Route, error) {
		return netlink.RouteListFiltered(netlink.FAMILY_V4, &netlink.Route{Table: unix.RT_TABLE_UNSPEC}, netlink.RT_FILTER_TABLE)
	})
	if err != nil {
		return nil, err
	}
	var routes []route
	for i := range all {
		routes = appendHops(routes, &all[i])
	}
	return routes, nil
}

func appendHops(routes []route, from *netlink.Route) []route {
	destination, ok := prefixOf(from.Dst)
	ownAddress := from.Table == unix.RT_TABLE_LOCAL || slices.Contains([]int{unix.RTN_LOCAL, unix.RTN_BROADCAST, unix.RTN_MULTICAST}, from.Type)
	if !ok || ownAddress {
		return routes
	}
	each := route{destination: destination, main: from.Table == unix.RT_TABLE_MAIN, metric: from.Priority}
	if from.Type != unix.RTN_UNICAST {
		return append(routes, each)
	}
	hops := from.MultiPath
	if len(hops) == 0 {
		hops = []*netlink.NexthopInfo{{LinkIndex: from.LinkIndex, Gw: from.Gw}}
	}
	for _, hop := range hops {
		each.link = hop.LinkIndex
		each.gateway, _ = netipx.FromStdIP(hop.Gw)
		routes = append(routes, each)
	}
	return routes
}

func prefixOf(network *net.IPNet) (netip.Prefix, bool) {
	if network == nil {
		return netip.Prefix{}, false
	}
	return netipx.FromStdIPNet(network)
}

// wholeDump repeats a dump that the kernel reports as changed half-way.
func wholeDump[T any](dump func() ([]T, error)) (items []T, err error) {
	const attempts = 5
	for range attempts {
		items, err = dump()
		if !errors.Is(err, netlink.ErrDumpInterrupted) {
			break
		}
	}
	return items, err
}

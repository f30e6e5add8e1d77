package linuxhost

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/internal/testkit"
)

// stack puts a new interface of the given kind on top of lower, or skips the test if the kernel has none.
func (ns namespace) stack(kind, name string, lower netlink.Link) netlink.Link {
	ns.t.Helper()
	attrs := netlink.NewLinkAttrs()
	attrs.Name = name
	onLower := attrs
	onLower.ParentIndex = lower.Attrs().Index
	upper := map[string]netlink.Link{
		"bridge": &netlink.Bridge{LinkAttrs: attrs}, "bond": netlink.NewLinkBond(attrs),
		"vlan": &netlink.Vlan{LinkAttrs: onLower, VlanId: 20}, "macvlan": &netlink.Macvlan{LinkAttrs: onLower},
	}[kind]
	err := ns.LinkAdd(upper)
	if errors.Is(err, unix.EOPNOTSUPP) {
		ns.t.Skipf("this kernel has no %s driver", kind)
	}
	require.NoError(ns.t, err)
	if upper.Attrs().ParentIndex == 0 {
		require.NoError(ns.t, ns.LinkSetDown(lower))
		require.NoError(ns.t, ns.LinkSetMaster(lower, upper))
		require.NoError(ns.t, ns.LinkSetUp(lower))
	}
	return ns.raise(name)
}

func TestTheNICBeneathARealChainIsRefused(t *testing.T) {
	for _, chain := range [][]string{
		{"bridge"},
		{"macvlan"},
		{"bridge", "macvlan"},
		{"macvlan", "bridge"},
		{"vlan"},
		{"bond"},
		{"bond", "bridge"},
		{"bond", "vlan", "bridge"},
	} {
		t.Run(fmt.Sprint(chain), func(t *testing.T) {
			node := newNamespace(t)
			top, _ := node.connect(newNamespace(t), "port0")
			// The two ends of a pair point at each other, and neither is a parent.
			require.NoError(t, node.LinkAdd(&netlink.Veth{LinkAttrs: netlink.LinkAttrs{Name: "free0"}, PeerName: "free1"}))
			node.raise("free0")
			node.raise("free1")
			for i, kind := range chain {
				top = node.stack(kind, fmt.Sprint("layer", i), top)
			}
			node.assign(top, "192.0.2.20/24")
			require.NoError(t, node.RouteAdd(&netlink.Route{Gw: net.ParseIP("192.0.2.1"), LinkIndex: top.Attrs().Index}))

			r := machine{}.reader()
			r.links, r.routes = kernelLinks, kernelRoutes
			var facts installer.Facts
			node.do(func() (err error) {
				facts, err = r.facts(t.Context(), Options{})
				return err
			})
			for i, nic := range facts.Interfaces {
				if slices.Contains([]string{"port0", "free0", "free1"}, nic.Name) {
					assert.Empty(t, nic.Parent, nic.Name)
					facts.Interfaces[i].Kind = installer.InterfaceEthernet // A veth stands for a NIC.
				}
			}
			catalog := installer.DefaultCatalog()
			catalog.AvailableModes = []installer.Mode{installer.HyperconvergedJoin}
			inst, err := installer.New(catalog, facts)
			require.NoError(t, err)
			_, findings := inst.Parse([]byte("{mode: hyperconverged-join, links: [{name: a, kind: bond, members: [free0, port0]}]}"), nil)
			assert.Contains(t, testkit.Places(findings), "installer/link-member links[0].members[1]")
			assert.NotContains(t, testkit.Places(findings), "installer/link-member links[0].members[0]")
		})
	}
}

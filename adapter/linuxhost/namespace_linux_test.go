package linuxhost

import (
	"errors"
	"net"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"
)

// namespace is a network namespace that a test made. It has no name, no link to
// the machine's own, and goes away with the test.
type namespace struct {
	*netlink.Handle
	t  *testing.T
	fd netns.NsHandle
}

// onSpareThread runs f on a thread that ends with it, so that no other goroutine
// inherits a changed namespace or lost capabilities.
func onSpareThread(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		done <- f()
	}()
	return <-done
}

func newNamespace(t *testing.T) namespace {
	t.Helper()
	ns := namespace{t: t}
	err := onSpareThread(func() (err error) {
		ns.fd, err = netns.New()
		if err == nil {
			ns.Handle, err = netlink.NewHandle()
		}
		return err
	})
	if errors.Is(err, os.ErrPermission) {
		t.Skip("making a network namespace needs CAP_SYS_ADMIN")
	}
	require.NoError(t, err)
	t.Cleanup(func() {
		ns.Close()
		_ = ns.fd.Close()
	})
	return ns
}

// do runs f inside the namespace, or not at all.
func (ns namespace) do(f func() error) {
	ns.t.Helper()
	require.NoError(ns.t, onSpareThread(func() error {
		if err := netns.Set(ns.fd); err != nil {
			return err
		}
		return f()
	}))
}

// connect joins two namespaces with a veth pair, whose ends share the name.
func (ns namespace) connect(peer namespace, name string) (near, far netlink.Link) {
	ns.t.Helper()
	attrs := netlink.NewLinkAttrs()
	attrs.Name = name
	veth := netlink.NewVeth(attrs)
	veth.PeerName, veth.PeerNamespace = name, netlink.NsFd(peer.fd)
	require.NoError(ns.t, ns.LinkAdd(veth))
	return ns.raise(name), peer.raise(name)
}

func (ns namespace) raise(name string) netlink.Link {
	ns.t.Helper()
	nic, err := ns.LinkByName(name)
	require.NoError(ns.t, err)
	require.NoError(ns.t, ns.LinkSetUp(nic))
	return nic
}

func (ns namespace) assign(nic netlink.Link, addresses ...string) {
	ns.t.Helper()
	for _, address := range addresses {
		require.NoError(ns.t, ns.AddrAdd(nic, &netlink.Addr{IPNet: ipNet(address)}))
	}
}

func ipNet(cidr string) *net.IPNet {
	p := prefix(cidr)
	return &net.IPNet{IP: p.Addr().AsSlice(), Mask: net.CIDRMask(p.Bits(), p.Addr().BitLen())}
}

package linuxhost

import (
	"bytes"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/mdlayher/arp"
	"github.com/mdlayher/packet"

	"github.com/machinespec/machinespec/installer"
)

const (
	etherTypeARP  = 0x0806
	etherTypeIPv4 = 0x0800
)

var (
	broadcastMAC = net.HardwareAddr{0xff, 0xff, 0xff, 0xff, 0xff, 0xff}
	zeroMAC      = net.HardwareAddr{0, 0, 0, 0, 0, 0}
)

// prober moves addresses from pending to results as other hosts claim them.
type prober struct {
	conn net.PacketConn
	mac  net.HardwareAddr
	// links are this machine's interfaces, whose packets prove nothing.
	links   []link
	pending []netip.Addr
	results installer.Probes
}

// exchange listens through each pause, and probes between one and the next.
func (p *prober) exchange(pauses []time.Duration) error {
	for i, pause := range pauses {
		if err := p.conn.SetDeadline(time.Now().Add(pause)); err != nil {
			return err
		}
		if i > 0 {
			if err := p.ask(); err != nil {
				return err
			}
		}
		if err := p.listen(); err != nil {
			return err
		}
	}
	return nil
}

func (p *prober) ask() error {
	for _, addr := range p.pending {
		request, err := arp.NewPacket(arp.OperationRequest, p.mac, netip.IPv4Unspecified(), zeroMAC, addr)
		if err != nil {
			return err
		}
		data, err := request.MarshalBinary()
		if err != nil {
			return err
		}
		if _, err := p.conn.WriteTo(data, &packet.Addr{HardwareAddr: broadcastMAC}); err != nil {
			return err
		}
	}
	return nil
}

func (p *prober) listen() error {
	buffer := make([]byte, 128)
	for len(p.pending) > 0 {
		n, _, err := p.conn.ReadFrom(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return nil
		} else if err != nil {
			return err
		}
		p.hear(buffer[:n])
	}
	return nil
}

// hear takes an address to be another host's if that host uses it, or is itself
// probing for it.
func (p *prober) hear(data []byte) {
	var heard arp.Packet
	if heard.UnmarshalBinary(data) != nil || heard.ProtocolType != etherTypeIPv4 || len(heard.SenderHardwareAddr) != len(zeroMAC) {
		return
	}
	if slices.ContainsFunc(p.links, func(nic link) bool { return bytes.Equal(nic.mac, heard.SenderHardwareAddr) }) {
		return
	}
	claimed := heard.SenderIP
	if claimed.IsUnspecified() && heard.Operation == arp.OperationRequest {
		claimed = heard.TargetIP
	}
	if i := slices.Index(p.pending, claimed); i >= 0 {
		p.pending = slices.Delete(p.pending, i, i+1)
		p.results[claimed] = installer.ProbeResult{State: installer.ProbeAnswered, MAC: heard.SenderHardwareAddr.String()}
	}
}

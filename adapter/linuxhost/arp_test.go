package linuxhost

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/mdlayher/arp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/installer"
)

var otherMAC = net.HardwareAddr{2, 0, 0, 0, 0, 0x99}

func arpPacket(t *testing.T, op arp.Operation, mac net.HardwareAddr, sender, target string) []byte {
	t.Helper()
	message, err := arp.NewPacket(op, mac, ip(sender), zeroMAC, ip(target))
	require.NoError(t, err)
	data, err := message.MarshalBinary()
	require.NoError(t, err)
	return data
}

func TestWhichPacketsClaimAnAddress(t *testing.T) {
	const wanted, other = "192.0.2.9", "192.0.2.1"
	reply := arpPacket(t, arp.OperationReply, otherMAC, wanted, "0.0.0.0")
	for name, test := range map[string]struct {
		data   []byte
		claims bool
	}{
		"a reply from it":             {reply, true},
		"a request from it":           {arpPacket(t, arp.OperationRequest, otherMAC, wanted, other), true},
		"another host's probe for it": {arpPacket(t, arp.OperationRequest, otherMAC, "0.0.0.0", wanted), true},
		"an ordinary request for it":  {arpPacket(t, arp.OperationRequest, otherMAC, other, wanted), false},
		"a reply from another":        {arpPacket(t, arp.OperationReply, otherMAC, other, wanted), false},
		"our own probe, reflected":    {arpPacket(t, arp.OperationRequest, serverMAC, "0.0.0.0", wanted), false},
		"a truncated reply":           {reply[:20], false},
		"another protocol":            {append([]byte{0, 1, 0x80, 0x9b}, reply[4:]...), false},
	} {
		t.Run(name, func(t *testing.T) {
			p := prober{links: serverLinks, pending: []netip.Addr{ip(wanted)}, results: installer.Probes{}}
			p.hear(test.data)
			want := installer.Probes{}
			if test.claims {
				want[ip(wanted)] = installer.ProbeResult{State: installer.ProbeAnswered, MAC: otherMAC.String()}
			}
			assert.Equal(t, want, p.results)
			assert.Equal(t, test.claims, len(p.pending) == 0)
		})
	}
}

func TestPausesFollowTheRFC(t *testing.T) {
	pauses := rfc5227Pauses()
	require.Len(t, pauses, 4)
	assert.InDelta(t, 0.5, pauses[0].Seconds(), 0.5)
	assert.InDelta(t, 1.5, pauses[1].Seconds(), 0.5)
	assert.InDelta(t, 1.5, pauses[2].Seconds(), 0.5)
	assert.Equal(t, 2*time.Second, pauses[3])
}

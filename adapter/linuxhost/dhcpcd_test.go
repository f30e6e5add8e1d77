package linuxhost

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
)

// dhcpReply is a reply that gives the client an address.
func dhcpReply(address, bootFile, options string) string {
	header := make([]byte, 236)
	header[0] = 2
	copy(header[16:], ip(address).AsSlice())
	copy(header[108:], bootFile)
	return string(header) + "\x63\x82\x53\x63" + options
}

func TestDhcpcdLeases(t *testing.T) {
	const first, second = "\x2a\x04\xc0\x00\x02\x01", "\x2a\x04\xc0\x00\x02\x0a"
	both := lease{found: true, ntp: []string{"192.0.2.1", "192.0.2.10"}}
	for name, test := range map[string]struct {
		message string
		want    lease
	}{
		"two servers":              {dhcpReply("192.0.2.20", "", "\x35\x01\x05\x00\x2a\x08\xc0\x00\x02\x01\xc0\x00\x02\x0a\xff"+first), both},
		"in two parts":             {dhcpReply("192.0.2.20", "", first+second), both},
		"in the boot file field":   {dhcpReply("192.0.2.20", second, "\x34\x01\x01"+first), both},
		"a boot file is no option": {dhcpReply("192.0.2.20", second, "\xff"), lease{found: true}},
		"cut short":                {dhcpReply("192.0.2.20", "", first[:5]), lease{found: true}},
		"an earlier address":       {dhcpReply("192.0.2.21", "", first), lease{}},
		"not a message":            {"ADDRESS=192.0.2.20", lease{}},
	} {
		assert.Equal(t, test.want, parseDhcpcd(test.message, leasedNIC), name)
	}
}

func TestDhcpcdOutdatesTheClientThatItReplaced(t *testing.T) {
	m := machine{
		"var/lib/dhcp/dhclient.eno1.leases": &fstest.MapFile{
			ModTime: time.Unix(1, 0), Data: []byte(`lease { interface "eno1"; fixed-address 192.0.2.20; option ntp-servers 192.0.2.9; }`),
		},
		// The last byte is a line feed, which must not be trimmed.
		"var/lib/dhcpcd/eno1.lease": &fstest.MapFile{
			ModTime: time.Unix(2, 0),
			Data:    []byte(dhcpReply("192.0.2.20", "", "\x2a\x04\xc0\x00\x02\x0a")),
		},
	}
	assert.Equal(t, []string{"192.0.2.10"}, m.reader().ntpServers(t.Context(), leasedNIC))
}

func FuzzDhcpcd(f *testing.F) {
	f.Add(dhcpReply("192.0.2.20", "\x2a\x04abcd", "\x34\x01\x03\x2a\x05abcde"))
	f.Fuzz(func(t *testing.T, message string) {
		_, err := parseDhcpcd(message, leasedNIC).servers()
		assert.NoError(t, err)
	})
}

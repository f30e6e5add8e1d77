package linuxhost

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var leasedNIC = link{index: 2, name: "eno1", addresses: prefixes("192.0.2.20/24")}

const currentLease = `lease {
  interface "eno1";
  fixed-address 192.0.2.20;
  option ntp-servers 192.0.2.8,192.0.2.9;
  renew 2 2026/03/03 10:00:00;
}
`

var leaseTests = map[string]struct {
	files, want string
	noted       bool
}{
	"no client": {},
	"networkd": {want: "192.0.2.1 192.0.2.2", files: `
-- run/systemd/netif/leases/2 --
ADDRESS=192.0.2.20
NTP=192.0.2.1 192.0.2.2
-- run/systemd/netif/leases/3 --
NTP=198.51.100.1`},
	"a lease without servers hides an older client's": {files: `
-- run/systemd/netif/leases/2 --
ADDRESS=192.0.2.20
-- var/lib/dhcp/dhclient.leases --
` + currentLease},
	"an entry that is no address": {want: "192.0.2.1", noted: true, files: `
-- run/systemd/netif/leases/2 --
NTP=time;reboot 192.0.2.1`},
	"networkctl": {want: "192.0.2.3", files: `
-- run/systemd/netif/links/2 --
-- $ networkctl --json=short status -- eno1 --
{"NTP": [{"Server": "time.example.com", "ConfigSource": "static"}, {"Address": [192,0,2,99], "ConfigSource": "static"},
  {"Address": [192,0,2,3], "ConfigSource": "DHCPv4"}]}`},
	"networkctl fails and the next client answers": {want: "192.0.2.8 192.0.2.9", noted: true, files: `
-- run/systemd/netif/links/2 --
-- var/lib/dhclient/dhclient--eno1.lease --
` + currentLease},
	"networkctl prints no JSON": {noted: true, files: `
-- run/systemd/netif/links/2 --
-- $ networkctl --json=short status -- eno1 --
Link File: n/a`},
	"networkd does not manage it": {files: `
-- run/systemd/netif/links/2 --
ADMIN_STATE=unmanaged`},
	"NetworkManager": {want: "192.0.2.4 192.0.2.5", files: `
-- run/NetworkManager/devices/2 --
[dhcp4]
dhcp4.ntp_servers=192.0.2.4 192.0.2.5
dhcp4.requested_ntp_servers=1
[other]
dhcp4.ntp_servers=192.0.2.99`},
	"nmcli": {want: "192.0.2.6", files: `
-- run/NetworkManager/devices/2 --
[device]
managed=true
-- $ nmcli -t -f DHCP4 device show eno1 --
DHCP4.OPTION[1]:ntp_servers = 192.0.2.6
DHCP4.OPTION[2]:requested_ntp_servers = 1`},
	"dhclient's last matching lease": {want: "192.0.2.8 192.0.2.9", files: `
-- var/lib/dhcp/dhclient.eno1.leases --
default-duid "\000\001}";
lease { interface "eno1"; fixed-address 192.0.2.20; option ntp-servers 192.0.2.91; }
` + currentLease + `
lease { interface "eno2"; fixed-address 192.0.2.20; option ntp-servers 192.0.2.92; }
lease { interface "eno1"; fixed-address 192.0.2.21; option ntp-servers 192.0.2.93; }
lease6 { interface "eno1"; fixed-address 192.0.2.20; ia-na 1 { starts 0; } }
# lease { interface "eno1"; fixed-address 192.0.2.20; }
lease { interface "eno1"; fixed-address 192.0.2.20; option ntp-servers 192.0.2.94;`},
	"dhclient's strings stay strings": {want: "192.0.2.7", files: `
-- var/lib/NetworkManager/dhclient-0f5e-eno1.lease --
lease { interface "eno1"; fixed-address 192.0.2.20; option ntp-servers 192.0.2.7;
  option domain-name "\"; option ntp-servers 192.0.2.66; } #"; }`},
}

func TestNTPServers(t *testing.T) {
	for name, test := range leaseTests {
		t.Run(name, func(t *testing.T) {
			r := machineOf(test.files).reader()
			assert.Equal(t, test.want, strings.Join(r.ntpServers(t.Context(), leasedNIC), " "))
			assert.Equal(t, test.noted, len(r.notes) > 0, r.notes)
		})
	}
}

func TestTheNewestDhclientFileWins(t *testing.T) {
	const a, b = "var/lib/dhcp/dhclient.a.leases", "var/lib/dhcp/dhclient.b.leases"
	for newest, want := range map[string]string{a: "192.0.2.8", b: "192.0.2.88"} {
		m := machineOf("-- " + a + " --\n" + currentLease + "-- " + b + " --\n" + strings.Replace(currentLease, ".8,", ".88,", 1))
		m[newest].ModTime = time.Unix(1, 0)
		assert.Equal(t, []string{want, "192.0.2.9"}, m.reader().ntpServers(t.Context(), leasedNIC))
	}
}

func FuzzLeaseFiles(f *testing.F) {
	for _, test := range leaseTests {
		for _, file := range machineOf(test.files) {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		fromJSON, _ := parseNetworkctl([]byte(text))
		for _, got := range []lease{
			fromJSON, parseNetworkdLease(text), parseNetworkManagerDevice(text), parseNmcli(text), parseDhclient(text, leasedNIC),
		} {
			require.True(t, got.found || len(got.ntp) == 0, "servers without a lease")
			servers, err := got.servers()
			require.Equal(t, err == nil, len(servers) == len(got.ntp), "an entry was dropped without a note")
			for _, server := range servers {
				require.True(t, netip.MustParseAddr(server).Is4())
			}
		}

		// Whatever a DHCP server puts in a string, the lease's servers stay.
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\012`).Replace(text)
		withString := strings.Replace(currentLease, "renew", `option domain-name "`+escaped+`"; renew`, 1)
		require.Equal(t, parseDhclient(currentLease, leasedNIC), parseDhclient(withString, leasedNIC))
	})
}

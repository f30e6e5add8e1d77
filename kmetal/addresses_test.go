package kmetal_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/kmetal"
)

func TestAddresses(t *testing.T) {
	addresses, err := kmetal.Addresses(platformWith(t, `OVN.podCIDR = fd00:48::/64;
		SUB0.excludeIPs = [192.0.2.0, 192.0.2.4..192.0.2.9, 192.0.2.8..192.0.2.10, 192.0.2.60..192.0.2.99];
		networking.extraBlockedEgressCIDRs = [10.7.7.7/8, 192.0.2.0/26]`))
	require.NoError(t, err)
	var rows []string
	for _, r := range addresses.Ranges {
		rows = append(rows, fmt.Sprint(r.Use, " ", r.Owner, " ", r.Size, r.Free, r.FreeRanges))
	}
	assert.Equal(t, []string{
		"services kubernetes 65536 65534 [10.96.0.1-10.96.255.254]",
		"pool mgmt-pool 20 19 [172.22.0.201-172.22.0.219]",
		"pool tenant-cp-pool 64 64 [172.22.8.64-172.22.8.127]",
		"provider research 256 253 [172.22.131.1-172.22.131.253]",
		"provider external 64 51 [192.0.2.2-192.0.2.3 192.0.2.11-192.0.2.59]",
		"pods ovn-default 18446744073709551616 18446744073709551613 [fd00:48::2-fd00:48::ffff:ffff:ffff:fffe]",
		"join join 65536 65533 [fd00:100:64::2-fd00:100:64::fffe]",
	}, rows)
	assertYAML(t, longPaths.Replace(`[
		{cidr: 192.0.2.0/26, subnet: external, path: "spec.SUB0.cidrBlock"},
		{cidr: 172.22.131.0/24, subnet: research, path: "spec.SUB1.cidrBlock"},
		{cidr: 10.0.0.0/8, subnet: "", path: "spec.networking.extraBlockedEgressCIDRs[0]"}]`), addresses.BlockedEgress)
}

func TestAddressesRefusesAnInvalidSpec(t *testing.T) {
	_, err := kmetal.Addresses(platformWith(t, "SUB0.vlanID = 7"))
	require.ErrorContains(t, err, "kmetal/vlan-double-tag")
}

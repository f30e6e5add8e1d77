package cli_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/installer"
)

// The files in testdata/v1 stand for those that users have stored. Never edit them.
func TestAStoredSiteOpensWhole(t *testing.T) {
	output, status := run("installer", "site", "adapter/cli/testdata/v1/site.yaml", "-o", "json")
	require.Zero(t, status, output)
	var site struct{ Nodes []installer.NodePlan }
	require.NoError(t, json.Unmarshal([]byte(output), &site))
	require.Len(t, site.Nodes, 2)
	for i, name := range []string{"east", "west"} {
		node := site.Nodes[i]
		assert.Equal(t, name, node.Hostname)
		require.Len(t, node.Storage.Entries, 3)
		assert.Equal(t, []string{"/dev/sda", "/dev/sdc"}, node.Storage.Entries[1].Members)
		assert.Equal(t, "/dev/sdd", node.Storage.Entries[2].Device)
	}
}

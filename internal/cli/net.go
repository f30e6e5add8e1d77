package cli

import "github.com/spf13/cobra"

func newNetCommand() *cobra.Command {
	return group("net", "Find free address ranges and VLANs, and overlaps")
}

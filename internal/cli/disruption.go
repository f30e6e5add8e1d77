package cli

import "github.com/spf13/cobra"

func newDisruptionCommand() *cobra.Command {
	return group("disruption", "Plan reboots under liken's disruption budgets")
}

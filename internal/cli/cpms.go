package cli

import "github.com/spf13/cobra"

func newCPMSCommand() *cobra.Command {
	return group("cpms", "Plan with an OpenShift ControlPlaneMachineSet")
}

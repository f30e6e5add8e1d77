package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/spelling"
)

func (a *app) newInitCommand() *cobra.Command {
	var opts machinespec.StarterOptions
	cmd := &cobra.Command{
		Use:   "init KIND",
		Short: "Print a valid file to start from",
		Long: `Print a valid file to start from. Each value that only you can know has a comment that starts with CHANGE.

KIND is a kind such as machineclass, cpms, mdb or kmetal. With none, the error lists them all.`,
		Example: `  machinespec init cpms --platform aws > control-plane.yaml
  machinespec init kmetal --used 10.0.0.0/12 > kmetal.yaml
  machinespec init config > .machinespec.yaml`,
		Args: atMostOne("KIND"),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return starterNames(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	cmd.Flags().StringVar((*string)(&opts.Platform), "platform", "",
		"write a ControlPlaneMachineSet for `PLATFORM`: aws, azure, gcp, nutanix, openstack or vsphere")
	taken := addAddressesInUse(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("give a KIND: %s", spelling.Or(starterNames()))
		}
		used, err := taken.read(cmd, &output{format: "text"})
		if err != nil {
			return err
		}
		for _, use := range used {
			if use.Range.IsValid() {
				opts.Used = append(opts.Used, use.Range)
			}
		}
		if kind, err := a.Suite.LookupKind(args[0]); err == nil && !slices.Contains(machinespec.Kinds(), kind) {
			return fmt.Errorf("%s has no file to start from; explain %[1]s lists its fields", kind.Name)
		}
		text, err := machinespec.Starter(args[0], opts)
		if err == nil {
			_, err = cmd.OutOrStdout().Write(text)
		}
		return err
	}
	return cmd
}

// starterNames returns the kinds that have a file to start from.
func starterNames() (names []string) {
	for _, kind := range machinespec.Kinds() {
		if _, err := machinespec.Starter(kind.Name, machinespec.StarterOptions{}); err == nil {
			names = append(names, kind.Name)
		}
	}
	return names
}

package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/terminal"
)

const stallPurpose = "apply the stall rule"

func (a *app) newDisruptionCommand() *cobra.Command {
	return group("disruption", "Plan reboots under liken's disruption budgets", a.newDisruptionSweepCommand(), a.newDisruptionForecastCommand())
}

// likenInput is a planner's input, as objects and as a fleet.
type likenInput struct {
	related disruption.Related
	fleet   disruption.Fleet
}

// runOnFleet returns a command's body: it loads the paths and hands them to plan.
func runOnFleet(in *input, out *output, plan func(*cobra.Command, likenInput) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, paths []string) error {
		set, err := in.loadValid(cmd, paths, out)
		if err != nil {
			return err
		}
		budgets := machinespec.Objects[disruption.MachineDisruptionBudget](set)
		related := machinespec.Related[disruption.Related](set)
		if len(budgets) == 0 && len(related.Machines) == 0 {
			return failf("the input holds no Machine and no MachineDisruptionBudget of %s", disruption.GroupVersion)
		}
		if clusters := len(machinespec.Objects[*disruption.Cluster](set)); clusters > 1 {
			return failf("the input holds %d objects of kind Cluster; pass only one", clusters)
		}
		if related.Cluster == nil && len(related.Machines) > 0 && out.format != "text" {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning: the input holds no Cluster, so no machine counts as a leader")
		}
		fleet, err := disruption.NewFleet(budgets, related)
		if err == nil {
			err = plan(cmd, likenInput{related, fleet})
		}
		if _, invalid := errors.AsType[*finding.InvalidError](err); invalid {
			return out.plannerFailed(cmd, set, finding.Object{}, err)
		}
		return err
	}
}

// printAssumptions says what stood in for the objects that the input lacks.
func (l likenInput) printAssumptions(p *printer, defaultMissing bool) {
	if defaultMissing {
		p.linef("No budget is named default, so one with a limit of 1 stands in.")
	}
	if len(l.related.Machines) == 0 {
		p.linef("The input holds no Machine.")
	} else if l.related.Cluster == nil {
		p.linef("The input holds no Cluster, so no machine counts as a leader.")
	}
}

func printWaits(p *printer, title string, waits []disruption.Wait) {
	if len(waits) == 0 {
		return
	}
	var rows [][]string
	for _, wait := range waits {
		name := wait.Machine
		for _, reason := range wait.Reasons {
			rows, name = append(rows, []string{name, reason.Message}), ""
		}
	}
	p.blank()
	p.table([]string{title, "REASON"}, rows)
}

func printMachines(p *printer, color terminal.Color, title string, names []string) {
	if len(names) > 0 {
		p.colorf(color, "%s: %s", title, strings.Join(names, ", "))
	}
}

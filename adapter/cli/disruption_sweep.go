package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/internal/terminal"
)

func (a *app) newDisruptionSweepCommand() *cobra.Command {
	var machine string
	cmd := &cobra.Command{
		Use:   "sweep PATH...",
		Short: "Print each budget's count, who gets a reboot turn now, and why the others wait",
		Example: `  kubectl get liken -o yaml | machinespec disruption sweep - --now now
  kubectl get nodes,pods,pdb -A -o json | machinespec disruption sweep - --all --policy policy.yaml --now now`,
	}
	flags, now := a.addFleetFlags(cmd), addNow(cmd, "apply the stall rule and the policy's windows")
	cmd.Flags().StringVar(&machine, "machine", "", "say only whether the machine of this `NAME` may go now")
	cmd.RunE = flags.run(func(cmd *cobra.Command, in fleetInput) error {
		result, err := disruption.Sweep(in.fleet, now.at)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("machine") {
			return printMayGo(cmd, flags.out, in, result, machine, now.at)
		}
		return printSweep(cmd, flags.out, in, result, now.at)
	})
	return cmd
}

func printSweep(cmd *cobra.Command, out *output, in fleetInput, result *disruption.SweepResult, now time.Time) (err error) {
	turns := []disruption.RebootTurn{}
	if len(in.related.Machines) > 0 {
		if turns, err = disruption.RebootTurns(in.related, result.Granted, now); err != nil {
			return err
		}
	}
	answer := struct {
		*disruption.SweepResult
		RebootTurns []disruption.RebootTurn `json:"rebootTurns"`
	}{result, turns}

	return out.print(cmd, answer, func(p *printer) {
		if len(result.Budgets) > 0 {
			p.table([]string{"NAME", "MAX UNAVAILABLE", "SELECTED", "UNAVAILABLE", "ALLOWED"}, budgetRows(result.Budgets))
			p.blank()
		}
		in.printNotes(p, result.DefaultMissing, result.Notes)
		printMachines(p, terminal.Bold, "Granted", result.Granted)
		if len(result.Granted) == 0 {
			p.colorf(terminal.Bold, "No turn is granted.")
		}
		if !in.selected && len(in.related.Machines) == 0 && len(in.related.Nodes) > 0 {
			p.linef("A Node asks for no turn by itself; --all or --select asks for it.")
		}
		printMachines(p, terminal.Bold, "Kept", result.Kept)
		printMachines(p, terminal.Bold, "Reissued", result.Reissued)
		printMachines(p, terminal.Bold, "Released", result.Released)
		printMachines(p, terminal.Red, "Stalled", result.Stalled)
		printWaits(p, "WAITING", result.Waiting)
	})
}

func budgetRows(budgets []disruption.BudgetCount) [][]string {
	rows := make([][]string, len(budgets))
	for i, b := range budgets {
		rows[i] = []string{b.Name, fmt.Sprint(b.MaxUnavailable), fmt.Sprint(b.Selected), fmt.Sprint(b.Unavailable), fmt.Sprint(b.Allowed)}
	}
	return rows
}

func printMayGo(cmd *cobra.Command, out *output, in fleetInput, sweep *disruption.SweepResult, machine string, now time.Time) error {
	ok, reasons, err := disruption.MayGo(in.fleet, machine, now)
	if err != nil {
		return failure{err}
	}
	answer := struct {
		Machine string              `json:"machine"`
		MayGo   bool                `json:"mayGo"`
		Reasons []disruption.Reason `json:"reasons"`
		Notes   []string            `json:"notes"`
	}{machine, ok, append([]disruption.Reason{}, reasons...), sweep.Notes}

	return out.print(cmd, answer, func(p *printer) {
		in.printNotes(p, sweep.DefaultMissing, sweep.Notes)
		holdsTurn := slices.ContainsFunc(in.fleet.Members, func(m disruption.Member) bool { return m.Name == machine && m.HoldsTurn })
		switch {
		case ok && holdsTurn:
			p.colorf(terminal.Bold, "%s already holds a turn.", machine)
		case ok:
			p.colorf(terminal.Bold, "%s may go now.", machine)
		default:
			p.colorf(terminal.Bold, "%s has to wait:", machine)
		}
		for _, reason := range reasons {
			p.linef("  %s", reason.Message)
		}
	})
}

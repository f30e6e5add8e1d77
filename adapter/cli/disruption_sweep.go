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
		Use:     "sweep PATH...",
		Short:   "Print each budget's count, who gets a reboot turn now, and why the others wait",
		Example: "  kubectl get liken -o yaml | machinespec disruption sweep - --now now",
	}
	in, out, now := a.addInput(cmd), a.addOutput(cmd, "text", "json", "yaml"), addNow(cmd, stallPurpose)
	cmd.Flags().StringVar(&machine, "machine", "", "say only whether the machine of this `NAME` may go now")
	cmd.RunE = runOnFleet(in, out, func(cmd *cobra.Command, l likenInput) error {
		if cmd.Flags().Changed("machine") {
			return printMayGo(cmd, out, l, machine, now.at)
		}
		return printSweep(cmd, out, l, now.at)
	})
	return cmd
}

func printSweep(cmd *cobra.Command, out *output, l likenInput, now time.Time) error {
	result, err := disruption.Sweep(l.fleet, now)
	if err != nil {
		return err
	}
	turns, err := disruption.RebootTurns(l.related, result.Granted, now)
	if err != nil {
		return err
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
		l.printAssumptions(p, result.DefaultMissing)
		printMachines(p, terminal.Bold, "Granted", result.Granted)
		if len(result.Granted) == 0 {
			p.colorf(terminal.Bold, "No turn is granted.")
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

func printMayGo(cmd *cobra.Command, out *output, l likenInput, machine string, now time.Time) error {
	ok, reasons, err := disruption.MayGo(l.fleet, machine, now)
	if err != nil {
		return failure{err}
	}
	answer := struct {
		Machine string              `json:"machine"`
		MayGo   bool                `json:"mayGo"`
		Reasons []disruption.Reason `json:"reasons"`
	}{machine, ok, append([]disruption.Reason{}, reasons...)}

	return out.print(cmd, answer, func(p *printer) {
		l.printAssumptions(p, !slices.ContainsFunc(l.fleet.Budgets, func(b disruption.MachineDisruptionBudget) bool {
			return b.Name == disruption.DefaultBudgetName
		}))
		holdsTurn := slices.ContainsFunc(l.fleet.Members, func(m disruption.Member) bool { return m.Name == machine && m.HoldsTurn })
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

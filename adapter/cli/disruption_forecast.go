package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/terminal"
)

func (a *app) newDisruptionForecastCommand() *cobra.Command {
	var options disruption.ForecastOptions
	cmd := &cobra.Command{
		Use:     "forecast PATH...",
		Short:   "Print the waves of a rollout, its bottleneck, and the machines that can never go",
		Example: "  kubectl get liken -o yaml | machinespec disruption forecast - --all --reboot-time 5m",
	}
	in, out, now := a.addInput(cmd), a.addOutput(cmd, "text", "json", "yaml"), addNow(cmd, stallPurpose)
	cmd.Flags().BoolVar(&options.All, "all", false, "reboot the whole fleet, not only the machines with an open request")
	cmd.Flags().DurationVar(&options.RebootTime, "reboot-time", 0, "add up the total from a `DURATION` for each wave, such as 5m")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if options.RebootTime < 0 {
			return errors.New("--reboot-time cannot be negative")
		}
		return nil
	}
	cmd.RunE = runOnFleet(in, out, func(cmd *cobra.Command, l likenInput) error {
		options.Now = now.at
		result, err := disruption.Forecast(l.fleet, options)
		if err != nil {
			return failure{err}
		}
		return out.print(cmd, newForecastAnswer(result), func(p *printer) { printForecast(p, l, result) })
	})
	return cmd
}

// forecastAnswer adds one line of text to each blocked machine.
type forecastAnswer struct {
	*disruption.ForecastResult
	Blocked []blockedMachine `json:"blocked"`
}

type blockedMachine struct {
	disruption.Wait
	Reason string `json:"reason"`
}

func newForecastAnswer(result *disruption.ForecastResult) forecastAnswer {
	answer := forecastAnswer{result, make([]blockedMachine, len(result.Blocked))}
	for i, wait := range result.Blocked {
		messages := make([]string, len(wait.Reasons))
		for j, reason := range wait.Reasons {
			messages[j] = reason.Message
		}
		answer.Blocked[i] = blockedMachine{wait, strings.Join(messages, "; ")}
	}
	return answer
}

func printForecast(p *printer, l likenInput, result *disruption.ForecastResult) {
	rows, machines := make([][]string, len(result.Waves)), 0
	for i, wave := range result.Waves {
		rows[i] = []string{strconv.Itoa(i + 1), strings.Join(wave, ", ")}
		machines += len(wave)
	}
	if machines > 0 {
		p.table([]string{"WAVE", "MACHINES"}, rows)
		p.blank()
	}
	l.printAssumptions(p, result.DefaultMissing)

	total := spelling.Count(machines, "machine") + " in " + spelling.Count(len(rows), "wave")
	switch {
	case len(result.Stalled) > 0:
		p.colorf(terminal.Bold, "The rollout has stalled.")
	case result.Duration.Duration > 0:
		p.colorf(terminal.Bold, "%s, which takes %s.", total, result.Duration.Duration)
	case machines > 0:
		p.colorf(terminal.Bold, "%s.", total)
	case len(result.Blocked) > 0:
		p.colorf(terminal.Bold, "No machine can go.")
	case len(l.fleet.Members) > 0:
		p.colorf(terminal.Bold, "No machine has a request; --all forecasts the whole fleet.")
	}
	printMachines(p, terminal.Bold, "In progress", result.InProgress)
	printMachines(p, terminal.Bold, "Paused by spec.hold", result.Paused)
	printMachines(p, terminal.Red, "Stalled", result.Stalled)
	printBottlenecks(p, result.Bottlenecks)
	printWaits(p, "BLOCKED", result.Blocked)
}

func printBottlenecks(p *printer, bottlenecks []disruption.Bottleneck) {
	const most = 5
	for _, b := range bottlenecks[:min(len(bottlenecks), most)] {
		limit := "budget " + b.Budget
		if b.Budget == "" {
			limit = "the leader slot"
		}
		p.linef("Bottleneck: %s needs %d waves for %d machines, %d at a time.", limit, b.Waves, b.Machines, b.Slots)
	}
	if len(bottlenecks) > most {
		p.linef("Bottleneck: %d more with as many waves; -o json lists them.", len(bottlenecks)-most)
	}
}

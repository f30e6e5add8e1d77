package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/terminal"
)

func (a *app) newDisruptionForecastCommand() *cobra.Command {
	var options disruption.ForecastOptions
	cmd := &cobra.Command{
		Use:   "forecast PATH...",
		Short: "Print the waves of a rollout, their times, its bottleneck, and the machines that can never go",
		Example: `  kubectl get liken -o yaml | machinespec disruption forecast - --all --reboot-time 5m
  kubectl get nodes,pods,pdb -A -o json | machinespec disruption forecast - --all --policy policy.yaml --start now --reboot-time 20m`,
	}
	flags, now, start := a.addFleetFlags(cmd), addNow(cmd, "apply the stall rule"), &timeFlag{}
	cmd.Flags().Var(start, "start", `schedule the waves in the policy's windows, from this RFC 3339 time or "now"`)
	cmd.Flags().DurationVar(&options.RebootTime, "reboot-time", 0, "add up the total from a `DURATION` for each wave, such as 5m")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if options.RebootTime < 0 {
			return errors.New("--reboot-time cannot be negative")
		}
		if !start.at.IsZero() && options.RebootTime == 0 {
			return errors.New("--start needs --reboot-time")
		}
		return nil
	}
	cmd.RunE = flags.run(func(cmd *cobra.Command, in fleetInput) error {
		options.Now, options.Start = now.at, start.at
		result, err := disruption.Forecast(in.fleet, options)
		if err != nil {
			return failure{err}
		}
		return flags.out.print(cmd, newForecastAnswer(result), func(p *printer) { printForecast(p, in, result) })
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

func printForecast(p *printer, in fleetInput, result *disruption.ForecastResult) {
	header, rows, machines := []string{"WAVE", "MACHINES"}, make([][]string, len(result.Waves)), 0
	for i, wave := range result.Waves {
		rows[i] = []string{strconv.Itoa(i + 1), strings.Join(wave, ", ")}
		machines += len(wave)
	}
	var finish string
	if len(result.Schedule) > 0 {
		header, finish = addSchedule(rows, in.fleet.Policy, result)
	}
	if machines > 0 {
		p.table(header, rows)
		p.blank()
	}
	in.printNotes(p, result.DefaultMissing, result.Notes)

	total := spelling.Count(machines, "machine") + " in " + spelling.Count(len(rows), "wave")
	switch {
	case len(result.Stalled) > 0:
		p.colorf(terminal.Bold, "The rollout has stalled.")
	case finish != "":
		p.colorf(terminal.Bold, "%s%s.", total, finish)
	case result.Duration.Duration > 0:
		p.colorf(terminal.Bold, "%s, which takes %s.", total, result.Duration.Duration)
	case machines > 0:
		p.colorf(terminal.Bold, "%s.", total)
	case len(result.Blocked) > 0:
		p.colorf(terminal.Bold, "No machine can go.")
	case len(in.fleet.Members) > 0 && in.selected:
		p.colorf(terminal.Bold, "No machine is left to reboot.")
	case len(in.fleet.Members) > 0:
		p.colorf(terminal.Bold, "No machine has a request; --all forecasts the whole fleet.")
	}
	if in.fleet.Policy != nil && result.LowerBound > 1 {
		p.linef("No order takes fewer than %d waves.", result.LowerBound)
	}
	printMachines(p, terminal.Bold, "In progress", result.InProgress)
	printMachines(p, terminal.Bold, "Paused by spec.hold", result.Paused)
	printMachines(p, terminal.Red, "Stalled", result.Stalled)
	printBottlenecks(p, result.Bottlenecks)
	printWaits(p, "BLOCKED", result.Blocked)
}

// addSchedule puts times into the rows of the waves, in the zone of the policy's first window.
// It returns their header, and the end of a sentence that says when the rollout ends.
func addSchedule(rows [][]string, policy *disruption.Policy, result *disruption.ForecastResult) (header []string, finish string) {
	const date, clock = "Mon 2006-01-02", "15:04 MST"
	zone, hasWindows := time.UTC, policy != nil && len(policy.Windows) > 0
	if hasWindows {
		zone, _ = time.LoadLocation(policy.Windows[0].TimeZone) // The policy is valid.
	}
	windows := 0
	for i, span := range result.Schedule {
		window := ""
		if i == 0 || span.Start.After(result.Schedule[i-1].End) {
			windows++
			window = strconv.Itoa(windows)
		}
		rows[i] = slices.Insert(rows[i], 1, span.Start.In(zone).Format(date+" "+clock), span.End.In(zone).Format(clock))
		if hasWindows {
			rows[i] = slices.Insert(rows[i], 0, window)
		}
	}
	header, finish = []string{"WAVE", "START", "END", "MACHINES"}, ", ending on "+result.Finish.In(zone).Format(date+" at "+clock)
	if hasWindows {
		return slices.Insert(header, 0, "WINDOW"), " over " + spelling.Count(windows, "window") + finish
	}
	return header, finish
}

func printBottlenecks(p *printer, bottlenecks []disruption.Bottleneck) {
	const most = 5
	for _, b := range bottlenecks[:min(len(bottlenecks), most)] {
		limit, slots := "budget "+b.Budget, strconv.FormatInt(b.Slots, 10)
		if b.PodBudget {
			limit, slots = "pod "+limit, spelling.Count(int(b.Slots), "pod")
		} else if b.Budget == "" {
			limit = "the leader slot"
		}
		p.linef("Bottleneck: %s needs %d waves for %d machines, %s at a time.", limit, b.Waves, b.Machines, slots)
	}
	if len(bottlenecks) > most {
		p.linef("Bottleneck: %d more with as many waves; -o json lists them.", len(bottlenecks)-most)
	}
}

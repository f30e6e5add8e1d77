package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/addressplan"
	"github.com/machinespec/machinespec/netplan"
)

type netVLANCommand struct {
	out             *output
	from, to, count int
	used            []string
	plan            string
}

func (a *app) newNetVLANCommand() *cobra.Command {
	c := &netVLANCommand{}
	cmd := &cobra.Command{
		Use:   "vlan",
		Short: "Suggest the lowest free VLAN IDs",
		Long: `Suggest the lowest free VLAN IDs.

The search starts at 2, because switches put unconfigured ports on VLAN 1.`,
		Example: "  machinespec net vlan --from 100 --used 100-109,112",
		Args:    cobra.NoArgs, RunE: c.run,
	}
	c.out = a.addOutput(cmd, "text", "json", "yaml")
	flags := cmd.Flags()
	flags.IntVar(&c.from, "from", 2, "the lowest `ID` to suggest")
	flags.IntVar(&c.to, "to", netplan.MaxVLAN, "the highest `ID` to suggest")
	flags.IntVar(&c.count, "count", 1, "suggest `N` VLANs")
	flags.StringSliceVar(&c.used, "used", nil, "avoid these `IDS`, such as 10,20-29 (repeatable)")
	flags.StringVar(&c.plan, "plan", "", "avoid the VLANs of the address plan, KMetal or draft in `FILE`")
	return cmd
}

func (c *netVLANCommand) run(cmd *cobra.Command, _ []string) error {
	if c.count < 1 || c.count > netplan.MaxVLAN {
		return fmt.Errorf("--count must be from 1 to %d, not %d", netplan.MaxVLAN, c.count)
	}
	taken, err := c.inUse(cmd)
	if err != nil {
		return err
	}
	first, err := netplan.FreeVLAN(c.from, c.to, slices.Collect(maps.Keys(taken))...)
	if errors.Is(err, netplan.ErrNothingFree) {
		return failure{err}
	} else if err != nil {
		return err
	}
	found := []netplan.Suggestion[int]{first}
	for id := first.Value + 1; id <= c.to && len(found) < c.count; id++ {
		if !taken[id] {
			found = append(found, netplan.Suggestion[int]{Value: id, Reason: "the next free VLAN"})
		}
	}
	if len(found) < c.count {
		return failf("%d VLANs were asked for, but %d to %d has only %d free", c.count, c.from, c.to, len(found))
	}
	return printNetSuggestions(cmd, c.out, "VLAN", found)
}

func (c *netVLANCommand) inUse(cmd *cobra.Command) (map[int]bool, error) {
	taken := map[int]bool{}
	for _, text := range c.used {
		first, last, err := parseVLANSpan(text)
		if err != nil {
			return nil, fmt.Errorf("--used: %w", err)
		}
		for id := first; id <= last; id++ {
			taken[id] = true
		}
	}
	uses, err := readNetPlanFlag(cmd, c.out, c.plan)
	for _, use := range uses {
		taken[use.VLAN] = true
	}
	if err == nil && c.plan != "" && !slices.ContainsFunc(uses, func(use addressplan.Use) bool { return use.VLAN != 0 }) {
		cmd.PrintErrln("warning: the file of --plan names no VLAN")
	}
	return taken, err
}

func parseVLANSpan(text string) (first, last int, err error) {
	from, to, isSpan := strings.Cut(text, "-")
	if !isSpan {
		to = from
	}
	first, firstErr := strconv.Atoi(strings.TrimSpace(from))
	last, lastErr := strconv.Atoi(strings.TrimSpace(to))
	if firstErr != nil || lastErr != nil || first > last || last > netplan.MaxVLAN {
		return 0, 0, fmt.Errorf("%q is neither a VLAN ID from 0 to %d nor an ascending range of them, such as 20-29", text, netplan.MaxVLAN)
	}
	return first, last, nil
}

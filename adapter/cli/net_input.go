package cli

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/netplan"
)

// netPlanSpellings leave out host bits, which in a plan are most likely a typo.
const netPlanSpellings = netplan.AnySpelling &^ netplan.LooseCIDR

// netPlan is an address plan: the file that the net commands share.
type netPlan struct {
	Networks []netPlanNetwork `json:"networks" validate:"required"`
}

type netPlanNetwork struct {
	Name  string `json:"name"  validate:"required"`
	Range string `json:"range" validate:"required"`
	VLAN  int    `json:"vlan"  validate:"omitempty,min=0,max=4094"`
}

type netEntry = netplan.Entry[netOwner]

// netOwner says whose a range is, and where it was given.
type netOwner struct {
	// description holds the name, if there is one, and the range.
	description string
	// path is set for a network of the plan.
	path   *field.Path
	onHost bool
}

func (o netOwner) String() string { return o.description }

func describeNetRange(name, text string) string {
	if name == "" {
		return text
	}
	return fmt.Sprintf("%s (%s)", name, text)
}

// parseNetArgument reads RANGE or NAME=RANGE. Host bits are fine here, since
// people paste what `ip address` prints.
func parseNetArgument(argument string) (netEntry, error) {
	name, text, named := strings.Cut(strings.TrimSpace(argument), "=")
	if !named {
		name, text = "", name
	}
	r, err := netplan.Parse(text, netplan.AnySpelling)
	return netplan.RangeEntry(r, netOwner{description: describeNetRange(name, netplan.Format(r, netplan.AnySpelling))}), err
}

func netPlanRangePath(i int) *field.Path { return field.NewPath("networks").Index(i).Child("range") }

func (p *netPlan) validate() finding.List {
	findings := check.Tags(p, nil)
	for i, network := range p.Networks {
		if _, err := netplan.Parse(network.Range, netPlanSpellings); err != nil && network.Range != "" {
			findings = append(findings, rules.Format.At(netPlanRangePath(i), "range %v", err))
		}
	}
	return findings
}

// entries leaves out the ranges that validate reports.
func (p *netPlan) entries() (entries []netEntry) {
	for i, network := range p.Networks {
		if r, err := netplan.Parse(network.Range, netPlanSpellings); err == nil {
			entries = append(entries, netplan.RangeEntry(r, netOwner{description: describeNetRange(network.Name, network.Range), path: netPlanRangePath(i)}))
		}
	}
	return entries
}

// parseNetPlan returns an empty plan if nothing could be read.
func parseNetPlan(data []byte) (*netPlan, finding.List) {
	plan, findings := decode.Parse(data, decode.Options{}, (*netPlan).validate)
	return cmp.Or(plan, &netPlan{}), findings
}

// addressesInUse are the flags that name the addresses to avoid.
type addressesInUse struct {
	used       []string
	plan, host string
}

func addAddressesInUse(cmd *cobra.Command) *addressesInUse {
	a, flags := &addressesInUse{}, cmd.Flags()
	flags.StringSliceVar(&a.used, "used", nil, "avoid this `RANGE`, or NAME=RANGE (repeatable)")
	flags.StringVar(&a.plan, "plan", "", "avoid the networks of the address plan in `FILE`")
	flags.StringVar(&a.host, "host", "", "avoid the addresses and routes of the host facts in `FILE`")
	return a
}

func (a *addressesInUse) read(cmd *cobra.Command, out *output) (used netplan.Set[netOwner], err error) {
	if a.plan == "-" && a.host == "-" {
		return used, errStdinTwice
	}
	given := make([]netEntry, len(a.used))
	for i, text := range a.used {
		if given[i], err = parseNetArgument(text); err != nil {
			return used, fmt.Errorf("--used: %w", err)
		}
	}
	plan, err := readNetPlanFlag(cmd, out, a.plan)
	if err != nil {
		return used, err
	}
	onHost, err := readNetHostFlag(cmd, out, a.host)
	return netplan.NewSet(slices.Concat(given, plan.entries(), onHost)...), err
}

// readNetPlanFlag returns an empty plan if the flag is not given. Networks that
// overlap are no obstacle to a suggestion, so they pass.
func readNetPlanFlag(cmd *cobra.Command, out *output, name string) (*netPlan, error) {
	if !cmd.Flags().Changed("plan") {
		return &netPlan{}, nil
	}
	return readValidFile(cmd, out, name, parseNetPlan)
}

// readNetHostFlag returns each network that a host is on or has a route to, once.
func readNetHostFlag(cmd *cobra.Command, out *output, name string) (entries []netEntry, err error) {
	if !cmd.Flags().Changed("host") {
		return nil, nil
	}
	facts, err := readValidFile(cmd, out, name, installer.ParseFacts)
	if err != nil {
		return nil, err
	}
	seen := map[netip.Prefix]bool{}
	add := func(network netip.Prefix, what, nic string) {
		if network = network.Masked(); seen[network] {
			return
		}
		if nic != "" {
			what += " on " + nic
		}
		seen[network] = true
		entries = append(entries, netplan.PrefixEntry(network, netOwner{description: describeNetRange(what, network.String()), onHost: true}))
	}
	for _, nic := range facts.Interfaces {
		for _, address := range nic.Addresses {
			add(address, "an address", nic.Name)
		}
	}
	for _, route := range facts.Routes {
		// Anything shorter is a default route, such as a VPN's 0.0.0.0/1.
		if route.Destination.Bits() >= 8 {
			add(route.Destination, "a route", route.Interface)
		}
	}
	return entries, nil
}

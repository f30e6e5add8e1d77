package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/netplan"
)

// maxNetOverlaps bounds a search in which n ranges can make n(n-1)/2 findings.
const maxNetOverlaps = 10_000

type netOverlapsCommand struct {
	out  *output
	host string
}

func (a *app) newNetOverlapsCommand() *cobra.Command {
	c := &netOverlapsCommand{}
	cmd := &cobra.Command{
		Use:   "overlaps [FILE] [RANGE...]",
		Short: "Report the ranges that share an address",
		Long: `Report the ranges that share an address.

An argument is a RANGE or NAME=RANGE if it reads as one, and otherwise the FILE
of an address plan (- for standard input):

  networks:
    - {name: office, range: 10.0.0.0/23, vlan: 10}

The exit status is 1 if any two ranges overlap.`,
		Example: `  machinespec net overlaps site.yaml --host facts.yaml
  machinespec net overlaps pods=10.244.0.0/16 services=10.96.0.0/12`,
		RunE: c.run,
	}
	c.out = a.addOutput(cmd, "text", "json", "yaml", "github")
	cmd.Flags().StringVar(&c.host, "host", "", "also compare with the addresses and routes of the host facts in `FILE`")
	return cmd
}

func (c *netOverlapsCommand) run(cmd *cobra.Command, args []string) error {
	file, given, err := splitNetArguments(args)
	switch {
	case err != nil:
		return err
	case file == "-" && c.host == "-":
		return errStdinTwice
	case file == "" && len(given) < 2 && (len(given) == 0 || c.host == ""):
		return errors.New("give the FILE of an address plan, two ranges, or a range and --host")
	}
	onHost, err := readNetHostFlag(cmd, c.out, c.host)
	if err != nil {
		return err
	}
	if file == "" {
		return c.reportRanges(cmd, slices.Concat(onHost, given))
	}
	return c.reportPlan(cmd, file, slices.Concat(onHost, given))
}

func splitNetArguments(args []string) (file string, ranges []netEntry, err error) {
	for _, arg := range args {
		entry, notRange := parseNetArgument(arg)
		if notRange == nil {
			ranges = append(ranges, entry)
			continue
		}
		if _, err := os.Stat(arg); arg != "-" && errors.Is(err, fs.ErrNotExist) {
			return "", nil, fmt.Errorf("there is no file %q, and %w", arg, notRange)
		}
		if file != "" {
			return "", nil, fmt.Errorf("give one address plan, not both %q and %q", file, arg)
		}
		file = arg
	}
	return file, ranges, nil
}

// reportPlan puts the plan's networks last, so that an overlap with one of them
// is blamed on a line of the file.
func (c *netOverlapsCommand) reportPlan(cmd *cobra.Command, file string, others []netEntry) error {
	data, err := readFile(cmd, file)
	if err != nil {
		return err
	}
	plan, findings := parseNetPlan(data)
	inPlan, elsewhere := findNetOverlaps(cmd, append(others, plan.entries()...))
	located := machinespec.Locate(file, data, append(findings, inPlan...))
	listed := located.Findings
	if last := len(listed) - 1; last > 0 && listed[last].Rule == rules.TooManyFindings.ID {
		listed = listed[:last]
	}
	slices.SortStableFunc(listed, func(a, b machinespec.Finding) int { return cmp.Compare(a.Line, b.Line) })
	located.Findings = append(elsewhere, located.Findings...)
	located.Summary.Errors += len(elsewhere)
	return c.out.findings(cmd, located)
}

func (c *netOverlapsCommand) reportRanges(cmd *cobra.Command, entries []netEntry) error {
	_, overlaps := findNetOverlaps(cmd, entries)
	if c.out.format != "text" {
		return c.out.findings(cmd, machinespec.Report{Findings: overlaps, Summary: machinespec.Summary{Errors: len(overlaps)}})
	}
	// The usual summary counts documents and files, and there are none.
	err := errors.Join(printFindings(cmd.OutOrStdout(), overlaps), printText(cmd, func(p *printer) {
		p.linef("%s: %s", spelling.Count(len(entries), "range"), spelling.Count(len(overlaps), "overlap"))
	}))
	if err == nil && len(overlaps) > 0 {
		return errReported
	}
	return err
}

// findNetOverlaps blames the later of each pair. A host's own routes may nest.
func findNetOverlaps(cmd *cobra.Command, entries []netEntry) (inPlan finding.List, elsewhere []machinespec.Finding) {
	for earlier, later := range netplan.NewSet(entries...).Pairs() {
		if later.Label.onHost {
			continue
		}
		if len(inPlan)+len(elsewhere) == maxNetOverlaps {
			cmd.PrintErrf("warning: there are more than %d overlaps; the rest are not counted\n", maxNetOverlaps)
			break
		}
		overlap := rules.Overlap.At(later.Label.path, "%s", describeNetOverlap(earlier, later))
		if earlier.Label.path != nil {
			overlap = overlap.WithRelated(earlier.Label.path)
		}
		if later.Label.path != nil {
			inPlan = append(inPlan, overlap)
		} else {
			elsewhere = append(elsewhere, machinespec.Finding{Finding: overlap})
		}
	}
	return inPlan, elsewhere
}

func describeNetOverlap(earlier, later netEntry) string {
	switch shared, _ := netplan.Intersect(earlier.Range, later.Range); {
	case earlier.Range == later.Range:
		return fmt.Sprintf("%v has the same addresses as %v", later.Label, earlier.Label)
	case shared == later.Range:
		return fmt.Sprintf("%v lies inside %v", later.Label, earlier.Label)
	case shared == earlier.Range:
		return fmt.Sprintf("%v holds all of %v", later.Label, earlier.Label)
	default:
		return fmt.Sprintf("%v shares %s with %v", later.Label, netplan.Format(shared, netplan.AnySpelling), earlier.Label)
	}
}

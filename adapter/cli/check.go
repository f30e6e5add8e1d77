package cli

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/report"
)

type checkCommand struct {
	*input
	out          *output
	strict, each bool
	previous     []string
	ignore       []string
}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{}
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Report what is wrong in files, folders or standard input",
		Long: `Report what is wrong in files, folders or standard input (-).

All paths describe one cluster, so Secrets, Nodes and other related objects are
used wherever they are found. Documents of other kinds are skipped.

The exit status is 0 if all is well, 1 for an error in a document, and 2 for
wrong usage or a path that cannot be read.`,
		Example: `  machinespec check manifests/
  kubectl get nodes,storageclasses -o yaml | machinespec check kmetal.yaml -
  machinespec check --each -o sarif clusters/`,
		RunE: c.run,
	}
	c.input, c.out = addInput(cmd), addOutput(cmd, report.Formats()...)
	flags := cmd.Flags()
	flags.BoolVar(&c.strict, "strict", false, "also fail for a warning, or if no document is recognised")
	flags.BoolVar(&c.each, "each", false, "take each file as a cluster of its own")
	flags.StringArrayVar(&c.previous, "previous", nil, "check updates against the objects in `PATH`, as they are now (repeatable)")
	flags.StringSliceVar(&c.ignore, "ignore", nil, "leave out the findings of `RULE` (repeatable)")
	flags.StringVar(&c.As, "as", "", "read documents that have no kind as `TYPE`, such as kmetal-values or installer-draft")
	// Registering fails only for an unknown flag.
	_ = cmd.RegisterFlagCompletionFunc("as", cobra.FixedCompletions([]string{"kmetal-values", "installer-draft", "installer-node", "installer-facts", "installer-catalog"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("ignore", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return ruleIDs(), cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, paths []string) error {
	if c.each {
		tuneCollector(12 << 20) // Nothing is kept. More room would only leave the CPU's cache.
	} else {
		tuneCollector(8 << 20)
	}
	opts, err := c.checkOptions(cmd, paths)
	if err != nil {
		return err
	}
	p := startProgress(cmd.Context(), cmd.ErrOrStderr())
	defer p.stop()

	w := report.New(cmd.OutOrStdout(), c.out.format, report.Options{Color: bool(palette(cmd.OutOrStdout())), Strict: c.strict, Version: version()})
	var unreadable []error
	reported := false
	for r, err := range c.reports(cmd, paths, p, opts) {
		if err != nil {
			unreadable = append(unreadable, err)
			continue
		}
		reported = true
		if p.aside(func() { err = w.Add(r) }); err != nil {
			return err
		}
	}
	p.stop()
	// A summary after an interruption, or of nothing, would pass for a result.
	if err := cmp.Or(cmd.Context().Err(), errors.Join(unreadable...)); err != nil && (!reported || cmd.Context().Err() != nil) {
		return err
	}
	summary, err := w.Close()
	return cmp.Or(errors.Join(unreadable...), err, c.verdict(summary))
}

func (c *checkCommand) checkOptions(cmd *cobra.Command, paths []string) (machinespec.CheckOptions, error) {
	opts := machinespec.CheckOptions{Ignore: c.ignore}
	if len(c.ignore) > 0 {
		if err := knownRules(c.ignore); err != nil {
			return opts, fmt.Errorf("--ignore: %w", err)
		}
	}
	all := slices.Concat(paths, c.previous)
	if first := slices.Index(all, "-"); first >= 0 && slices.Contains(all[first+1:], "-") {
		return opts, errStdinTwice
	}
	if len(c.previous) == 0 {
		return opts, nil
	}
	previous, err := c.load(cmd, c.previous)
	if err != nil {
		return opts, err
	}
	opts.Previous = previous
	if unread := previous.Unread(); unread.Summary.Errors > 0 {
		return opts, c.out.findings(cmd, unread)
	}
	return opts, nil
}

func (c *checkCommand) reports(cmd *cobra.Command, paths []string, p *progress, opts machinespec.CheckOptions) iter.Seq2[machinespec.Report, error] {
	if c.each {
		return machinespec.CheckEach(cmd.Context(), paths, c.options(cmd, p), opts)
	}
	return func(yield func(machinespec.Report, error) bool) {
		if set, err := machinespec.Load(cmd.Context(), paths, c.options(cmd, p)); err != nil {
			yield(machinespec.Report{}, err)
		} else {
			yield(set.Check(opts), nil)
		}
	}
}

func (c *checkCommand) verdict(summary machinespec.Summary) error {
	switch {
	case summary.Errors > 0, c.strict && summary.Warnings > 0:
		return errReported
	case c.strict && summary.Documents == 0:
		return failf("no document of a known kind was found")
	}
	return nil
}

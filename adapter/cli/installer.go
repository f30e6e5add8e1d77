package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/linuxhost"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/spelling"
	"github.com/machinespec/machinespec/internal/terminal"
)

func (a *app) newInstallerCommand() *cobra.Command {
	return group("installer", "Work out a bare-metal installer's options and drafts",
		a.newInstallerFactsCommand(), a.newInstallerOptionsCommand(), a.newInstallerDraftCommand(), a.newInstallerValidateCommand(), a.newInstallerServeCommand())
}

var installerModes = []string{string(installer.SingleNode), string(installer.HyperconvergedInit), string(installer.HyperconvergedJoin)}

// installerInput holds the flags that say which machine and which catalog to use.
type installerInput struct {
	host, catalog, record string
	modes                 []string
	probe                 bool
}

func (in *installerInput) addRecord(cmd *cobra.Command) {
	cmd.Flags().StringVar(&in.record, "install-record", "", "read this machine's install record from `FILE`")
}

func addInstallerInput(cmd *cobra.Command) *installerInput {
	in := &installerInput{}
	flags := cmd.Flags()
	flags.StringVar(&in.host, "host", "", "take the host facts from `FILE`, not from this machine")
	flags.StringVar(&in.catalog, "catalog", "", "override the catalog's defaults from `FILE`")
	flags.StringSliceVar(&in.modes, "enable-mode", nil, "also offer `MODE`: hyperconverged-init or hyperconverged-join (repeatable)")
	in.addRecord(cmd)
	cmd.MarkFlagsMutuallyExclusive("host", "install-record")
	_ = cmd.RegisterFlagCompletionFunc("enable-mode", cobra.FixedCompletions(installerModes, cobra.ShellCompDirectiveNoFileComp)) // Fails only for an unknown flag.
	return in
}

func (in *installerInput) addProbe(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&in.probe, "probe", false, "send ARP probes for a founder's VIPs on the management NIC (needs CAP_NET_RAW)")
	// Saved facts may be another machine's, whose VIPs would look free from here.
	cmd.MarkFlagsMutuallyExclusive("host", "probe")
}

// installerSetup is a valid catalog, and a way to get the machine's facts.
type installerSetup struct {
	catalog installer.Catalog
	facts   func(context.Context) (installer.Facts, error)
}

// setup reads the files that the flags name. otherFile is the command's own, if it has one.
func (in *installerInput) setup(cmd *cobra.Command, out *output, otherFile string) (installerSetup, error) {
	setup := installerSetup{catalog: installer.DefaultCatalog(), facts: in.readThisMachine}
	if piped := slices.DeleteFunc([]string{in.host, in.catalog, otherFile}, func(name string) bool { return name != "-" }); len(piped) > 1 {
		return setup, errStdinTwice
	}
	if cmd.Flags().Changed("catalog") {
		catalog, err := readValidFile(cmd, out, in.catalog, installer.ParseCatalog)
		if err != nil {
			return setup, err
		}
		setup.catalog = *catalog
	}
	for _, mode := range in.modes {
		if !slices.Contains(installerModes, mode) {
			return setup, fmt.Errorf("--enable-mode takes %s, not %q", spelling.Or(installerModes), mode)
		}
		setup.catalog.AvailableModes = append(setup.catalog.AvailableModes, installer.Mode(mode))
	}
	if cmd.Flags().Changed("host") {
		facts, err := readValidFile(cmd, out, in.host, installer.ParseFacts)
		if err != nil {
			return setup, err
		}
		setup.facts = func(context.Context) (installer.Facts, error) { return *facts, nil }
	}
	return setup, nil
}

func (in *installerInput) readThisMachine(ctx context.Context) (installer.Facts, error) {
	// linuxhost only notes a record that it cannot read, but one named by a flag must count.
	if in.record != "" {
		file, err := os.Open(in.record)
		if err != nil {
			return installer.Facts{}, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return installer.Facts{}, fmt.Errorf("--install-record takes a file, and %s is a directory", in.record)
		}
	}
	return linuxhost.Facts(ctx, linuxhost.Options{InstallRecord: in.record})
}

// open reads the facts, and says on standard error what is missing from them.
func (s installerSetup) open(cmd *cobra.Command) (*installer.Installer, installer.Facts, error) {
	facts, err := s.facts(cmd.Context())
	if err != nil {
		return nil, facts, err
	}
	for _, note := range facts.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", terminal.Escape(note))
	}
	inst, err := installer.New(s.catalog, facts)
	if err != nil {
		return nil, facts, failure{err}
	}
	return inst, facts, nil
}

func (in *installerInput) open(cmd *cobra.Command, out *output, otherFile string) (*installer.Installer, installer.Facts, error) {
	setup, err := in.setup(cmd, out, otherFile)
	if err != nil {
		return nil, installer.Facts{}, err
	}
	return setup.open(cmd)
}

func (a *app) newInstallerFactsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "facts", Short: "Print what the installer knows of this machine", Args: cobra.NoArgs,
		Example: "  machinespec installer facts -o yaml > host.yaml",
	}
	in, out := &installerInput{}, a.addOutput(cmd, "text", "json", "yaml")
	in.addRecord(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		facts, err := in.readThisMachine(cmd.Context())
		if err != nil {
			return err
		}
		return out.print(cmd, facts, func(p *printer) { printInstallerFacts(p, facts) })
	}
	return cmd
}

func (a *app) newInstallerOptionsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "options", Short: "Print the modes on offer, and the suggested answers with their reasons", Args: cobra.NoArgs,
		Example: "  machinespec installer options --enable-mode hyperconverged-init",
	}
	in, out := addInstallerInput(cmd), a.addOutput(cmd, "text", "json", "yaml")
	file := cmd.Flags().String("draft", "", "fit the suggestions and router instructions to the draft in `FILE`")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inst, _, err := in.open(cmd, out, *file)
		if err != nil {
			return err
		}
		var draft *installer.Draft
		if cmd.Flags().Changed("draft") {
			if draft, err = readUnfinishedDraft(cmd, out, inst, *file); err != nil {
				return err
			}
		}
		options := inst.Options(draft)
		return out.print(cmd, options, func(p *printer) { printInstallerOptions(p, options) })
	}
	return cmd
}

// misreadingRules are the errors after which a draft does not hold what its text says.
var misreadingRules = []string{rules.UnknownKey.ID, rules.Type.ID, "installer/leading-zero", "installer/colon-without-space"}

// readUnfinishedDraft lets wrong answers pass, but not text that would be misread.
func readUnfinishedDraft(cmd *cobra.Command, out *output, inst *installer.Installer, name string) (*installer.Draft, error) {
	data, err := readFile(cmd, name)
	if err != nil {
		return nil, err
	}
	draft, findings := inst.Parse(data, nil)
	findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
		return draft != nil && !strings.HasPrefix(f.Rule, "input/") && !slices.Contains(misreadingRules, f.Rule)
	})
	if findings.HasErrors() {
		return nil, cmp.Or(out.findings(cmd, machinespec.Locate(name, data, findings)), errReported)
	}
	return draft, nil
}

func (a *app) newInstallerDraftCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "draft", Short: "Print a draft to start from, with every default and suggestion filled in", Args: cobra.NoArgs,
		Example: "  machinespec installer draft > draft.yaml",
	}
	in, out := addInstallerInput(cmd), a.addOutput(cmd, "yaml", "json")
	mode := cmd.Flags().String("mode", "", "the `MODE` to draft (default: the install record's, else single-node)")
	_ = cmd.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions(installerModes, cobra.ShellCompDirectiveNoFileComp)) // Fails only for an unknown flag.
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		inst, _, err := in.open(cmd, out, "")
		if err != nil {
			return err
		}
		draft, err := inst.NewDraft(installer.Mode(*mode))
		if err != nil {
			return fmt.Errorf("--mode takes %s, not %q", spelling.Or(installerModes), *mode)
		}
		if err := printInstallerDraft(cmd, out, draft); err != nil {
			return err
		}
		for _, f := range inst.Validate(draft, nil).Only(finding.Error) {
			fmt.Fprintln(cmd.ErrOrStderr(), "still to settle:", terminal.Escape(f.String()))
		}
		return nil
	}
	return cmd
}

// printInstallerDraft keeps the keys in the order in which they are asked.
func printInstallerDraft(cmd *cobra.Command, out *output, draft *installer.Draft) error {
	if out.format == "json" {
		return out.print(cmd, draft, nil)
	}
	text, err := draft.YAML()
	if err == nil {
		_, err = cmd.OutOrStdout().Write(text)
	}
	return err
}

package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/linuxhost"
	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/internal/files"
)

// installerVerdict is what validate prints for programs. A draft with errors has no plan.
type installerVerdict struct {
	machinespec.Report
	*installer.Plan
	NodeYAML string `json:"nodeYaml,omitempty"`
}

type installerValidation struct {
	in                       *installerInput
	out                      *output
	raw, strict, showSecrets bool
	write                    string
}

func (a *app) newInstallerValidateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "validate FILE", Short: "Check a draft or a node.yaml, and show what installing it will do",
		Example: "  machinespec installer validate draft.yaml --write node.yaml",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give one FILE, or - for standard input")
			}
			return nil
		},
	}
	v := &installerValidation{in: addInstallerInput(cmd), out: a.addOutput(cmd, "text", "json", "yaml")}
	v.in.addProbe(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&v.raw, "raw", false, "read FILE as node.yaml")
	flags.BoolVar(&v.strict, "strict", false, "fail on warnings too")
	flags.BoolVar(&v.showSecrets, "show-secrets", false, "leave the join token in the nodeYaml of -o json and -o yaml")
	flags.StringVar(&v.write, "write", "", "if the check passes, write node.yaml to `FILE`, join token included")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return v.run(cmd, args[0]) }
	return cmd
}

func (v *installerValidation) run(cmd *cobra.Command, name string) error {
	if cmd.Flags().Changed("write") && (v.write == "" || v.write == "-") {
		return errors.New("--write takes the name of a file; -o json prints node.yaml, as nodeYaml")
	}
	if input, ok := v.overwrites(name); ok {
		return fmt.Errorf("--write would replace %s, which is an input; name another file", input)
	}
	verdict, err := v.judge(cmd, name)
	if err != nil {
		return err
	}
	passed := verdict.Summary.Errors == 0 && (!v.strict || verdict.Summary.Warnings == 0)
	if passed && v.write != "" {
		if err := writeNodeYAML(v.write, verdict.Node); err != nil {
			return fmt.Errorf("writing %s: %w", v.write, err)
		}
	}
	if err := v.print(cmd, verdict); err != nil || passed {
		return err
	}
	return errReported
}

// overwrites returns the input that --write names. A node.yaml may be rewritten in place.
func (v *installerValidation) overwrites(name string) (input string, ok bool) {
	target, err := os.Stat(v.write)
	if err != nil {
		return "", false
	}
	inputs := []string{v.in.host, v.in.catalog, v.in.record}
	if !v.raw {
		inputs = append(inputs, name)
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(target, info) {
			return input, true
		}
	}
	return "", false
}

func (v *installerValidation) judge(cmd *cobra.Command, name string) (verdict installerVerdict, err error) {
	inst, facts, err := v.in.open(cmd, v.out, name)
	if err != nil {
		return verdict, err
	}
	data, err := readFile(cmd, name)
	if err != nil {
		return verdict, err
	}
	parse := inst.Parse
	if v.raw {
		parse = inst.ParseNodeYAML
	}
	var probes installer.Probes
	draft, findings := parse(data, nil)
	if addrs := inst.AddressesToProbe(draft); v.in.probe && len(addrs) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "Probing the VIPs with ARP, for up to 7 seconds.")
		probes = linuxhost.Probe(cmd.Context(), facts.OOBInterface, addrs)
		draft, findings = parse(data, probes)
	}
	if verdict.Report = machinespec.Locate(name, data, findings); !findings.HasErrors() {
		verdict.Plan, err = inst.Plan(draft, probes)
	}
	return verdict, cmp.Or(cmd.Context().Err(), err)
}

func (v *installerValidation) print(cmd *cobra.Command, verdict installerVerdict) error {
	if v.out.format == "text" {
		if err := v.out.findings(cmd, verdict.Report); err != nil || verdict.Plan == nil {
			return err
		}
	} else if verdict.Plan != nil {
		node := verdict.Node
		if !v.showSecrets {
			node = node.Masked()
		}
		text, err := node.YAML()
		if err != nil {
			return err
		}
		verdict.NodeYAML = string(text)
	}
	return v.out.print(cmd, verdict, func(p *printer) { printInstallerPlan(p, verdict.Plan) })
}

// writeNodeYAML replaces the file in one step, with one that only its owner can read.
func writeNodeYAML(path string, node installer.NodeConfig) error {
	text, err := node.YAML()
	if err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return files.Replace(path, text, 0o600)
}

package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [RULE | KIND.field.path]",
		Short: "Explain a rule or a field; with no argument, list the rules",
		Example: `  machinespec explain machineclass/project-id
  machinespec explain MachineClass.providerSpec.bootVolume
  machinespec explain cpms.spec --recursive`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: completeTopic,
	}
	out := addOutput(cmd, "text", "json", "yaml")
	recursive := cmd.Flags().Bool("recursive", false, "print the names and types of all fields below, with no descriptions")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return listRules(cmd, out)
		case isRuleID(args[0]):
			return explainRule(cmd, out, args[0])
		}
		described, err := findField(args[0])
		if err != nil {
			return err
		}
		return out.print(cmd, described, func(p *printer) {
			if *recursive {
				described.printTree(p, args[0], "")
			} else {
				described.print(p, args[0])
			}
		})
	}
	return cmd
}

// isRuleID tells a rule from a path whose map key holds a slash.
func isRuleID(topic string) bool {
	group, _, found := strings.Cut(topic, "/")
	return found && !strings.Contains(group, ".")
}

func listRules(cmd *cobra.Command, out *output) error {
	rules := machinespec.Rules()
	return out.print(cmd, rules, func(p *printer) {
		rows := make([][]string, len(rules))
		for i, rule := range rules {
			rows[i] = []string{rule.ID, string(rule.Severity), rule.Summary}
		}
		p.table([]string{"RULE", "SEVERITY", "SUMMARY"}, rows)
	})
}

func explainRule(cmd *cobra.Command, out *output, id string) error {
	rules := machinespec.Rules()
	i := slices.IndexFunc(rules, func(r finding.Rule) bool { return r.ID == id })
	if i < 0 {
		return noSuchRule(id)
	}
	rule := rules[i]
	return out.print(cmd, rule, func(p *printer) {
		p.linef("%s (%s)", rule.ID, rule.Severity)
		p.blank()
		p.paragraph("", rule.Summary)
		p.paragraph("", rule.Explanation)
		if flags := map[finding.Fixes]string{finding.SafeFixes: "--fix", finding.UnsafeFixes: "--fix --unsafe"}[rule.Fixes]; flags != "" {
			p.linef("check %s can mend it, where the hint names the change.", flags)
		}
	})
}

func completeTopic(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	dot := strings.LastIndexByte(typed, '.')
	if dot < 0 {
		return append(kindNames(), ruleIDs()...), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	var topics []string
	if parent, err := findField(typed[:dot]); err == nil {
		for _, name := range parent.element().fieldNames() {
			topics = append(topics, typed[:dot+1]+name)
		}
	}
	return topics, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func completeKind(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return kindNames(), cobra.ShellCompDirectiveNoFileComp
}

func kindNames() []string {
	var names []string
	for _, kind := range machinespec.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "schema [KIND]",
		Short:             "Print the JSON Schema of a kind, or the one for files of mixed kinds",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeKind,
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := machinespec.Schema(strings.Join(args, ""))
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s", schema)
			}
			return err
		},
	}
}

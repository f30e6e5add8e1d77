package machinespec

import (
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/internal/schema"
)

func installerKinds() []Kind {
	anyHost := installer.ForAnyHost()
	parseDraft := func(text []byte) (*installer.Draft, finding.List) { return anyHost.Parse(text, nil) }
	parseNode := func(text []byte) (*installer.NodeConfig, finding.List) {
		_, findings := anyHost.ParseNodeYAML(text, nil)
		return nil, findings
	}
	node := parsedKind("installer-node", nil, parseNode, nodeSchema)
	node.row.keepsNoValue = true
	return []Kind{
		NewKind(Definition[installer.Options]{Name: "installer-options"}),
		parsedKind("installer-draft", installer.Rules(), parseDraft, draftSchema),
		node,
		parsedKind("installer-facts", nil, installer.ParseFacts,
			describedAs("Facts about the machine that is being installed. Checks that need a missing fact are skipped.")),
		parsedKind("installer-catalog", nil, installer.ParseCatalog,
			describedAs("The installer's defaults, floors and candidate lists. A key that is left out keeps its default, and a list replaces the whole list.")),
		parsedKind("installer-site", nil, installer.ParseSite,
			describedAs("The machines that are installed together, each with its facts and its draft. All founders and joiners are one cluster.")),
	}
}

// parsedKind declares a document that has no kind, and that its package reads by rules of its own.
func parsedKind[T any](name string, rules []finding.Rule, parse func([]byte) (*T, finding.List), schemaRules func(*schema.Schema, schema.Builder)) Kind {
	return NewKind(Definition[T]{Name: name, Rules: rules, extras: extras{
		schemaRules: schemaRules,
		parse: func(text []byte) (any, finding.List) {
			value, findings := parse(text)
			if value == nil {
				return nil, findings
			}
			return value, findings
		},
	}})
}

package installer

import (
	"slices"
	"strings"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/tree"
)

// Parse reads a draft from JSON or YAML, and returns it as written with the findings
// of reading it and of [Installer.Validate]. The draft is nil if nothing could be
// read, and is whole only if no finding is an error.
func (in *Installer) Parse(data []byte, probes Probes) (*Draft, finding.List) {
	draft, result := decodeAnswers[Draft](data)
	if draft == nil {
		return nil, result.Findings
	}
	c := in.orDefault().newChecker(draft, probes)
	c.decoded = result
	return draft, result.With(c.run())
}

// ParseNodeYAML is like [Installer.Parse] for the text of node.yaml. It applies the
// same rules, and reports them at node.yaml's keys.
func (in *Installer) ParseNodeYAML(data []byte, probes Probes) (*Draft, finding.List) {
	in = in.orDefault()
	node, result := decodeAnswers[NodeConfig](data)
	if node == nil {
		return nil, result.Findings
	}
	draft := in.draftOf(node)
	c := in.newChecker(draft, probes)
	c.decoded, c.node = result, node
	findings := c.run()
	for i, f := range findings {
		findings[i] = inNodeYAML(f)
	}
	return draft, result.With(findings)
}

// inNodeYAML respells a finding's paths, and the key that starts its message.
func inNodeYAML(f finding.Finding) finding.Finding {
	key := f.Path[strings.LastIndex(f.Path, ".")+1:]
	if rest, ok := strings.CutPrefix(f.Message, key+" "); ok && !strings.HasPrefix(f.Path, "services") {
		f.Message = nodePath(key) + " " + rest
	}
	f.Path = nodePath(f.Path)
	for i, related := range f.Related {
		f.Related[i] = nodePath(related)
	}
	return f
}

// decodeAnswers returns nil unless data is one mapping that gives each key once.
func decodeAnswers[T Draft | NodeConfig](data []byte) (*T, decode.Result) {
	answers := new(T)
	doc := decode.Single(data)
	if doc.Root == nil {
		return nil, decode.Bytes(data, answers, decode.Options{}) // This adds the line to the message.
	}
	if slices.ContainsFunc(doc.Findings, func(f finding.Finding) bool { return f.Rule == rules.DuplicateKey.ID }) {
		return nil, decode.Result{Findings: doc.Findings}
	}
	leaveOutEmpty(doc.Root)
	result := decode.Node(doc.Root, answers, decode.Options{})
	result.Findings = slices.Concat(doc.Findings, result.Findings)
	if result.Unreadable {
		return nil, result
	}
	return answers, result
}

// leaveOutEmpty makes "", [] and {} mean what null does, as a form sends them for
// fields of any type that nobody filled in. The key stays, to be checked.
func leaveOutEmpty(n *tree.Node) {
	for i := range n.Items {
		item := &n.Items[i]
		leaveOutEmpty(item)
		empty := item.Kind == tree.String && item.Text == "" || (item.Kind == tree.List || item.Kind == tree.Map) && len(item.Items) == 0
		if empty && n.Kind == tree.Map {
			item.Kind, item.Text = tree.Null, ""
		}
	}
}

// ParseFacts reads host facts from JSON or YAML, with the findings of reading them
// and of [ValidateFacts]. The facts are nil if nothing could be read.
func ParseFacts(data []byte) (*Facts, finding.List) {
	return decode.Parse(data, decode.Options{}, ValidateFacts)
}

// ParseCatalog reads JSON or YAML over [DefaultCatalog]: a key that is left out keeps
// its default, and a list replaces the whole list. It returns the findings of reading
// and of [ValidateCatalog]. The catalog is nil if nothing could be read.
func ParseCatalog(data []byte) (*Catalog, finding.List) {
	catalog := DefaultCatalog()
	result := decode.Bytes(data, &catalog, decode.Options{})
	if result.Unreadable {
		return nil, result.Findings
	}
	return &catalog, result.With(ValidateCatalog(&catalog))
}

package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

// YAML encodes a value by its JSON names, with keys sorted, so that kubectl reads
// back the same value.
func YAML(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	doc := tree.Parse(stream.Chunk{Text: string(encoded), JSON: true}, tree.Limits{Depth: math.MaxInt})
	if doc.Root == nil {
		return nil, doc.Findings.Err()
	}
	text, err := yaml.Dump(yamlNode(doc.Root), yaml.WithLineWidth(-1))
	return EscapeYAML(text), err
}

// EscapeYAML writes out the hidden characters that the emitter leaves raw. They must
// be inside double quotes, where an escape may stand.
func EscapeYAML(text []byte) []byte {
	var out []byte
	for _, r := range string(text) {
		if needsYAMLEscape(r) {
			out = fmt.Appendf(out, `\U%08X`, r)
		} else {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

func needsYAMLEscape(r rune) bool { return r != '\n' && invisible(r) }

func yamlNode(n *tree.Node) *yaml.Node {
	switch n.Kind {
	case tree.String:
		return yamlString(n.Text)
	case tree.List:
		out := &yaml.Node{Kind: yaml.SequenceNode}
		for i := range n.Items {
			out.Content = append(out.Content, yamlNode(&n.Items[i]))
		}
		return out
	case tree.Map:
		out := &yaml.Node{Kind: yaml.MappingNode}
		slices.SortFunc(n.Items, func(a, b tree.Node) int { return strings.Compare(a.Key, b.Key) })
		for i := range n.Items {
			out.Content = append(out.Content, yamlString(n.Items[i].Key), yamlNode(&n.Items[i]))
		}
		return out
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	}
}

func yamlString(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if tree.NeedsQuotes(text) || strings.ContainsFunc(text, needsYAMLEscape) || strings.TrimLeft(text, " \n") != text {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

type yamlFormat struct {
	out     io.Writer
	started bool
}

func (y *yamlFormat) add(r machinespec.Report) {
	if len(r.Findings) == 0 {
		return
	}
	if !y.started {
		fmt.Fprintln(y.out, "findings:")
	}
	y.started = true
	y.write(r.Findings)
}

func (y *yamlFormat) end(s machinespec.Summary) {
	if !y.started {
		fmt.Fprintln(y.out, "findings: []")
	}
	y.write(map[string]machinespec.Summary{"summary": s})
}

func (y *yamlFormat) write(value any) {
	encoded, _ := YAML(value) // Strings and numbers always encode.
	fmt.Fprintf(y.out, "%s", encoded)
}

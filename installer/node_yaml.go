package installer

import (
	"encoding/json"
	"fmt"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/tree"
)

// YAML returns the text of node.yaml, join token included. Reading a plan's text
// with [Installer.ParseNodeYAML] and planning it again gives the same bytes.
func (n NodeConfig) YAML() ([]byte, error) { return marshalYAML(n) }

// YAML returns the draft as text for a person to edit, join token included.
func (d Draft) YAML() ([]byte, error) { return marshalYAML(d) }

// marshalYAML goes by way of JSON, so that one set of tags names and orders the keys.
func marshalYAML[T Draft | NodeConfig](value T) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("writing YAML: %w", err)
	}
	doc := decode.Single(data)
	if doc.Root == nil {
		return nil, fmt.Errorf("writing YAML: %w", doc.Findings.Err())
	}
	return yaml.Dump(yamlNode(doc.Root), yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

func yamlNode(n *tree.Node) *yaml.Node {
	switch n.Kind {
	case tree.String:
		return yamlString(n.Text)
	case tree.List:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: mapped(n.Items, func(item tree.Node) *yaml.Node { return yamlNode(&item) })}
	case tree.Map:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for i := range n.Items {
			node.Content = append(node.Content, yamlString(n.Items[i].Key), yamlNode(&n.Items[i]))
		}
		return node
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Literal()}
	}
}

var (
	// plainText matches a word or a path, and what has too many dots to be a number.
	plainText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([A-Za-z/]([-\w./:]*[\w/])?|[0-9]+(\.[0-9a-z]+){2,}(/[0-9]+)?)$`)
	})
	keyword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`) })
)

// yamlString quotes whatever any reader, of YAML 1.1 or 1.2, might take for more than text.
func yamlString(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !plainText().MatchString(text) || keyword().MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

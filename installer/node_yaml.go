package installer

import (
	"github.com/machinespec/machinespec/internal/source"
)

// YAML returns the text of node.yaml, join token included. Reading a plan's text
// with [Installer.ParseNodeYAML] and planning it again gives the same bytes.
func (n NodeConfig) YAML() ([]byte, error) {
	return source.MarshalYAML(n, source.Layout{ForPeople: true})
}

// YAML returns the draft as text for a person to edit, join token included.
func (d Draft) YAML() ([]byte, error) { return source.MarshalYAML(d, source.Layout{ForPeople: true}) }

// Command generate writes schemas/ and docs/rules.md. It runs in the module's root.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/machinespec/machinespec"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	g, err := newGenerator(machinespec.Kinds())
	if err != nil {
		return err
	}
	for _, kind := range machinespec.Kinds() {
		if err := writeSchema(kind.Name, g.document(kind)); err != nil {
			return err
		}
	}
	if err := writeSchema("machinespec", g.combined(machinespec.Kinds())); err != nil {
		return err
	}
	return write(filepath.Join("docs", "rules.md"), rulesPage(machinespec.Rules()))
}

func writeSchema(name string, schema *jsonschema.Schema) error {
	schema.Version = "http://json-schema.org/draft-07/schema#"
	data, err := json.Marshal(schema)
	if err != nil {
		return err
	}
	text, err := layOut(data, "\n")
	if err != nil {
		return err
	}
	return write(filepath.Join("schemas", strings.ToLower(name)+".json"), text+"\n")
}

// layOut indents JSON, but leaves a short object or list on one line. That keeps the
// files small and their diffs readable.
func layOut(value json.RawMessage, lineStart string) (string, error) {
	const short = 240
	if len(value) <= short || value[0] != '{' && value[0] != '[' {
		return string(value), nil
	}
	in := json.NewDecoder(bytes.NewReader(value))
	if _, err := in.Token(); err != nil {
		return "", err
	}
	var lines []string
	for in.More() {
		line := lineStart + "\t"
		if value[0] == '{' {
			key, err := in.Token()
			if err != nil {
				return "", err
			}
			line += fmt.Sprintf("%q: ", key)
		}
		var member json.RawMessage
		if err := in.Decode(&member); err != nil {
			return "", err
		}
		text, err := layOut(member, lineStart+"\t")
		if err != nil {
			return "", err
		}
		lines = append(lines, line+text)
	}
	return string(value[:1]) + strings.Join(lines, ",") + lineStart + string(value[len(value)-1:]), nil
}

func write(path, content string) error {
	return os.WriteFile(path, []byte(content), 0o644) //nolint:gosec // Source files are for everyone to read.
}

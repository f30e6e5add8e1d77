// Command generate writes schemas/ and docs/rules.md. It runs in the module's root.
package main

import (
	"encoding/json"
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
	return write(filepath.Join("docs", "rules.md"), rulesPage(machinespec.Rules()))
}

func writeSchema(name string, schema *jsonschema.Schema) error {
	schema.Version = "http://json-schema.org/draft-07/schema#"
	data, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		return err
	}
	return write(filepath.Join("schemas", strings.ToLower(name)+".json"), string(data)+"\n")
}

func write(path, content string) error {
	return os.WriteFile(path, []byte(content), 0o644) //nolint:gosec // Source files are for everyone to read.
}

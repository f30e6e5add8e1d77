// Package generate holds what writes schemas/ and docs/rules.md. The root package's
// TestGeneratedFilesAreCurrent runs it.
package generate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/machinespec/machinespec/internal/schema"
)

// SchemaFile returns the text of a schema's file.
func SchemaFile(s *schema.Schema) (string, error) {
	data, err := json.Marshal(s)
	if err != nil {
		return "", err
	}
	text, err := layOut(data, "\n")
	return text + "\n", err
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

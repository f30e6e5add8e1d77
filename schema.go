package machinespec

import (
	"embed"
	"fmt"
	"strings"

	"github.com/machinespec/machinespec/internal/spelling"
)

//go:embed schemas/*.json
var schemas embed.FS

// Schema returns the JSON Schema (draft 7) of one of the [Kinds], named in any letter
// case. For "" it returns the one that picks among them by apiVersion and kind.
func Schema(kind string) ([]byte, error) {
	if kind == "" {
		return schemas.ReadFile("schemas/machinespec.json")
	}
	var names []string
	for _, k := range Kinds() {
		if names = append(names, k.Name); strings.EqualFold(k.Name, kind) {
			return schemas.ReadFile("schemas/" + strings.ToLower(k.Name) + ".json")
		}
	}
	return nil, fmt.Errorf("there is no schema for %q; use %s", kind, spelling.Or(names))
}

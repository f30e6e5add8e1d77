package machinespec

import (
	"embed"
	"strings"
)

//go:embed schemas/*.json
var schemas embed.FS

// Schema returns the JSON Schema (draft 7) of one of the [Kinds], named as for
// [LookupKind]. For "" it returns the one that picks among them by apiVersion and kind.
func Schema(kind string) ([]byte, error) {
	if kind == "" {
		return schemas.ReadFile("schemas/machinespec.json")
	}
	k, err := LookupKind(kind)
	if err != nil {
		return nil, err
	}
	return schemas.ReadFile("schemas/" + strings.ToLower(k.Name) + ".json")
}

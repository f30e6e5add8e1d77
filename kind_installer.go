package machinespec

import (
	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/internal/decode"
)

// The installer's documents have schemas only: a draft means nothing without a
// machine, so package installer checks them.
func installerRow() row {
	return row{
		rules: installer.Rules(),
		kinds: []kind{
			kindless("installer-options", decode.Options{}, hooks[installer.Options]{}),
			kindless("installer-draft", decode.Options{}, hooks[installer.Draft]{}),
			kindless("installer-node", decode.Options{}, hooks[installer.NodeConfig]{}),
			kindless("installer-facts", decode.Options{}, hooks[installer.Facts]{}),
			kindless("installer-catalog", decode.Options{}, hooks[installer.Catalog]{}),
		},
	}
}

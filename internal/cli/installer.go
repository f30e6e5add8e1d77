package cli

import "github.com/spf13/cobra"

func newInstallerCommand() *cobra.Command {
	return group("installer", "Work out a bare-metal installer's options and drafts")
}

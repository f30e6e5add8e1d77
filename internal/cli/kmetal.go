package cli

import "github.com/spf13/cobra"

func newKMetalCommand() *cobra.Command {
	return group("kmetal", "Preview what a KMetal spec implies")
}

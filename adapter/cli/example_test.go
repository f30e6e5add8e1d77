package cli_test

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec/adapter/cli"
)

func ExampleNewCommand() {
	root := &cobra.Command{Use: "acme"}
	root.AddCommand(cli.NewCommand(cli.Config{Name: "specs"}))
	root.SetArgs([]string{"specs", "check", "../../examples/manifests/machineclass.yaml"})
	fmt.Println(cli.ExitStatus(root.Execute()))
	// Output:
	// 2 documents in 1 file: 0 errors, 0 warnings
	// 0
}

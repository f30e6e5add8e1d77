// Command machinespec checks machine and cluster documents, and shows what applying
// them will do.
package main

import (
	"os"

	"github.com/machinespec/machinespec/adapter/cli"
)

func main() { os.Exit(cli.Run(cli.Config{})) }

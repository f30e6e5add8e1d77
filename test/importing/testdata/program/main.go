// Command program uses the library as another module would.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/machineclass"
)

func main() {
	set, err := machinespec.Load(context.Background(), os.Args[1:], machinespec.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, class := range machinespec.Objects[machineclass.MachineClass](set) {
		fmt.Println("class", class.Name)
	}
	for _, f := range set.Check(machinespec.CheckOptions{}).Findings {
		fmt.Println(f.Line, f.Rule, f.Path)
	}
}

package gitops_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops"
)

func ExampleLoad() {
	ctx := context.Background()
	repository, err := gitops.Load(ctx, os.DirFS("../../examples/repository"), []string{"."}, gitops.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range repository.Check(machinespec.CheckOptions{}).Findings {
		fmt.Println(f.File, f.Line, f.Rule, f.Clusters)
	}
	// Output:
	// base/workers.yaml 11 machineclass/uuid-case [clusters/oslo clusters/turku]
	// clusters/turku/kustomization.yaml 12 field/type [clusters/turku]
}

package gitops_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops"
	"github.com/machinespec/machinespec/machineclass"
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

func ExampleRepository_Set() {
	repository, err := gitops.Open(context.Background(), []string{"../../examples/repository"}, gitops.Options{Cluster: "oslo"})
	if err != nil {
		log.Fatal(err)
	}
	set, err := repository.Set()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(machinespec.Objects[machineclass.MachineClass](set)[0].ProviderSpec.MachineType)
	// Output: c2i.16
}

func ExampleRepository_Plan() {
	opts := gitops.Options{Previous: []string{"manifests/cpms.yaml"}} // Or From: "origin/main".
	repository, err := gitops.Load(context.Background(), os.DirFS("../../examples"), []string{"cpms/bigger-flavor.yaml"}, opts)
	if err != nil {
		log.Fatal(err)
	}
	summary := repository.Plan(machinespec.CheckOptions{}).Summary
	fmt.Println(summary.Risk, summary.MachinesReplaced)
	// Output: disruptive 3
}

func ExampleRepository_Fix() {
	ctx := context.Background()
	repository, err := gitops.Load(ctx, os.DirFS("../../examples/repository"), []string{"."}, gitops.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fixes, err := repository.Fix(ctx, gitops.FixOptions{})
	if err != nil {
		log.Fatal(err)
	}
	// For a repository from Open, fixes.Write saves them.
	for _, file := range fixes.Files {
		for line := range strings.Lines(file.Diff(false)) {
			if added, ok := strings.CutPrefix(line, "+ "); ok {
				fmt.Println(file.Path, strings.TrimSpace(added))
			}
		}
	}
	// Output:
	// base/workers.yaml imageId: 5b8e1f6a-27c4-4d90-a3e1-9f0c6d72b845
	// clusters/turku/kustomization.yaml value: 1 # The mistake in this example.
}

func ExampleRepository_Baseline() {
	ctx := context.Background()
	repository, err := gitops.Load(ctx, os.DirFS("../../examples/repository"), []string{"."}, gitops.Options{})
	if err != nil {
		log.Fatal(err)
	}
	baseline, err := repository.Baseline(ctx, machinespec.CheckOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(baseline.Path, baseline.Findings)
	// Output: .machinespec-baseline.json 2
}

func ExampleCheckEach() {
	paths := []string{"../../examples/mistakes/machineclass.yaml"}
	for report, err := range gitops.CheckEach(context.Background(), paths, gitops.Options{}, machinespec.CheckOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(report.Summary.Errors)
	}
	// Output: 3
}

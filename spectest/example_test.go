package spectest_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/installer"
	"github.com/machinespec/machinespec/kmetal"
	"github.com/machinespec/machinespec/spectest"
)

func ExampleGenerator_Valid() {
	sets, random := spectest.ControlPlaneMachineSet(), rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded on purpose.
	planned := 0
	for range 20 {
		sample := sets.Valid(spectest.Bytes(random))
		if _, err := cpms.PlanRollout(sample.Value, sample.Related, cpms.Options{}); err == nil {
			planned++
		}
	}
	fmt.Println(planned, "of 20 can be planned")
	// Output: 20 of 20 can be planned
}

func ExampleGenerator_WithMistake() {
	sample := spectest.KMetal().WithMistake(nil)
	fmt.Println(sample.Mistake.Rule, "at", sample.Mistake.Path)
	for _, f := range kmetal.Validate(sample.Value, sample.Related) {
		fmt.Println(f.Rule, "at", f.Path)
	}
	// Output:
	// field/enum at spec.networking.kubeOVN.tunnelType
	// field/enum at spec.networking.kubeOVN.tunnelType
}

func ExampleDraft() {
	sample := spectest.Draft().Valid(nil)
	host, err := installer.New(sample.Related.Catalog, sample.Related.Facts)
	if err != nil {
		panic(err)
	}
	plan, err := host.Plan(sample.Value, sample.Related.Probes)
	if err != nil {
		panic(err)
	}
	fmt.Println(plan.Config.Mode, plan.Config.Network.FloatingIPCIDRs)
	// Output: single-node [10.200.0.0/16]
}

// A sample reaches an analyzer as a file, with the related objects that it needs.
func ExampleSample() {
	sample := spectest.MachineClass().Valid(nil)
	objects := []any{sample.Value}
	for _, secret := range sample.Related.Secrets {
		objects = append(objects, secret)
	}
	text, err := machinespec.MarshalYAML(objects...)
	if err != nil {
		panic(err)
	}
	set, err := machinespec.Parse("sample.yaml", text, machinespec.LoadOptions{}) // Set Suite to add your analyzers.
	if err != nil {
		panic(err)
	}
	summary := set.Check(machinespec.CheckOptions{}).Summary
	fmt.Println(summary.Documents, "documents,", summary.Errors, "errors")
	// Output: 2 documents, 0 errors
}

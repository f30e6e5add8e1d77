package machinespec_test

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/machineclass"
)

func Example() {
	set, err := machinespec.Load(context.Background(), []string{"examples/mistakes/machineclass.yaml"}, machinespec.LoadOptions{})
	if err != nil {
		log.Fatal(err) // A path could not be read. Bad content is a finding.
	}
	for _, f := range set.Check(machinespec.CheckOptions{}).Findings {
		fmt.Println(f.Line, f.Severity, f.Path)
	}
	for _, class := range machinespec.Objects[machineclass.MachineClass](set) {
		fmt.Println(class.Name, class.ProviderSpec.MachineType)
	}
	// Output:
	// 9 error providerSpec.region
	// 10 warning providerSpec.availabiltyZone
	// 16 error providerSpec.labels[release]
	// 28 error data[project-id]
	// batch-workers c2i.8
}

func ExampleCheckEach() {
	paths := []string{"examples/manifests/machineclass.yaml", "examples/mistakes/machineclass.yaml"}
	for report, err := range machinespec.CheckEach(context.Background(), paths, machinespec.LoadOptions{}, machinespec.CheckOptions{}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(report.Files, report.Summary.Errors)
	}
	// Output:
	// [examples/manifests/machineclass.yaml] 0
	// [examples/mistakes/machineclass.yaml] 3
}

func ExampleParse() {
	set, err := machinespec.Parse("secret.yaml", []byte("apiVersion: v1\nkind: Secret\nstringData: {port: 5432}"), machinespec.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Check(machinespec.CheckOptions{}).Findings[0])
	// Output: secret.yaml:3:20: error: stringData[port] is a number, but must be a string [field/type]
}

func ExampleLocate() {
	data := []byte("region: eu01\nmachineType: m5.large")
	_, findings := machineclass.ParseProviderSpec(data)
	fmt.Println(machinespec.Locate("spec.yaml", data, findings).Findings[0])
	// Output: spec.yaml:2:14: error: machineType "m5.large" is not a STACKIT machine type [field/format]
}

func ExamplePlanChange() {
	ctx := context.Background()
	old, err := machinespec.Load(ctx, []string{"examples/manifests/cpms.yaml"}, machinespec.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	next, err := machinespec.Load(ctx, []string{"examples/cpms/bigger-flavor.yaml"}, machinespec.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	plan := machinespec.PlanChange(old, next)
	for _, change := range plan.Changes {
		fmt.Println(change.Action, change.Kind, change.Risk, change.MachinesReplaced)
	}
	// Output: update ControlPlaneMachineSet disruptive 3
}

func ExampleEditFile() {
	text := []byte("metadata: {name: default}\nspec:\n  maxUnavailable: 1 # Agreed with the storage team.\n")
	edited, err := machinespec.EditFile(text, finding.Object{Name: "default"},
		finding.Set(3).At(field.NewPath("spec", "maxUnavailable")))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", edited)
	// Output:
	// metadata: {name: default}
	// spec:
	//   maxUnavailable: 3 # Agreed with the storage team.
}

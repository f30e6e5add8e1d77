// Package machinespec loads files of mixed kinds, checks them together as one
// cluster, and gives every finding its file and line.
//
//	set, err := machinespec.Load(ctx, []string{"manifests"}, machinespec.LoadOptions{})
//	if err != nil {
//		return err // A path could not be read. Bad content is a finding.
//	}
//	for _, f := range set.Check(machinespec.CheckOptions{}).Findings {
//		fmt.Println(f)
//	}
//	classes := machinespec.Objects[machineclass.MachineClass](set)
//
// [PlanChange] says what a change does, and [ApplyEdits] makes the fixes that findings carry.
// Package gitops reads a repository of overlays, and [NewSuite] adds rules and kinds.
//
// A program that already holds its objects needs only the package of their kind:
// machineclass, cpms, disruption, installer or kmetal.
package machinespec

//go:generate go test -run TestGeneratedFilesAreCurrent . -update

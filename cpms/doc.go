// Package cpms validates OpenShift's ControlPlaneMachineSet, and shows which
// control-plane Machines its operator would replace, why and in what order.
//
//	set, findings := cpms.Parse(data)
//	if err := findings.Err(); err != nil {
//		return err
//	}
//	plan, err := cpms.PlanRollout(set, cpms.Related{Machines: machines}, cpms.Options{})
//	if err != nil {
//		return err
//	}
//	fmt.Println(plan.NeedsUpdate, plan.Steps)
//
// [NextStep] gives a controller one step at a time, [Machines] returns the Machines
// that a set yields, and [Generate] derives a set from existing ones. [Domain] moves
// failure domains into and out of provider specs.
//
// +kubebuilder:object:generate=true
package cpms

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object paths=.

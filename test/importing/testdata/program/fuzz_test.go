package main

import (
	"testing"

	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/spectest"
)

func FuzzRollout(f *testing.F) {
	sets := spectest.ControlPlaneMachineSet()
	sets.Seed(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		sample := sets.Valid(data)
		if _, err := cpms.PlanRollout(sample.Value, sample.Related, cpms.Options{}); err != nil {
			t.Fatal(err)
		}
	})
}

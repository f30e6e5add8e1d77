package netplan_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/internal/testkit"
)

// FuzzSet compares a set's answers and suggestions with the model.
func FuzzSet(f *testing.F) {
	properties := []func(*rapid.T){
		firstFreeMatchesTheModel,
		nextPrefixMatchesTheModel,
		nextPrefixesFailsOnlyWhenNoArrangementExists,
		blocksMatchTheModel,
		freeVLANMatchesTheModel,
		overlapsMatchTheModel,
		pairsMatchTheModel,
		freeMatchesTheModel,
	}
	testkit.Fuzz(f, func(t *rapid.T) { rapid.SampledFrom(properties).Draw(t, "property")(t) })
}

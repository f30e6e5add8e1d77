package disruption_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/disruption"
)

const racks = 1000

// rackedFleet has a budget of 1 for each rack, five leaders, and a request from
// every machine. Neither names nor requests come in order.
func rackedFleet(machines int, defaultLimit int64) disruption.Fleet {
	fleet := disruption.Fleet{Budgets: budgets(budget("default", defaultLimit))}
	for rack := range racks {
		fleet.Budgets = append(fleet.Budgets, budget(fmt.Sprint("rack-", rack), 1, fmt.Sprint("rack=r", rack)))
	}
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same fleet on every run.
	for _, i := range random.Perm(machines) {
		fleet.Members = append(fleet.Members, disruption.Member{
			Name:   fmt.Sprintf("node-%06d", i),
			Labels: labels(fmt.Sprint("rack=r", i%racks), fmt.Sprint("zone=z", i%3), "arch=amd64"),
			Leader: i < 5, Available: true,
			Requested: true, RequestedSince: noon.Add(-time.Duration(random.IntN(3600)) * time.Second),
		})
	}
	return fleet
}

func bySize(b *testing.B, run func(b *testing.B, machines int)) {
	b.Helper()
	for _, machines := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("machines=", machines), func(b *testing.B) {
			b.ReportAllocs()
			run(b, machines)
		})
	}
}

func BenchmarkSweep(b *testing.B) {
	bySize(b, func(b *testing.B, machines int) {
		b.Helper()
		fleet := rackedFleet(machines, racks)
		for b.Loop() {
			result, err := disruption.Sweep(fleet, noon)
			require.NoError(b, err)
			require.Len(b, result.Granted, racks)
		}
	})
}

// BenchmarkForecast has a default of 1, and so one wave for each machine.
func BenchmarkForecast(b *testing.B) {
	bySize(b, func(b *testing.B, machines int) {
		b.Helper()
		fleet := rackedFleet(machines, 1)
		for b.Loop() {
			result, err := disruption.Forecast(fleet, disruption.ForecastOptions{})
			require.NoError(b, err)
			require.Equal(b, machines, len(result.Waves)) //nolint:testifylint // Len would print every wave.
		}
	})
}

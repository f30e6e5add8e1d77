package installer

import (
	"fmt"

	"github.com/machinespec/machinespec/internal/spelling"
)

// reservation returns nil for a preview, and for a machine of unknown size.
func (in *Installer) reservation(m modeSpec, cephOSDs int) *ReservationOptions {
	size, terms := in.host.size, in.catalog.Reservation
	if m.preview() || size == (Resources{}) {
		return nil
	}
	base, perOSD := terms.SingleNode, Resources{}
	if m.offersCeph() {
		base, perOSD = terms.Hyperconverged, terms.PerCephOSD
	}
	minimum := Resources{
		CPUThreads: min(terms.Minimum.CPUThreads, size.CPUThreads),
		MemoryMiB:  min(terms.Minimum.MemoryMiB, size.MemoryMiB),
	}
	amount := func(total, base, step, least, perOSD int) int {
		share := total / terms.GrowthDivisor / step * step
		own := max(least, min(base+share, total/terms.CapDivisor))
		return int(min(int64(total), int64(own)+int64(cephOSDs)*int64(perOSD)))
	}
	formula := fmt.Sprintf("%s, plus 1/%d of the machine, capped at 1/%d of it", base.describe(), terms.GrowthDivisor, terms.CapDivisor)
	if m.offersCeph() {
		formula += fmt.Sprintf("; then %s for each Ceph disk", perOSD.describe())
	}
	return &ReservationOptions{
		Settable: true,
		Default: Resources{
			CPUThreads: amount(size.CPUThreads, base.CPUThreads, 1, minimum.CPUThreads, perOSD.CPUThreads),
			MemoryMiB:  amount(size.MemoryMiB, base.MemoryMiB, terms.MemoryStepMiB, minimum.MemoryMiB, perOSD.MemoryMiB),
		},
		Minimum: minimum, Maximum: size, PerCephOSD: perOSD, CephOSDs: cephOSDs,
		Formula: formula + ".",
	}
}

func (r Resources) describe() string {
	return fmt.Sprintf("%s and %d MiB", spelling.Count(r.CPUThreads, "thread"), r.MemoryMiB)
}

package kmetal

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// mdevType is a selector as virt-handler compares it.
func (d MediatedDevice) mdevType() string { return strings.ReplaceAll(d.MDEVNameSelector, " ", "_") }

func (c *checker) devices(devices KubeVirt, path *field.Path) {
	once := func(seen firstUse, selector string, at *field.Path) {
		if earlier := seen.repeats(selector, at); earlier != nil {
			c.report(ruleDeviceRepeated.At(at, "device %q is listed twice, and KubeVirt offers it only under the last resourceName", selector).
				WithHint("keep one entry").WithRelated(earlier))
		}
	}
	pci, mediated := firstUse{}, firstUse{}
	for i, device := range devices.PermittedHostDevices {
		once(pci, strings.ToLower(device.PCIVendorSelector), path.Child("permittedHostDevices").Index(i).Child("pciVendorSelector"))
	}
	for i, device := range devices.MediatedDevices {
		once(mediated, device.mdevType(), path.Child("mediatedDevices").Index(i).Child("mdevNameSelector"))
	}
}

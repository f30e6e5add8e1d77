package cpms_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/cpms"
)

// cloud holds pieces that make a valid set in any combination.
type cloud struct {
	name, value string
	// extras go into the provider spec.
	extras, domains []string
}

var byName = []string{"{name: a}", "{name: b}", "{name: c}", "{name: d}"}

var clouds = []cloud{
	{
		"OpenStack", with(openStackValue, "rootVolume: {diskSize: 50}"),
		[]string{"image: a", "image: b, tags: []", "availabilityZone: az1, odd: {a: [1.5]}", "configDrive: false, ports: [{networkID: a, securityGroups: []}]"},
		[]string{
			"{availabilityZone: az1}", "{availabilityZone: az10}", "{availabilityZone: AZ2}", "{availabilityZone: az3, rootVolume: {volumeType: t}}",
			"{rootVolume: {availabilityZone: v1, volumeType: t}}", "{availabilityZone: az1, rootVolume: {availabilityZone: v1, volumeType: t}}",
			"{rootVolume: {availabilityZone: v2}}",
		},
	},
	{
		"AWS", awsValue,
		[]string{"keyName: a, tags: []", "publicIp: false, ami: {id: x}", "subnet: {id: s1}, instanceType: null", "placement: {availabilityZone: a}"},
		[]string{
			"{placement: {availabilityZone: a}}", "{placement: {availabilityZone: b}}", "{subnet: {type: ID, id: s1}}",
			"{placement: {availabilityZone: c}, subnet: {type: ARN, arn: x}}",
			"{subnet: {type: Filters, filters: [{name: tag, values: [a, b]}, {name: vpc}]}}",
		},
	},
	{
		"Azure", azureValue,
		[]string{"vmSize: a, spotVMOptions: {maxPrice: 0.5}", "vmSize: b, credentialsSecret: null", "subnet: s1, tags: {}", "zone: 1"},
		[]string{`{zone: "1"}`, `{zone: "2"}`, `{zone: "3", subnet: s3}`, `{zone: "", subnet: s1}`, `{zone: ""}`},
	},
	{
		"GCP", gcpValue,
		[]string{"machineType: a, disks: []", "machineType: b, tags: null", "zone: ra, disks: [{labels: {}}]"},
		[]string{"{zone: ra}", "{zone: rb}", "{zone: rc}", "{zone: rd}", `{zone: ""}`},
	},
	{"VSphere", vSphereValue, []string{"numCPUs: 4", "tagIDs: []", "network: {devices: [{gateway: g, addressesFromPools: [{name: p}]}]}"}, byName},
	{"Nutanix", nutanixValue, []string{"memorySize: 16384Mi", "memorySize: 16Gi", "categories: [], gpus: []"}, byName},
}

func drawCloud(t *rapid.T) cloud { return rapid.SampledFrom(clouds).Draw(t, "cloud") }

// draw returns the edits for a valid Active set.
func (c cloud) draw(t *rapid.T, replicas int) edits {
	domains, lists := "-", rapid.SliceOfN(rapid.SampledFrom(c.domains), 0, 6)
	if slices.Equal(c.domains, byName) {
		lists = rapid.SliceOfNDistinct(rapid.SampledFrom(byName), 1, len(byName), rapid.ID)
	}
	if list := lists.Draw(t, "domains"); len(list) > 0 {
		domains = fmt.Sprintf("{platform: %s, %s: [%s]}", c.name, strings.ToLower(c.name), strings.Join(list, ", "))
	}
	return edits{
		"V", with(c.value, rapid.SampledFrom(c.extras).Draw(t, "extras")), "D", domains, "spec.replicas", fmt.Sprint(replicas),
		"spec.strategy.type", rapid.SampledFrom([]string{"RollingUpdate", "OnDelete"}).Draw(t, "strategy"),
	}
}

// drawEdit returns a set, and the healthy Machines of an earlier version of it, at any
// indexes and in any arrangement.
func drawEdit(t *rapid.T) (*cpms.ControlPlaneMachineSet, []cpms.Machine) {
	c, replicas := drawCloud(t), rapid.SampledFrom([]int{3, 5}).Draw(t, "replicas")
	earlier, err := cpms.Machines(validSet(t, c.draw(t, replicas)...), inCluster(t, nil), cpms.Options{})
	require.NoError(t, err)
	var machines []cpms.Machine
	for i, index := range rapid.SliceOfNDistinct(rapid.IntRange(0, 11), replicas, replicas, rapid.ID).Draw(t, "indexes") {
		m := earlier[rapid.IntRange(0, replicas-1).Draw(t, "copy of")].DeepCopy()
		m.Name, m.CreationTimestamp = fmt.Sprintf("m%d-%d", i, index), metav1.NewTime(epoch)
		start(m)
		machines = append(machines, *m)
	}
	return validSet(t, c.draw(t, replicas)...), machines
}

// drawTrouble returns the Machines with some lost, doubled, renamed, booting, failed or deleted.
func drawTrouble(t *rapid.T, healthy []cpms.Machine) []cpms.Machine {
	var machines []cpms.Machine
	for i := range healthy {
		for copied := range rapid.SampledFrom([]int{1, 1, 1, 1, 0, 2}).Draw(t, "copies") {
			m := healthy[i].DeepCopy()
			m.Name = fmt.Sprintf("c%d%s", copied, m.Name)
			m.Spec = *healthy[(i+copied)%len(healthy)].Spec.DeepCopy()
			m.CreationTimestamp = metav1.NewTime(epoch.Add(time.Duration(rapid.IntRange(0, 2).Draw(t, "age")) * time.Minute))
			start(m)
			switch rapid.IntRange(0, 12).Draw(t, "trouble") {
			case 9:
				markDeleting(m)
			case 10:
				m.Status = cpms.MachineStatus{Phase: "Provisioned"}
			case 11:
				m.Status = cpms.MachineStatus{Phase: "Failed", ErrorMessage: "no valid host"}
			case 12:
				m.Name += "x"
			}
			machines = append(machines, *m)
		}
	}
	return machines
}

// strayValues are near enough to real ones to reach the rules that span fields.
var strayValues = []string{
	"null", `""`, "0", "5", "4.5", "true", "[]", "{}", "[{}]", `"a b"`, `"no"`, `"1e3"`, `"é\n"`, "master", "Inactive", "OpenStack", "AWS", "BareMetal", "Filters",
	"OpenstackProviderSpec", "VSphereMachineProviderSpec", "[{name: etcd, sizeGiB: 9}]", "[{key: a, operator: Exists}]", "{availabilityZone: z}", "[" + condition + "]",
}

var strayKeys = []string{
	"aws", "vsphere", "rootVolume", "RootVolume", "AvailabilityZone", "additionalBlockDevices", "matchExpressions", "machineNamePrefix", "id", "taints", "status", "conditions", "odd",
	"workspace", "failureDomain", "dataDisks", "gpus", "spotMarketOptions", "securityProfile", "memorySize",
}

// drawDamage returns a JSON document with a few values removed, replaced or added.
func drawDamage(t *rapid.T, data []byte) []byte {
	var root any
	require.NoError(t, json.Unmarshal(data, &root))
	for range rapid.IntRange(0, 3).Draw(t, "damages") {
		object := rapid.SampledFrom(objectsIn(root)).Draw(t, "object")
		keys := slices.Sorted(maps.Keys(object))
		if len(keys) == 0 || rapid.Bool().Draw(t, "add") {
			keys = strayKeys
		}
		key := rapid.SampledFrom(keys).Draw(t, "key")
		switch rapid.IntRange(0, 3).Draw(t, "damage") {
		case 0:
			delete(object, key)
		case 1:
			object[key] = rapid.StringMatching(`[ -~]{0,70}`).Draw(t, "text")
		default:
			object[key] = edit(t, nil, nil, rapid.SampledFrom(strayValues).Draw(t, "value"))
		}
	}
	return toJSON(t, root)
}

func objectsIn(value any) []map[string]any {
	var objects []map[string]any
	switch value := value.(type) {
	case map[string]any:
		objects = append(objects, value)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			objects = append(objects, objectsIn(value[key])...)
		}
	case []any:
		for _, item := range value {
			objects = append(objects, objectsIn(item)...)
		}
	}
	return objects
}

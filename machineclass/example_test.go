package machineclass_test

import (
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/machinespec/machinespec/machineclass"
)

const manifest = `
apiVersion: machine.sapcloud.io/v1alpha1
kind: MachineClass
metadata: {name: batch, namespace: lab}
provider: stackit
secretRef: {name: keys, namespace: lab}
providerSpec:
  region: eu01
  machineType: c2i.8
  imageId: 7d2c90b4-51ae-4f63-8b07-c3e94a1d6f28
  networking: {networkId: 19f4e7a2-c06b-4d38-a5e1-62b8d0937c4f}
`

var secret = machineclass.Secret{
	ObjectMeta: metav1.ObjectMeta{Name: "keys", Namespace: "lab"},
	StringData: map[string]string{"project-id": "5a8e3c71-94d0-4b2f-bc66-0f17e2d9a483", "serviceaccount.json": "{}", "userData": ""},
}

func ExampleValidate() {
	class, _ := machineclass.Parse([]byte(manifest))
	class.ProviderSpec.AvailabilityZone = "eu02-1"
	for _, f := range machineclass.Validate(class, machineclass.Related{}) {
		fmt.Println(f.Severity, f.Path, f.Rule)
	}
	// Output: warning providerSpec.availabilityZone machineclass/zone-outside-region
}

func ExampleParseProviderSpec() {
	spec, findings := machineclass.ParseProviderSpec([]byte(`{"region": "eu01", "machineType": "c2i.8", "imageId": "ubuntu"}`))
	fmt.Println(spec.MachineType)
	for _, f := range findings {
		fmt.Println(f.Message)
	}
	// Output:
	// c2i.8
	// imageId "ubuntu" is not a UUID
	// networking is required
	// with no availabilityZone, STACKIT puts the server in the region's metro zone
}

func ExampleNewRequest() {
	class, findings := machineclass.Parse([]byte(manifest))
	if err := findings.Err(); err != nil {
		log.Fatal(err)
	}
	related := machineclass.Related{Secrets: []machineclass.Secret{secret}}
	request, err := machineclass.NewRequest(class, related, machineclass.Machine{Name: "worker-0"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(request.Body.Labels)
	// Output: map[kubernetes.io/machine:worker-0 kubernetes.io/machineclass:batch]
}

func ExampleRequest_NICUpdates() {
	request := machineclass.Request{AllowedAddresses: []string{"10.1.0.0/16", "10.2.0.0/16"}}
	request.Body.Networking.NetworkID = "pods"
	fmt.Println(request.NICUpdates([]machineclass.NIC{
		{ID: "lacks-one", NetworkID: "pods", AllowedAddresses: []string{"10.9.0.0/16", "10.2.0.0/16"}},
		{ID: "has-both", NetworkID: "pods", AllowedAddresses: []string{"10.2.0.0/16", "10.1.0.0/16"}},
		{ID: "elsewhere", NetworkID: "storage"},
	}))
	// Output: [{lacks-one pods [10.9.0.0/16 10.2.0.0/16 10.1.0.0/16]}]
}

func ExamplePlanChange() {
	old := machineclass.New("lab", "batch", "keys", machineclass.ProviderSpec{Region: "eu01", MachineType: "c2i.8"})
	next := old.DeepCopy()
	next.ProviderSpec.Region = "eu02"
	fmt.Println(machineclass.PlanChange(old, next, machineclass.Related{}, machineclass.Related{}).Risk())
	// Output: dangerous
}

// Command policy is machinespec with one company's own rule and kind.
// "policy webhook ADDRESS CERT KEY" serves the same checks to an API server.
package main

import (
	"log"
	"net/http"
	"os"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/admission"
	"github.com/machinespec/machinespec/adapter/cli"
	"github.com/machinespec/machinespec/cpms"
	"github.com/machinespec/machinespec/finding"
)

// FlavorList is the flavors that the company has bought.
type FlavorList struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Flavors []string `json:"flavors" validate:"required,min=1,dive,required" description:"The first is the usual one."`
}

var flavorList = machinespec.NewKind(machinespec.Definition[FlavorList]{
	APIVersion: "example.com/v1", Name: "FlavorList", ClusterScoped: true,
})

var unlisted = finding.Rule{
	ID: "acme/flavor", Severity: finding.Error, Fixes: finding.UnsafeFixes,
	Summary:     "The flavor is not on the company's list.",
	Explanation: "Only listed flavors have reserved capacity. Without a FlavorList, the only one is m1.xlarge.",
}

var flavors = machinespec.Analyzer[cpms.OpenStackProviderSpec]{
	Name: "flavors", Rules: []finding.Rule{unlisted}, Reads: []machinespec.Kind{flavorList},
	Run: func(spec *cpms.OpenStackProviderSpec, cluster *machinespec.Set) finding.List {
		var listed []string
		for _, list := range machinespec.Objects[FlavorList](cluster) {
			listed = append(listed, list.Flavors...)
		}
		if listed == nil {
			listed = []string{"m1.xlarge"}
		}
		if slices.Contains(listed, spec.Flavor) {
			return nil
		}
		f := unlisted.At(field.NewPath("flavor"), "flavor %q is not on the company's list", spec.Flavor)
		return finding.List{f.WithFix(finding.Set(listed[0]), "use VALUE")}
	},
}

func main() {
	suite, err := machinespec.NewSuite(flavorList, flavors)
	if err != nil {
		log.Fatal(err)
	}
	if len(os.Args) != 5 || os.Args[1] != "webhook" {
		os.Exit(cli.Run(cli.Config{Name: "policy", Suite: suite}))
	}
	handler, err := admission.New(admission.Config{Suite: suite})
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: os.Args[2], Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServeTLS(os.Args[3], os.Args[4]))
}

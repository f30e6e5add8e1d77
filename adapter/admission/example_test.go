package admission_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/machinespec/machinespec/adapter/admission"
	"github.com/machinespec/machinespec/disruption"
)

func ExampleNew() {
	webhook, err := admission.New(admission.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/validate", webhook)

	submit(mux, `{"apiVersion": "liken.sh/v1alpha1", "kind": "MachineDisruptionBudget",
		"metadata": {"name": "web"}, "spec": {"maxUnavailable": "25%"}}`)
	// Output:
	// allowed: false
	// MachineDisruptionBudget.liken.sh "web" is invalid: spec.maxUnavailable: Invalid value: maxUnavailable is the string "25%", but must be an integer [field/type]
}

func ExampleConfig_related() {
	var machine disruption.Machine
	machine.SetGroupVersionKind(disruption.GroupVersion.WithKind("Machine"))
	machine.Name = "web-1"

	webhook, err := admission.New(admission.Config{
		Related: func(_ context.Context, object *unstructured.Unstructured) ([]runtime.Object, error) {
			if object.GetKind() != "Disruption" {
				return nil, nil
			}
			return []runtime.Object{&machine}, nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	submit(webhook, `{"apiVersion": "liken.sh/v1alpha1", "kind": "Disruption",
		"metadata": {"name": "firmware"}, "spec": {"machine": "web1", "requester": "me", "kind": "Reboot"}}`)
	// Output:
	// allowed: true
	// warning: spec.machine: no Machine is named "web1", so this request is ignored (hint: did you mean web-1?) [disruption/unknown-machine]
}

// submit plays the API server: it asks to create the object, and prints the answer.
func submit(webhook http.Handler, object string) {
	request := httptest.NewRequest(http.MethodPost, "/validate", strings.NewReader(`{"apiVersion": "admission.k8s.io/v1",
		"kind": "AdmissionReview", "request": {"uid": "1", "operation": "CREATE", "object": `+object+`}}`))
	request.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	webhook.ServeHTTP(recorder, request)

	var review struct {
		Response struct {
			Allowed  bool
			Status   struct{ Message string }
			Warnings []string
		}
	}
	if err := json.Unmarshal(recorder.Body.Bytes(), &review); err != nil {
		log.Fatal(err)
	}
	fmt.Println("allowed:", review.Response.Allowed)
	for _, warning := range review.Response.Warnings {
		fmt.Println("warning:", warning)
	}
	fmt.Println(review.Response.Status.Message)
}

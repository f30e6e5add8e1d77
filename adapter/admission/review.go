package admission

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/machinespec/machinespec"
)

var reviewType = metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}

// review is the part of an AdmissionReview that is used here. Declaring it spares
// importers k8s.io/api.
type review struct {
	metav1.TypeMeta `json:",inline"`

	Request  *request  `json:"request,omitempty"`
	Response *response `json:"response,omitempty"`
}

type request struct {
	UID         string          `json:"uid"`
	SubResource string          `json:"subResource"`
	Operation   string          `json:"operation"`
	Object      json.RawMessage `json:"object"`
	OldObject   json.RawMessage `json:"oldObject"`
}

type response struct {
	UID      string         `json:"uid"`
	Allowed  bool           `json:"allowed"`
	Status   *metav1.Status `json:"status,omitempty"`
	Warnings []string       `json:"warnings,omitempty"`
}

func parseRequest(body []byte) (*request, error) {
	var r review
	switch err := kjson.Unmarshal(body, &r); {
	case err != nil:
		return nil, fmt.Errorf("the body is not an AdmissionReview: %w", err)
	case r.TypeMeta != reviewType:
		return nil, fmt.Errorf("the body has apiVersion %.64q and kind %.64q; send an AdmissionReview of %s",
			r.APIVersion, r.Kind, reviewType.APIVersion)
	case r.Request == nil || r.Request.UID == "":
		return nil, errors.New("the AdmissionReview has no request.uid")
	}
	switch r.Request.Operation {
	case "CREATE", "UPDATE", "DELETE", "CONNECT":
		return r.Request, nil
	}
	return nil, fmt.Errorf("request.operation %.64q is not CREATE, UPDATE, DELETE or CONNECT", r.Request.Operation)
}

// writesObject is false for a delete, a connect, and a write to a subresource.
func (r *request) writesObject() bool {
	return r.SubResource == "" && (r.Operation == "CREATE" || r.Operation == "UPDATE")
}

// change is what a request would store, and what that replaces.
type change struct {
	// On a create, old is nil.
	object, old *unstructured.Unstructured
	// proposed and stored hold one document each. On a create, stored is empty.
	proposed, stored *machinespec.Set
}

// ownFile tells the findings of the reviewed object from those of related ones.
const ownFile = "object"

func (r *request) change(suite *machinespec.Suite) (c change, err error) {
	c.object, c.proposed, err = parseObject(r.Object, suite)
	if err != nil {
		return change{}, fmt.Errorf("request.object: %w", err)
	}
	if r.Operation != "UPDATE" {
		c.stored, err = machinespec.Parse(ownFile, nil, machinespec.LoadOptions{Suite: suite})
		return c, err
	}
	c.old, c.stored, err = parseObject(r.OldObject, suite)
	if err != nil {
		return change{}, fmt.Errorf("request.oldObject: %w", err)
	}
	return c, nil
}

// isBookkeeping is true of an update that leaves the spec alone, and either writes the
// status or is to an object on its way out. Those must pass even when the related
// objects cannot be had, as in a namespace that is being deleted.
func (c change) isBookkeeping() bool {
	return c.old != nil && reflect.DeepEqual(specOf(c.old), specOf(c.object)) &&
		(c.old.GetDeletionTimestamp() != nil || !reflect.DeepEqual(c.old.Object["status"], c.object.Object["status"]))
}

// specOf returns all but the metadata and the status: a MachineClass has no spec key.
func specOf(object *unstructured.Unstructured) map[string]any {
	spec := maps.Clone(object.Object)
	delete(spec, "metadata")
	delete(spec, "status")
	return spec
}

func parseObject(data []byte, suite *machinespec.Suite) (*unstructured.Unstructured, *machinespec.Set, error) {
	object := &unstructured.Unstructured{}
	// The decoder's errors can quote the object, which may be a Secret.
	if kjson.Unmarshal(data, &object.Object) != nil || object.GetKind() == "" || object.GroupVersionKind().Version == "" {
		return nil, nil, errors.New("it must be a JSON object with an apiVersion and a kind")
	}
	set, err := machinespec.Parse(ownFile, data, machinespec.LoadOptions{Suite: suite})
	return object, set, err
}

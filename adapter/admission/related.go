package admission

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/machinespec/machinespec"
)

// related returns the objects from Config.Related, without the stored copy of subject.
func (h *handler) related(ctx context.Context, subject *unstructured.Unstructured) (*machinespec.Set, error) {
	if h.config.Related == nil {
		return &machinespec.Set{}, nil
	}
	given, err := h.config.Related(ctx, subject.DeepCopy())
	if err != nil {
		return nil, err
	}
	objects, err := flatten(given)
	if err != nil {
		return nil, err
	}
	var sets []*machinespec.Set
	for _, object := range objects {
		if same(object, subject) {
			continue
		}
		set, err := h.parseRelated(object)
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return machinespec.Join(sets...), nil
}

// flatten replaces each list with its items.
func flatten(given []runtime.Object) ([]runtime.Object, error) {
	var objects []runtime.Object
	for _, object := range given {
		if v := reflect.ValueOf(object); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
			return nil, errors.New("one of them is nil")
		}
		if !meta.IsListType(object) {
			objects = append(objects, object)
			continue
		}
		items, err := meta.ExtractList(object)
		if err == nil {
			items, err = flatten(items)
		}
		if err != nil {
			return nil, err
		}
		objects = append(objects, items...)
	}
	return objects, nil
}

func same(object runtime.Object, subject *unstructured.Unstructured) bool {
	metadata, err := meta.Accessor(object)
	return err == nil && metadata.GetName() == subject.GetName() && metadata.GetNamespace() == subject.GetNamespace() &&
		object.GetObjectKind().GroupVersionKind().GroupKind() == subject.GroupVersionKind().GroupKind()
}

func (h *handler) parseRelated(object runtime.Object) (*machinespec.Set, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, fmt.Errorf("encoding a %T: %w", object, err)
	}
	// Typed clients clear these two, and the object would silently be skipped.
	if gvk := object.GetObjectKind().GroupVersionKind(); gvk.Kind == "" || gvk.Version == "" {
		return nil, fmt.Errorf("a %T lacks its apiVersion or kind; set them with SetGroupVersionKind", object)
	}
	return machinespec.Parse("related", data, machinespec.LoadOptions{Suite: h.config.Suite})
}

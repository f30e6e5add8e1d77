package main

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/machinespec/machinespec/disruption"
)

// schema is the part of an OpenAPI schema that gives types.
type schema struct {
	Type                        string
	Properties                  map[string]*schema
	Items, AdditionalProperties *schema
}

// One stored value that does not fit its Go field keeps the cache from listing the kind.
func TestCRDsTypeEveryFieldThatIsRead(t *testing.T) {
	scheme := runtime.NewScheme()
	require.NoError(t, disruption.AddToScheme(scheme))
	text, err := os.ReadFile("config/crds.yaml")
	require.NoError(t, err)
	for document := range strings.SplitSeq(string(text), "\n---\n") {
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Schema struct{ OpenAPIV3Schema *schema }
				}
			}
		}
		require.NoError(t, yaml.Unmarshal([]byte(document), &crd))
		kind := crd.Spec.Names.Kind
		object, err := scheme.New(disruption.GroupVersion.WithKind(kind))
		require.NoError(t, err)
		assertTyped(t, kind, reflect.TypeOf(object), crd.Spec.Versions[0].Schema.OpenAPIV3Schema)
	}
}

func assertTyped(t *testing.T, path string, goType reflect.Type, s *schema) {
	t.Helper()
	require.NotNil(t, s, path)
	want := "object"
	switch kind := goType.Kind(); {
	case kind == reflect.Pointer:
		assertTyped(t, path, goType.Elem(), s)
		return
	case kind == reflect.String, goType == reflect.TypeFor[metav1.Time]():
		want = "string"
	case kind == reflect.Int64:
		want = "integer"
	case kind == reflect.Bool:
		want = "boolean"
	case kind == reflect.Slice:
		want = "array"
		assertTyped(t, path+"[]", goType.Elem(), s.Items)
	case kind == reflect.Map:
		assertTyped(t, path+"[]", goType.Elem(), s.AdditionalProperties)
	default:
		for field := range goType.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
				assertTyped(t, path+"."+name, field.Type, s.Properties[name])
			}
		}
	}
	assert.Equal(t, want, s.Type, path)
}

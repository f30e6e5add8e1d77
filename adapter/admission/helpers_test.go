package admission_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec/adapter/admission"
)

const uid = "7f0c"

// call is a request whose objects are written in YAML.
type call struct{ operation, subResource, object, old string }

func create(object string) call      { return call{operation: "CREATE", object: object} }
func update(old, object string) call { return call{operation: "UPDATE", object: object, old: old} }

func (c call) body(t require.TestingT) []byte {
	object, err := yaml.YAMLToJSON([]byte(c.object))
	require.NoError(t, err)
	old, err := yaml.YAMLToJSON([]byte(c.old))
	require.NoError(t, err)
	return fmt.Appendf(nil, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request":
		{"uid": %q, "operation": %q, "subResource": %q, "object": %s, "oldObject": %s}}`, uid, c.operation, c.subResource, object, old)
}

type answer struct {
	UID      string
	Allowed  bool
	Status   *metav1.Status
	Warnings []string
}

// causes returns "field rule" for each cause.
func (a answer) causes() []string {
	if a.Status == nil {
		return nil
	}
	var causes []string
	for _, cause := range a.Status.Details.Causes {
		causes = append(causes, strings.TrimSpace(cause.Field+" "+ruleOf(cause.Message)))
	}
	return causes
}

func (a answer) warningRules() []string {
	var ids []string
	for _, warning := range a.Warnings {
		ids = append(ids, ruleOf(warning))
	}
	return ids
}

func ruleOf(line string) string {
	return strings.TrimSuffix(line[strings.LastIndex(line, "[")+1:], "]")
}

func post(t require.TestingT, config admission.Config, body []byte) *httptest.ResponseRecorder {
	handler, err := admission.New(config)
	require.NoError(t, err)
	request, recorder := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	handler.ServeHTTP(recorder, request)
	return recorder
}

func answerIn(t require.TestingT, recorder *httptest.ResponseRecorder) answer {
	require.Equal(t, http.StatusOK, recorder.Code, recorder.Body.String())
	require.Equal(t, "application/json", recorder.Header().Get("Content-Type"))
	var review struct {
		metav1.TypeMeta
		Response answer
	}
	require.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &review))
	require.Equal(t, metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, review.TypeMeta)
	require.Equal(t, review.Response.Allowed, len(review.Response.causes()) == 0, "a denial, and only a denial, has causes")
	return review.Response
}

func ask(t require.TestingT, config admission.Config, c call) answer {
	a := answerIn(t, post(t, config, c.body(t)))
	require.Equal(t, uid, a.UID)
	return a
}

func budget(spec string) string {
	return "{apiVersion: liken.sh/v1alpha1, kind: MachineDisruptionBudget, metadata: {name: web}, spec: {" + spec + "}}"
}

func expressions(items ...string) string {
	return budget("maxUnavailable: 1, selector: {matchExpressions: [" + strings.Join(items, ", ") + "]}")
}

// example returns the documents of a file under examples/.
func example(tb testing.TB, name string) []string {
	tb.Helper()
	text, err := os.ReadFile("../../examples/" + name)
	require.NoError(tb, err)
	return strings.Split(string(text), "\n---\n")
}

func replaced(t *testing.T, text, old, replacement string) string {
	t.Helper()
	require.Contains(t, text, old)
	return strings.Replace(text, old, replacement, 1)
}

func object(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	u := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), u))
	return u
}

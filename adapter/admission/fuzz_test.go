package admission_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/admission"
)

// FuzzHandler sends its input as a whole body, and as the object of a create and of an update.
func FuzzHandler(f *testing.F) {
	f.Add(create(budget("maxUnavailable: 0")).body(f))
	f.Add(update(budget("maxUnavailable: 1"), budget("maxUnavailable: -1")).body(f))
	files, err := filepath.Glob("../../examples/m*/*.yaml")
	require.NoError(f, err)
	require.NotEmpty(f, files)
	for _, file := range files {
		for _, text := range example(f, strings.TrimPrefix(filepath.ToSlash(file), "../../examples/")) {
			if data, err := yaml.YAMLToJSON([]byte(text)); err == nil {
				f.Add(data)
			}
		}
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		send := func(body []byte) (answer, bool) {
			recorder := post(t, admission.Config{}, body)
			if recorder.Code == http.StatusBadRequest {
				return answer{}, false
			}
			got := answerIn(t, recorder)
			require.NotRegexp(t, `\p{Cc}`, strings.Join(append(got.causes(), got.Warnings...), ""))
			return got, true
		}
		send(data)
		if !json.Valid(data) {
			return
		}
		const review = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": %q, "object": %s, "oldObject": %[2]s}}`
		created, answered := send(fmt.Appendf(nil, review, "CREATE", data))
		if !answered {
			return
		}
		set, err := machinespec.Parse("object", data, machinespec.LoadOptions{})
		require.NoError(t, err)
		if set.Check(machinespec.CheckOptions{}).Err() == nil {
			require.True(t, created.Allowed, "only an error denies")
		}
		updated, _ := send(fmt.Appendf(nil, review, "UPDATE", data))
		require.True(t, updated.Allowed, "an update that changes nothing is allowed: %v", updated.causes())
	})
}

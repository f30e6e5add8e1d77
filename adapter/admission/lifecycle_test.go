package admission_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/adapter/admission"
)

// A CRD need not have the status subresource.
func TestStatusIsNeverHeldAgainstAnObject(t *testing.T) {
	const status = "\nstatus: {auditor: carol, observedGeneration: x, conditions: [{type: Audited}]}\n"
	for _, name := range []string{"cpms", "disruption-budgets", "disruption-request", "kmetal", "machineclass"} {
		t.Run(name, func(t *testing.T) {
			plain := example(t, "manifests/"+name+".yaml")[0]
			assert.Equal(t, answer{UID: uid, Allowed: true}, ask(t, failing(errors.New("asked")), update(plain, plain+status)))
			assert.Equal(t, answer{UID: uid, Allowed: true}, ask(t, admission.Config{}, create(plain+status)))
			assert.Equal(t, answer{UID: uid, Allowed: true}, ask(t, admission.Config{}, update(plain+status, plain+status)))
		})
	}

	request := example(t, "manifests/disruption-request.yaml")[0]
	moved := replaced(t, request, "machine: web-1", "machine: web-2")
	assert.Equal(t, []string{"spec.machine disruption/immutable"}, ask(t, admission.Config{}, update(request, moved+status)).causes())
}

func TestObjectBeingDeleted(t *testing.T) {
	class := example(t, "manifests/machineclass.yaml")[0]
	released := replaced(t, class, "metadata:\n", "metadata:\n  deletionTimestamp: '2026-01-01T00:00:00Z'\n")
	held := replaced(t, released, "metadata:\n", "metadata:\n  finalizers: [example.org/servers]\n")
	secretGone := failing(errors.New("the Secret is gone"))

	assert.True(t, ask(t, secretGone, update(held, released)).Allowed)
	assert.Equal(t, http.StatusInternalServerError, post(t, secretGone, update(class, class).body(t)).Code, "it is not being deleted")
	broken := replaced(t, held, "region: eu01", "region: EU01")
	assert.Contains(t, ask(t, admission.Config{}, update(held, broken)).causes(), "providerSpec.region field/format")
}

func TestGenerateName(t *testing.T) {
	unnamed := func(spec string) call { return create(replaced(t, budget(spec), "name: web", "generateName: web-")) }
	assert.True(t, ask(t, admission.Config{}, unnamed("maxUnavailable: 1")).Allowed)
	assert.Contains(t, ask(t, admission.Config{}, unnamed("maxUnavailable: -1")).Status.Message, `"web-" is invalid`)
}

func TestOnlyUnlistedErrorsOfTheSameObjectExcuseNewOnes(t *testing.T) {
	other := object(t, expressions(slices.Repeat([]string{"{key: a, operator: Near}"}, 101)...))
	other.SetName("other")
	got := ask(t, with(other), update(budget("maxUnavailable: -1"), budget("maxUnavailable: -2")))
	assert.Equal(t, []string{"spec.maxUnavailable field/range"}, got.causes())

	noisy := expressions(slices.Repeat([]string{"{key: 'a b', operator: Exists}"}, 101)...)
	limited := func(limit string) string { return replaced(t, noisy, "maxUnavailable: 1", "maxUnavailable: "+limit) }
	got = ask(t, admission.Config{}, update(limited("-1"), limited("-2")))
	assert.Equal(t, []string{"spec.maxUnavailable field/range"}, got.causes(), "only warnings are unlisted")
}

func TestWarningsFitWhatTheAPIServerPassesOn(t *testing.T) {
	bad := slices.Repeat([]string{"{key: a, operator: Near}"}, 60)
	got := ask(t, admission.Config{}, update(expressions(bad...), expressions(append(bad, "{key: 'a b', operator: Exists}")...)))
	require.True(t, got.Allowed)
	assert.LessOrEqual(t, utf8.RuneCountInString(strings.Join(got.Warnings, "")), 4096)
	assert.Equal(t, "disruption/label-syntax", got.warningRules()[0], "what is new comes first")
	shown := len(got.Warnings) - 1
	assert.Contains(t, got.Warnings[shown], fmt.Sprintf("left out: at least %d;", len(bad)+1-shown))
}

func TestLongKeysMakeNoLongAnswer(t *testing.T) {
	key := "? " + strings.Repeat("é", 1<<16) + " "
	for rule, labels := range map[string]string{"disruption/label-syntax": key + ": a", "field/type": key + ": []"} {
		recorder := post(t, admission.Config{}, create(budget("maxUnavailable: 1, selector: {matchLabels: {"+labels+"}}")).body(t))
		assert.Less(t, recorder.Body.Len(), 16<<10)
		assert.Contains(t, recorder.Body.String(), "["+rule+"]")
	}
}

func TestUnreadableSecretStaysSecret(t *testing.T) {
	class := example(t, "manifests/machineclass.yaml")[0]
	for _, content := range []string{
		"data: hush", "data: [hush]", "data: {project-id: 'hush!'}",
		"stringData: {project-id: [hush]}", "stringData: {project-id: hush}",
	} {
		secret := object(t, "{apiVersion: v1, kind: Secret, metadata: {name: stackit-batch, namespace: shoot--lab--batch}, "+content+"}")
		recorder := post(t, with(secret), create(class).body(t))
		assert.Contains(t, recorder.Body.String(), "stackit-batch", content)
		assert.NotContains(t, recorder.Body.String(), "hush")
	}
}

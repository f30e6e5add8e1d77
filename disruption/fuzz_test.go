package disruption_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/testkit"
)

// secret is planted where these kinds can carry one: in the last-applied annotation.
const secret = "PLANTED-SECRET"

func FuzzBudget(f *testing.F)   { testkit.Fuzz(f, budgetHoldsUp) }
func FuzzRequest(f *testing.F)  { testkit.Fuzz(f, requestHoldsUp) }
func FuzzCluster(f *testing.F)  { testkit.Fuzz(f, clusterHoldsUp) }
func FuzzSweep(f *testing.F)    { testkit.Fuzz(f, sweepsAgreeWithTheModel) }
func FuzzForecast(f *testing.F) { testkit.Fuzz(f, forecastEqualsRepeatedSweeps) }

func TestGeneratedBudgetsHoldUp(t *testing.T)  { testkit.Property(t, budgetHoldsUp) }
func TestGeneratedRequestsHoldUp(t *testing.T) { testkit.Property(t, requestHoldsUp) }
func TestGeneratedClustersHoldUp(t *testing.T) { testkit.Property(t, clusterHoldsUp) }

func FuzzParse(f *testing.F) {
	f.Add([]byte("metadata: {name: a}\nspec: {maxUnavailable: 1, selector: {matchExpressions: [{key: a, operator: In, values: [b]}]}}"))
	f.Add([]byte(`{"metadata": {"generateName": "a-"}, "spec": {"maxUnavailable": 9223372036854775807}}`))
	f.Add([]byte("metadata: {name: a}\nspec: {machine: a, requester: kim, kind: Reboot, hold: true}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if b, findings := disruption.Parse(data); !findings.HasErrors() {
			requirePlans(t, disruption.Fleet{Budgets: budgets(*b), Members: members("a a=b", "b down")})
		}
		if request, findings := disruption.ParseDisruption(data); !findings.HasErrors() {
			_, err := disruption.NewFleet(nil, disruption.Related{Disruptions: []disruption.Disruption{*request}})
			require.NoError(t, err)
		}
	})
}

// mostly draws one of the likely values, and now and then any printable text.
func mostly(t *rapid.T, label string, likely ...string) string {
	if oneIn(t, 24, "odd "+label) {
		return rapid.StringMatching(`[ -~é]{0,14}`).Draw(t, label)
	}
	return rapid.SampledFrom(likely).Draw(t, label)
}

func drawMeta(t *rapid.T, name string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name, Annotations: map[string]string{"kubectl.kubernetes.io/last-applied-configuration": secret}}
	if !oneIn(t, 4, "undated") {
		meta.CreationTimestamp = metav1.NewTime(noon.Add(-time.Duration(rapid.IntRange(0, 3).Draw(t, "age")) * time.Minute))
	}
	return meta
}

func drawConditions(t *rapid.T, types ...string) []metav1.Condition {
	var conditions []metav1.Condition
	for oneIn(t, 4, "condition") {
		conditions = append(conditions, metav1.Condition{
			Type: mostly(t, "type", types...), Status: metav1.ConditionStatus(mostly(t, "status", "True", "False")),
			Reason: mostly(t, "reason", "Downloading", "Other"), LastTransitionTime: metav1.NewTime(noon),
		})
	}
	return conditions
}

func drawRequest(t *rapid.T, name string) *disruption.Disruption {
	request := &disruption.Disruption{ObjectMeta: drawMeta(t, name), Spec: disruption.RequestSpec{
		Machine: mostly(t, "machine", "m0", "m1", "m2", "m3"), Requester: mostly(t, "requester", operator, "kim"), Kind: disruption.Reboot,
		Hash: mostly(t, "hash", bootID, "abcdefabcdef", ""), ApprovedHash: mostly(t, "approvedHash", "", bootID[:12], bootID[:11]),
		Hold: oneIn(t, 8, "hold"), KeepBootNext: oneIn(t, 8, "keepBootNext"),
	}}
	if oneIn(t, 8, "other kind") {
		request.Spec.Kind = disruption.RequestKind(mostly(t, "kind", "Restart"))
	}
	request.Status.Conditions = drawConditions(t, "Complete", "Granted")
	return request
}

// requireRoundTrip checks that both text forms give the value and its findings back.
func requireRoundTrip[T any](t *rapid.T, value *T, findings finding.List, parse func([]byte) (*T, finding.List)) {
	asJSON := toJSON(t, value)
	asYAML, err := yaml.JSONToYAML(asJSON)
	require.NoError(t, err)
	for _, text := range [][]byte{asJSON, asYAML} {
		parsed, again := parse(text)
		require.Equal(t, testkit.Places(findings), testkit.Places(again), "%s", text)
		require.True(t, equality.Semantic.DeepEqual(value, parsed), "%s", text)
	}
	require.NotContains(t, fmt.Sprint(findings), secret)
}

func requirePlans(t require.TestingT, fleet disruption.Fleet) *disruption.SweepResult {
	result, err := disruption.Sweep(fleet, noon)
	require.NoError(t, err)
	rollout, err := disruption.Forecast(fleet, disruption.ForecastOptions{All: true})
	require.NoError(t, err)
	require.NotContains(t, fmt.Sprint(result, rollout), secret)
	return result
}

func budgetHoldsUp(t *rapid.T) {
	b := &disruption.MachineDisruptionBudget{ObjectMeta: drawMeta(t, mostly(t, "name", "default", "db"))}
	b.Spec.Selector, b.Status.Conditions = drawSelector(t), drawConditions(t, "DisruptionAllowed", "Other")
	if !oneIn(t, 12, "no limit") {
		b.Spec.MaxUnavailable = new(rapid.SampledFrom([]int64{1, 2, 0, 1<<63 - 1, -1}).Draw(t, "limit"))
	}
	if b.Spec.Selector != nil && oneIn(t, 3, "odd expression") {
		b.Spec.Selector.MatchExpressions = append(b.Spec.Selector.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: mostly(t, "key", "rack", "a b", ""), Operator: metav1.LabelSelectorOperator(mostly(t, "operator", "In", "Exists", "in")),
			Values: slices.Repeat([]string{mostly(t, "value", "no", "1e3", "a b")}, rapid.IntRange(0, 2).Draw(t, "values")),
		})
	}
	findings := disruption.Validate(b)
	requireRoundTrip(t, b, findings, disruption.Parse)

	defaulted := b.DeepCopy()
	disruption.Default(defaulted)
	require.Equal(t, findings, disruption.Validate(defaulted))
	twice := defaulted.DeepCopy()
	disruption.Default(twice)
	require.Equal(t, defaulted, twice)

	if !findings.HasErrors() {
		fleet := disruption.Fleet{Budgets: budgets(*b), Members: members("a rack=a", "b pool=b leader", "c zone= down")}
		result := requirePlans(t, fleet)
		b.Status = result.Budgets[0].BudgetStatus
		require.Equal(t, findings, disruption.Validate(b), "a status that we write is valid")
		fleet.Budgets = budgets(*defaulted)
		require.Equal(t, result, requirePlans(t, fleet))
	}
}

func requestHoldsUp(t *rapid.T) {
	request, other := drawRequest(t, mostly(t, "name", "r")), drawRequest(t, "r")
	findings := disruption.ValidateDisruption(request)
	requireRoundTrip(t, request, findings, disruption.ParseDisruption)

	same := request.Spec.Machine == other.Spec.Machine && request.Spec.Requester == other.Spec.Requester
	require.Equal(t, same, !disruption.ValidateDisruptionUpdate(request, other).HasErrors())
	if !findings.HasErrors() {
		_, err := disruption.NewFleet(nil, disruption.Related{Disruptions: []disruption.Disruption{*request}})
		require.NoError(t, err)
	}
}

func drawCluster(t *rapid.T) disruption.Related {
	related := disruption.Related{Cluster: &disruption.Cluster{Spec: disruption.ClusterSpec{Leaders: []string{"m0", "m1", "gone"}}}}
	booted, _ := time.Parse(time.RFC3339, bootTime)
	for i := range 4 {
		name := fmt.Sprint("m", i)
		machine := disruption.Machine{ObjectMeta: drawMeta(t, name), Status: disruption.MachineStatus{
			Phase: mostly(t, "phase", "Ready", "UpdatePending", "Lost"), Conditions: drawConditions(t, "RebootApproved", "VersionConverged"),
		}}
		machine.ResourceVersion, machine.Labels = "2", rapid.MapOfN(anyKey, anyValue, 0, 2).Draw(t, "labels")
		machine.Spec.RebootPolicy = mostly(t, "policy", "Auto", "Manual", "")
		if rapid.Bool().Draw(t, "booted") {
			machine.Status.Boot.Time = new(metav1.NewTime(booted))
		}
		related.Machines = append(related.Machines, machine)
		related.Disruptions = append(related.Disruptions, *drawRequest(t, fmt.Sprint("r", i)))
		if oneIn(t, 4, "entry") {
			related.Cluster.Status.RebootTurns = append(related.Cluster.Status.RebootTurns, disruption.RebootTurn{
				Machine: mostly(t, "holder", name, name, "gone"), MachineResourceVersion: mostly(t, "version", "1", "2"),
				Since: metav1.NewTime(noon), Disruptions: []string{mostly(t, "served", "r0", "r1", "r2")},
			})
		}
	}
	return related
}

func clusterHoldsUp(t *rapid.T) {
	all, related := drawBudgets(t), drawCluster(t)
	findings := disruption.ValidateFleet(all, related)
	for i := range related.Disruptions {
		findings = append(findings, disruption.ValidateDisruption(&related.Disruptions[i])...)
	}
	require.NotContains(t, fmt.Sprint(findings), secret)
	if findings.HasErrors() {
		return
	}
	sweepNow := func() *disruption.SweepResult {
		fleet, err := disruption.NewFleet(all, related)
		require.NoError(t, err)
		return requirePlans(t, fleet)
	}
	first := sweepNow()
	slices.Reverse(related.Machines)
	slices.Reverse(related.Disruptions)
	require.Equal(t, first, sweepNow())

	// An operator that records the turns and then dies loses none, and grants no more.
	turns, err := disruption.RebootTurns(related, first.Granted, noon)
	require.NoError(t, err)
	related.Cluster.Status.RebootTurns = turns
	second := sweepNow()
	require.Empty(t, second.Granted)
	require.ElementsMatch(t, slices.Concat(first.Granted, first.Kept), second.Kept)
	require.Subset(t, second.Reissued, first.Granted)
}

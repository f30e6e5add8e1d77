package disruption_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/machinespec/machinespec/disruption"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/testkit"
)

func TestSweepGrantsAndExplains(t *testing.T) {
	type waits = map[string][]string
	roomy := budgets(budget("default", 9))
	for _, c := range []struct {
		name    string
		budgets []disruption.MachineDisruptionBudget
		members []disruption.Member
		granted string
		waiting waits
	}{
		{"empty fleet", nil, nil, "", waits{}},
		{"a default of one stands in", nil, members("a", "b"), "a", waits{"b": {"BudgetFull default a"}}},
		{"oldest, then workers, then bytewise", roomy, members("a leader", "n2", "n10", "old -1s", "z undated"), "z old n10 n2 a", waits{}},
		{"an older leader beats a newer worker", roomy, members("a", "b leader -1s"), "b a", waits{}},
		{"fractions of a second do not count", roomy, members("a 900ms", "b 100ms"), "a b", waits{}},
		{"one leader at a time", roomy, members("a leader", "b leader", "c 1s"), "a c", waits{"b": {"LeaderOut a"}}},
		{"a failure fills a slot", nil, members("a down idle", "b"), "", waits{"b": {"BudgetFull default a"}}},
		{"a machine that is down does not wait for itself", nil, members("a down leader"), "", waits{"a": {"Unavailable"}}},
		{"zero grants nothing", budgets(budget("default", 0)), members("a"), "", waits{"a": {"BudgetFull default"}}},
		{"a default with a selector is obeyed", budgets(budget("default", 1, "x=1")), members("a x=1", "b", "c"), "a b c", waits{}},
		{"a malformed label matches nothing", append(budgets(budget("odd", 0, "x y=1")), roomy...), members("a x=1"), "a", waits{}},
		{
			"every reason", budgets(budget("rack", 1, "rack=1"), budget("default", 2), budget("db", 2, "db=")),
			members("a leader down idle", "b rack=1 db=", "c rack=1 db= leader unapproved downloading"), "b",
			waits{"c": {"AwaitingApproval", "Downloading", "BudgetFull default a b", "BudgetFull rack b", "LeaderOut a"}},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := disruption.Sweep(disruption.Fleet{Budgets: c.budgets, Members: c.members}, noon)
			require.NoError(t, err)
			assert.Equal(t, c.granted, strings.Join(result.Granted, " "))
			assert.Equal(t, c.waiting, briefWaits(result.Waiting))
			assert.NotContains(t, string(toJSON(t, result)), "null")
		})
	}
}

func TestSweepKeepsAndReleasesTurns(t *testing.T) {
	result, err := disruption.Sweep(disruption.Fleet{
		Budgets: budgets(budget("default", 5)),
		Members: members("draining turn", "rebooting turn down idle", "back turn idle", "untold pending idle", "untold-down pending down", "next"),
	}, noon)
	require.NoError(t, err)
	assert.Equal(t, []string{"draining", "rebooting", "untold", "untold-down"}, result.Kept)
	assert.Equal(t, []string{"untold"}, result.Reissued)
	assert.Equal(t, []string{"back"}, result.Released)
	assert.Empty(t, result.Granted, "a released machine is out for one more sweep")
	assert.EqualValues(t, 5, result.Budgets[0].Unavailable)
}

func TestProgressAndTheStallRule(t *testing.T) {
	late := noon.Add(10*time.Minute + time.Second)
	for _, c := range []struct {
		name    string
		members []disruption.Member
		now     time.Time
		want    disruption.Progress
		granted int
	}{
		{"past ten minutes", members("a turn down", "b"), late, disruption.RolloutStalled, 0},
		{"at ten minutes", members("a turn down", "b"), noon.Add(10 * time.Minute), disruption.RollingOut, 1},
		{"without a time", members("a turn down", "b"), time.Time{}, disruption.RollingOut, 1},
		{"still in service", members("a turn", "b"), late, disruption.RollingOut, 1},
		{"down without a grant", members("a pending down", "b"), late, disruption.RollingOut, 1},
		{"nothing approved", members("a unapproved", "b idle down"), late, disruption.RolloutComplete, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			result, err := disruption.Sweep(disruption.Fleet{Budgets: budgets(budget("default", 5)), Members: c.members}, c.now)
			require.NoError(t, err)
			assert.Equal(t, c.want, result.Progress)
			assert.Len(t, result.Granted, c.granted)
		})
	}
}

func TestMayGo(t *testing.T) {
	fleet := disruption.Fleet{
		Budgets: budgets(budget("default", 9), budget("db", 1, "db=")),
		Members: members("first db=", "second db=", "idle-db idle db=", "idle idle", "holder turn down", "back turn unapproved"),
	}
	for name, want := range map[string][]string{
		"first": nil, "idle": nil, "holder": nil,
		"second": {"BudgetFull db first"}, "idle-db": {"BudgetFull db first"}, "back": {"AwaitingApproval"},
	} {
		ok, reasons, err := disruption.MayGo(fleet, name, noon)
		require.NoError(t, err)
		assert.Equal(t, want == nil, ok, name)
		assert.Equal(t, want, brief(reasons), name)
	}
	_, _, err := disruption.MayGo(fleet, "stranger", noon)
	assert.ErrorContains(t, err, `no machine named "stranger"`)
}

func TestStatusMovesItsTimeOnlyOnAChange(t *testing.T) {
	other := metav1.Condition{Type: "Audited", Status: "True", Reason: "Done", LastTransitionTime: metav1.NewTime(noon)}
	fleet := disruption.Fleet{Budgets: budgets(budget("default", 2)), Members: members("a", "b", "c")}
	b := &fleet.Budgets[0]
	b.Generation, b.Status.Conditions = 4, []metav1.Condition{other}

	for minute, want := range []struct {
		allowed         int64
		reason, message string
		changedAt       time.Duration
	}{
		{2, "BudgetHasRoom", "no machine out, limit 2", 0},
		{1, "BudgetHasRoom", "1 machine out (a), limit 2", 0},
		{0, "BudgetFull", "2 machines out (a and b), limit 2", 2 * time.Minute},
		{0, "BudgetFull", "3 machines out (a, b and c), limit 2", 2 * time.Minute},
	} {
		for i := range minute {
			fleet.Members[i].Available = false
		}
		statuses, err := disruption.Status(fleet, noon.Add(time.Duration(minute)*time.Minute))
		require.NoError(t, err)
		b.Status = statuses[0]
		assert.Equal(t, disruption.BudgetStatus{
			ObservedGeneration: 4, Selected: 3, Unavailable: int64(minute), Allowed: want.allowed,
			Conditions: []metav1.Condition{other, {
				Type: "DisruptionAllowed", Status: map[bool]metav1.ConditionStatus{true: "True", false: "False"}[want.allowed > 0],
				Reason: want.reason, Message: want.message, ObservedGeneration: 4, LastTransitionTime: metav1.NewTime(noon.Add(want.changedAt)),
			}},
		}, b.Status)
	}
}

func TestStatusRepairsAConditionWithoutATime(t *testing.T) {
	b := budget("default", 1)
	b.Status.Conditions = []metav1.Condition{{Type: "DisruptionAllowed", Status: "True"}}
	statuses, err := disruption.Status(disruption.Fleet{Budgets: budgets(b)}, time.Time{})
	require.NoError(t, err)
	assert.Zero(t, b.Status.Conditions[0].LastTransitionTime, "the argument is left alone")
	b.Status = statuses[0]
	assert.Empty(t, disruption.Validate(&b))
	assert.Zero(t, b.Status.Conditions[0].LastTransitionTime.Unix())
}

func TestLongListsOfNamesAreCapped(t *testing.T) {
	fleet := disruption.Fleet{Budgets: budgets(budget("default", 1)), Members: members("waiter")}
	for i := range 25 {
		fleet.Members = append(fleet.Members, disruption.Member{Name: fmt.Sprintf("m%02d", i)})
	}
	result, err := disruption.Sweep(fleet, noon)
	require.NoError(t, err)
	assert.Contains(t, result.Budgets[0].Conditions[0].Message, "m09 and 15 more")
	assert.Len(t, result.Budgets[0].Out, 25)
	assert.Len(t, result.Waiting[0].Reasons[0].Machines, 10)
}

func TestPlannersRefuseAnInvalidFleet(t *testing.T) {
	for want, fleet := range map[string]disruption.Fleet{
		"field/range spec.maxUnavailable":    {Budgets: budgets(budget("a", -1))},
		"field/required spec.maxUnavailable": {Budgets: budgets(disruption.MachineDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: "a"}})},
		"field/required metadata.name":       {Budgets: budgets(budget("", 1))},
		"object/ambiguous metadata.name":     {Budgets: budgets(budget("a", 1), budget("a", 2))},
		"object/ambiguous members[2].name":   {Members: members("a", "b", "a")},
		"field/required members[0].name":     {Members: []disruption.Member{{}}},
	} {
		_, sweepErr := disruption.Sweep(fleet, noon)
		_, statusErr := disruption.Status(fleet, noon)
		_, _, mayGoErr := disruption.MayGo(fleet, "a", noon)
		_, forecastErr := disruption.Forecast(fleet, disruption.ForecastOptions{})
		for _, err := range []error{sweepErr, statusErr, mayGoErr, forecastErr} {
			var invalid *finding.InvalidError
			require.ErrorAs(t, err, &invalid, want)
			assert.Equal(t, []string{want}, testkit.Places(invalid.Findings))
		}
	}
}

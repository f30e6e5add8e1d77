package disruption_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/machinespec/machinespec/disruption"
)

const operator = "liken.sh/machine-operator"

var noon = time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)

// labels reads "key=value" pairs.
func labels(pairs ...string) map[string]string {
	set := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		set[key] = value
	}
	return set
}

func budget(name string, limit int64, pairs ...string) disruption.MachineDisruptionBudget {
	return disruption.MachineDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       disruption.BudgetSpec{MaxUnavailable: &limit, Selector: &metav1.LabelSelector{MatchLabels: labels(pairs...)}},
	}
}

func budgets(all ...disruption.MachineDisruptionBudget) []disruption.MachineDisruptionBudget {
	return all
}

// members reads one member from each line: its name, then labels and traits.
// Each is available and has an open request unless a trait says otherwise.
func members(lines ...string) []disruption.Member {
	var all []disruption.Member
	for _, line := range lines {
		words := strings.Fields(line)
		m := disruption.Member{Name: words[0], Labels: map[string]string{}, Available: true, Requested: true, RequestedSince: noon}
		for _, word := range words[1:] {
			addTrait(&m, word)
		}
		all = append(all, m)
	}
	return all
}

func addTrait(m *disruption.Member, word string) {
	switch word {
	case "leader":
		m.Leader = true
	case "down":
		m.Available = false
	case "idle":
		m.Requested = false
	case "unapproved":
		m.AwaitsApproval = true
	case "downloading":
		m.Downloading = true
	case "pauses":
		m.Pauses = true
	case "turn":
		m.HoldsTurn, m.GrantedAt = true, noon
	case "pending":
		m.HoldsTurn, m.GrantPending = true, true
	case "withdrawn":
		m.HoldsTurn, m.GrantPending, m.GrantWithdrawn = true, true, true
	case "statusless":
		m.Available, m.NoStatus = false, true
	case "undated":
		m.RequestedSince = time.Time{}
	default:
		if key, value, ok := strings.Cut(word, "="); ok {
			m.Labels[key] = value
		} else if offset, err := time.ParseDuration(word); err == nil {
			m.RequestedSince = noon.Add(offset)
		} else {
			panic("unknown trait " + word)
		}
	}
}

// brief returns each reason as "Cause budget machines...".
func brief(reasons []disruption.Reason) []string {
	var lines []string
	for _, r := range reasons {
		lines = append(lines, strings.Join(strings.Fields(string(r.Cause)+" "+r.Budget+" "+strings.Join(r.Machines, " ")), " "))
	}
	return lines
}

func briefWaits(waits []disruption.Wait) map[string][]string {
	byMachine := map[string][]string{}
	for _, wait := range waits {
		byMachine[wait.Machine] = brief(wait.Reasons)
	}
	return byMachine
}

func fromYAML[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &value))
	return value
}

func toJSON(t require.TestingT, value any) []byte {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return data
}

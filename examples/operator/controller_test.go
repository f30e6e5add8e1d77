package main

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/machinespec/machinespec/disruption"
)

// cluster is a client that lists fixed objects and records writes. The tests in
// test/apiserver run the operator against a real server.
type cluster struct {
	client.Client
	budgets   []disruption.MachineDisruptionBudget
	machines  []disruption.Machine
	clusters  []disruption.Cluster
	createErr error

	created []string
	patched map[string]disruption.BudgetStatus
}

func (c *cluster) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	switch list := list.(type) {
	case *disruption.MachineDisruptionBudgetList:
		list.Items = c.budgets
	case *disruption.MachineList:
		list.Items = c.machines
	case *disruption.ClusterList:
		list.Items = c.clusters
	}
	return nil
}

func (c *cluster) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	c.created = append(c.created, object.GetName())
	return c.createErr
}

func (c *cluster) Status() client.SubResourceWriter { return statusWriter{cluster: c} }

type statusWriter struct {
	client.SubResourceWriter
	cluster *cluster
}

func (w statusWriter) Patch(_ context.Context, object client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
	data, err := patch.Data(object)
	var sent disruption.MachineDisruptionBudget
	err = errors.Join(err, json.Unmarshal(data, &sent))
	w.cluster.patched[object.GetName()] = sent.Status
	return err
}

func (c *cluster) reconcile(ctx context.Context) error {
	c.created, c.patched = nil, map[string]disruption.BudgetStatus{}
	_, err := (&reconciler{c}).Reconcile(ctx, ctrl.Request{})
	return err
}

func budget(name string, limit int64) disruption.MachineDisruptionBudget {
	return disruption.MachineDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       disruption.BudgetSpec{MaxUnavailable: &limit},
	}
}

func TestCurrentStatusIsNotWrittenAgain(t *testing.T) {
	c := &cluster{budgets: []disruption.MachineDisruptionBudget{budget("default", 1)}}
	require.NoError(t, c.reconcile(t.Context()))
	require.Contains(t, c.patched, "default")

	c.budgets[0].Status = c.patched["default"]
	require.NoError(t, c.reconcile(t.Context()))
	assert.Empty(t, c.patched)
	assert.Empty(t, c.created)
}

func TestOneFailureHoldsUpNoOtherBudget(t *testing.T) {
	c := &cluster{
		budgets:   []disruption.MachineDisruptionBudget{budget("invalid", -1), budget("web", 2)},
		machines:  []disruption.Machine{{ObjectMeta: metav1.ObjectMeta{Name: "web-1"}, Status: disruption.MachineStatus{Phase: "Lost"}}},
		createErr: errors.New("the webhook is down"),
	}
	require.ErrorIs(t, c.reconcile(t.Context()), c.createErr)
	assert.Equal(t, []string{"default"}, c.created)
	assert.NotContains(t, c.patched, "invalid")
	assert.EqualValues(t, 1, c.patched["web"].Unavailable)
}

func TestTwoClustersAreNotGuessedAt(t *testing.T) {
	c := &cluster{budgets: []disruption.MachineDisruptionBudget{budget("default", 1)}, clusters: make([]disruption.Cluster, 2)}
	require.ErrorContains(t, c.reconcile(t.Context()), "2 Clusters")
	assert.Empty(t, c.patched)
}

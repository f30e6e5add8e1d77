package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/machinespec/machinespec/disruption"
)

// addController runs on the leader. Any change can move any budget's counts, so all
// events share one key, and a burst of them makes one pass.
func addController(mgr ctrl.Manager) error {
	fleet := ctrl.Request{NamespacedName: types.NamespacedName{Name: "fleet"}}
	recount := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request {
		return []ctrl.Request{fleet}
	})
	// An empty cluster has no events, and still needs its default budget.
	atStart := source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		queue.Add(fleet)
		return nil
	})
	return ctrl.NewControllerManagedBy(mgr).Named("budgets").
		Watches(&disruption.MachineDisruptionBudget{}, recount).
		Watches(&disruption.Machine{}, recount).
		Watches(&disruption.Cluster{}, recount).
		Watches(&disruption.Disruption{}, recount).
		WatchesRawSource(atStart).
		Complete(&reconciler{mgr.GetClient()})
}

type reconciler struct{ client client.Client }

// Reconcile brings every budget up to date. One that fails holds up no other.
func (r *reconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	var budgets disruption.MachineDisruptionBudgetList
	if err := r.client.List(ctx, &budgets); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(r.ensureDefault(ctx, budgets.Items), r.count(ctx, budgets.Items))
}

func (r *reconciler) ensureDefault(ctx context.Context, budgets []disruption.MachineDisruptionBudget) error {
	if slices.ContainsFunc(budgets, func(b disruption.MachineDisruptionBudget) bool { return b.Name == disruption.DefaultBudgetName }) {
		return nil
	}
	return client.IgnoreAlreadyExists(r.client.Create(ctx, disruption.DefaultBudget(), client.FieldOwner(name)))
}

func (r *reconciler) count(ctx context.Context, budgets []disruption.MachineDisruptionBudget) error {
	fleet, err := r.fleet(ctx)
	if err != nil {
		return err
	}
	var errs []error
	for i := range budgets {
		// Counts do not depend on other budgets, and an invalid one would fail them all.
		fleet.Budgets = budgets[i : i+1]
		statuses, err := disruption.Status(fleet, time.Now())
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Leaving the status of an invalid budget as it is", "budget", budgets[i].Name)
			continue
		}
		errs = append(errs, r.patchStatus(ctx, &budgets[i], statuses[0]))
	}
	return errors.Join(errs...)
}

func (r *reconciler) fleet(ctx context.Context) (disruption.Fleet, error) {
	var machines disruption.MachineList
	var clusters disruption.ClusterList
	var requests disruption.DisruptionList
	if err := errors.Join(r.client.List(ctx, &machines), r.client.List(ctx, &clusters), r.client.List(ctx, &requests)); err != nil {
		return disruption.Fleet{}, err
	}
	related := disruption.Related{Machines: machines.Items, Disruptions: requests.Items}
	switch len(clusters.Items) {
	case 0:
	case 1:
		related.Cluster = &clusters.Items[0]
	default:
		return disruption.Fleet{}, fmt.Errorf("there are %d Clusters, and the Machines could belong to any", len(clusters.Items))
	}
	return disruption.NewFleet(nil, related)
}

// patchStatus applies the counts and our one condition on the server, which keeps
// every other field and condition. Writing the struct back would lose what it lacks.
func (r *reconciler) patchStatus(ctx context.Context, budget *disruption.MachineDisruptionBudget, status disruption.BudgetStatus) error {
	if equality.Semantic.DeepEqual(budget.Status, status) {
		return nil
	}
	status.Conditions = slices.DeleteFunc(status.Conditions,
		func(c metav1.Condition) bool { return c.Type != disruption.ConditionDisruptionAllowed })
	patch, err := json.Marshal(map[string]any{
		"apiVersion": disruption.GroupVersion.String(),
		"kind":       "MachineDisruptionBudget",
		"metadata":   metav1.ObjectMeta{Name: budget.Name, ResourceVersion: budget.ResourceVersion},
		"status":     status,
	})
	if err != nil {
		return err
	}
	err = r.client.Status().Patch(ctx, budget, client.RawPatch(types.ApplyPatchType, patch), client.FieldOwner(name),
		client.ForceOwnership)
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // The cache is behind. The event that catches it up starts another pass.
	}
	return err
}

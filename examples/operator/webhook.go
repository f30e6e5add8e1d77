package main

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/machinespec/machinespec/adapter/admission"
	"github.com/machinespec/machinespec/disruption"
)

// addWebhook serves the webhook from every replica, leader or not.
func addWebhook(mgr ctrl.Manager) error {
	webhook, err := admission.New(admission.Config{
		Related: func(ctx context.Context, object *unstructured.Unstructured) ([]runtime.Object, error) {
			if object.GetKind() != "Disruption" {
				return nil, nil
			}
			var machines disruption.MachineList
			err := mgr.GetClient().List(ctx, &machines)
			return []runtime.Object{&machines}, err
		},
	})
	if err != nil {
		return err
	}
	mgr.GetWebhookServer().Register("/validate", webhook)
	return nil
}

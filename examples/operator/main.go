// Command operator is a small operator built on machinespec. It serves the admission
// webhook, keeps the status of each MachineDisruptionBudget current, and creates the
// default budget when it is missing. It grants no reboot turns.
//
// It is for a test cluster: on a liken cluster, liken's own operator does this work.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/machinespec/machinespec/disruption"
)

// name is that of the operator's Lease, and of the manager of the fields that it writes.
const name = "machinespec-operator"

func main() {
	var serving webhook.Options
	flag.StringVar(&serving.Host, "webhook-host", "127.0.0.1", "the `address` that the webhook listens on")
	flag.IntVar(&serving.Port, "webhook-port", webhook.DefaultPort, "the `port` that the webhook listens on")
	flag.StringVar(&serving.CertDir, "cert-dir", "", "the `folder` with the webhook's tls.crt and tls.key")
	namespace := flag.String("namespace", "machinespec-system", "the `namespace` of the leader's Lease")
	flag.Parse()

	ctrl.SetLogger(klog.Background())
	if err := run(ctrl.SetupSignalHandler(), serving, *namespace); err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, serving webhook.Options, namespace string) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := disruption.AddToScheme(scheme); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Metrics:                       metrics.Options{BindAddress: "0"},
		WebhookServer:                 webhook.NewServer(serving),
		LeaderElection:                true,
		LeaderElectionID:              name,
		LeaderElectionNamespace:       namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return err
	}
	if err := addWebhook(mgr); err != nil {
		return err
	}
	if err := addController(mgr); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

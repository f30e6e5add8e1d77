// Package apiserver tests machinespec against a real kube-apiserver and kubectl.
//
// Each test starts a server of its own on 127.0.0.1. KUBEBUILDER_ASSETS names the
// folder with kube-apiserver, etcd and kubectl, and MACHINESPEC_CRDS the one with the
// upstream CRDs. A test skips when one that it needs is not set.
package apiserver

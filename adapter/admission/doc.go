// Package admission is a validating webhook for the Kubernetes kinds that
// machinespec checks. It speaks admission.k8s.io/v1 and needs only net/http.
//
//	webhook, err := admission.New(admission.Config{})
//	if err != nil {
//		return err
//	}
//	mux.Handle("/validate", webhook)
//
// Errors deny a create or an update, each as a cause with its field. Warnings reach
// the client, and notes are left out. An update is not refused for an error that the
// stored object already has: that comes back as a warning, so that the object can
// still be labelled, mended bit by bit, and rid of its finalizers.
//
// Deletes, subresources such as status, and other kinds are allowed unchecked.
// The handler has no side effects. TLS and timeouts are the server's job.
package admission

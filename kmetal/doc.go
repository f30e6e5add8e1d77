// Package kmetal validates a Clastix KMetal object and the values of its operator's
// chart, and works out what a spec implies: objects, addresses and status.
//
//	platform, findings := kmetal.Parse(data)
//	if err := findings.Err(); err != nil {
//		return err
//	}
//	related := kmetal.Related{Nodes: nodes, StorageClasses: classes}
//	findings = kmetal.Validate(platform, related)
//	preview, err := kmetal.Render(platform, related, kmetal.RenderOptions{})
//
// kMetal's CRD and operator are not public. The rules follow its reference document
// and the source of the components that it configures.
//
// The types keep only the fields that they declare, so patch objects in a cluster
// and never write these back whole.
package kmetal

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object paths=.

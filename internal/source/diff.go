package source

import (
	"encoding/json"
	"slices"

	"github.com/machinespec/machinespec/internal/secrets"
)

// Difference is one value in which two documents differ.
type Difference struct {
	Path string
	// Old and New are JSON, or nil where the value is absent.
	Old, New json.RawMessage
}

// Diff returns the differences between two documents, by path. Unless showSecrets is set,
// a secret that differs is listed with a mask for its values.
func Diff(old, next *Node, showSecrets bool) []Difference {
	d := differ{showSecrets: showSecrets}
	d.compare(old, next, false)
	return d.differences
}

type differ struct {
	showSecrets bool
	trail       Trail
	differences []Difference
}

// compare takes nil for a value that is absent.
func (d *differ) compare(old, next *Node, secret bool) {
	switch {
	case old == nil || next == nil || old.Kind != next.Kind:
	case old.Kind == Map:
		d.compareMaps(old, next, secret)
		return
	case old.Kind == List:
		for i := range max(len(old.Items), len(next.Items)) {
			d.trail.Index(i)
			d.compare(old.item(i), next.item(i), secret)
			d.trail.Pop()
		}
		return
	case old.Text == next.Text || old.Kind != String && old.Literal() == next.Literal():
		return
	}
	difference := Difference{Old: d.show(old, secret), New: d.show(next, secret)}
	if path := d.trail.Path(); path != nil {
		difference.Path = path.String()
	}
	d.differences = append(d.differences, difference)
}

func (n *Node) item(i int) *Node {
	if i >= len(n.Items) {
		return nil
	}
	return &n.Items[i]
}

func (d *differ) compareMaps(old, next *Node, secret bool) {
	type pair struct {
		sides  [2]*Node
		secret bool
	}
	pairs := map[string]pair{}
	var keys []string
	for side, n := range []*Node{old, next} {
		for i := range n.Items {
			entry := &n.Items[i]
			p := pairs[entry.Key]
			p.sides[side], p.secret = entry, p.secret || n.isMasked(entry)
			pairs[entry.Key], keys = p, append(keys, entry.Key)
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		d.trail.Field(key)
		d.compare(pairs[key].sides[0], pairs[key].sides[1], secret || pairs[key].secret)
		d.trail.Pop()
	}
}

func (d *differ) show(n *Node, secret bool) json.RawMessage {
	switch {
	case n == nil:
		return nil
	case d.showSecrets:
		return n.AppendJSON(nil)
	case secret:
		return appendJSONString(nil, secrets.Mask)
	}
	masked := n.Clone()
	masked.Mask()
	return masked.AppendJSON(nil)
}

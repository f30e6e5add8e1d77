package machinespec

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/source"
)

// This file compares two versions of an object by what they mean.

func (v versions) differences() []source.Difference {
	if v.latest().object.Kind == "Secret" {
		return secretDifferences(v.old.secretValues(), v.next.secretValues())
	}
	if v.old == nil || v.next == nil {
		return nil
	}
	r := v.next.values[0].row
	was, now := v.old.as(r), v.next.as(r)
	wasWritten, nowWritten := v.old.written(), v.next.written()
	if string(wasWritten.AppendJSON(nil)) == string(nowWritten.AppendJSON(nil)) {
		return nil
	}
	// A typed value lacks what its struct does not have, and what did not fit.
	if r.related || !was.isWhole() || !now.isWhole() {
		return source.DiffItems(r.meaning(wasWritten), r.meaning(nowWritten), r.secretKeys()...)
	}
	all := source.DiffItems(r.meaningOf(was.value, wasWritten), r.meaningOf(now.value, nowWritten), r.secretKeys()...)
	// A default that follows another field changes with it, and is no news.
	inOld, inNext := source.Finder{Root: wasWritten}, source.Finder{Root: nowWritten}
	written := slices.DeleteFunc(slices.Clone(all), func(d source.Difference) bool {
		_, wasThere := inOld.Find(d.Path)
		_, isThere := inNext.Find(d.Path)
		return !wasThere && !isThere
	})
	if len(written) == 0 {
		return all
	}
	return written
}

func (t *typed) isWhole() bool { return !t.misfit && !t.result.Findings.HasErrors() }

// written returns a copy of the document's values.
func (d *document) written() *source.Node {
	if d.root != nil {
		return d.root.Clone()
	}
	return d.nodes()
}

func (r *row) meaningOf(value any, written *source.Node) *source.Node {
	if r.normalize != nil {
		value = r.normalize(value)
	}
	root, err := source.FromValue(value)
	if err != nil {
		return r.meaning(written)
	}
	addOpenKeys(root, written, decode.TypeOf(r.goType), false)
	return r.meaning(root)
}

// addOpenKeys copies to n the written keys that an open field allows, and its struct does not have.
func addOpenKeys(n, written *source.Node, t *decode.Type, open bool) {
	t = t.Indirect()
	if t.Opaque || n == nil || n.Kind != written.Kind {
		return
	}
	for i := range written.Items {
		item := &written.Items[i]
		switch f := t.Field(item.Key); {
		case t.Kind == reflect.Slice && i < len(n.Items):
			addOpenKeys(&n.Items[i], item, t.Elem, open)
		case t.Kind == reflect.Map:
			addOpenKeys(n.Get(item.Key), item, t.Elem, open)
		case f != nil:
			isOpen := f.Open || open && !f.Strict && !f.Lenient
			if isOpen && f.Type.Kind == reflect.Struct && n.Get(f.Name) == nil { // Go leaves it out if it has no other keys.
				n.Set(f.Name, source.Node{Kind: source.Map})
			}
			addOpenKeys(n.Get(f.Name), item, f.Type, isOpen)
		case open && t.Kind == reflect.Struct:
			n.Set(item.Key, *item.Clone())
		}
	}
}

// meaning takes out of root what says nothing about the object.
func (r *row) meaning(root *source.Node) *source.Node {
	if r.apiVersion != "" {
		for _, key := range []string{"apiVersion", "kind", "status"} {
			root.Delete(key)
		}
		metadata := source.Node{Kind: source.Map}
		for _, key := range []string{"labels", "annotations"} {
			own := slices.DeleteFunc(root.Get("metadata", key).Entries(), func(entry source.Node) bool { return isSetByTools(entry.Key) })
			metadata.Set(key, source.Node{Kind: source.Map, Items: own})
		}
		root.Set("metadata", metadata)
	}
	dropDefaults(root, decode.TypeOf(r.goType), r.apiVersion != "")
	return root
}

// isSetByTools knows the labels and annotations with which kubectl, Helm, Flux, Argo CD and controllers keep their books.
func isSetByTools(key string) bool {
	return strings.HasPrefix(key, "meta.helm.sh/") || strings.HasPrefix(key, "deployment.kubernetes.io/") || slices.Contains([]string{
		"kubectl.kubernetes.io/last-applied-configuration", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance",
		"kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace", "helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace",
	}, key)
}

// dropDefaults takes out the values that equal their default tag, the structs that are then
// empty, and with nulls set, those too. In chart values a null means something. t may be nil.
func dropDefaults(n *source.Node, t *decode.Type, nulls bool) {
	for t != nil && t.Kind == reflect.Pointer {
		t = t.Elem
	}
	kept := n.Items[:0]
	for _, item := range n.Items {
		var inner *decode.Type
		byDefault, hasDefault := "", false
		if t != nil && t.Kind != reflect.Struct {
			inner = t.Elem
		} else if t != nil {
			if i := slices.IndexFunc(t.Fields, func(f decode.Field) bool { return f.Name == item.Key }); i >= 0 {
				inner = t.Fields[i].Type
				byDefault, hasDefault = t.Fields[i].Tag.Lookup("default")
			}
		}
		dropDefaults(&item, inner, nulls)
		isEmptyStruct := item.Kind == source.Map && len(item.Items) == 0 && inner != nil && inner.Kind == reflect.Struct
		isDefault := hasDefault && !item.IsCollection() && item.Kind != source.Null && item.Text == byDefault
		if n.Kind != source.Map || !isEmptyStruct && !isDefault && (!nulls || item.Kind != source.Null) {
			kept = append(kept, item)
		}
	}
	n.Items = kept
}

// secretValue is unknown if it is encrypted or filled in later.
type secretValue struct {
	text    string
	unknown bool
}

func (d *document) secretValues() map[string]secretValue {
	if d == nil {
		return nil
	}
	values, root := map[string]secretValue{}, d.written()
	for _, key := range []string{"data", "stringData"} {
		for _, entry := range root.Get(key).Entries() {
			value := secretValue{entry.Text, d.isSealed() && d.values[0].result.Touches(key+"."+entry.Key) || strings.HasPrefix(entry.Text, "ENC[")}
			if decoded, err := base64.StdEncoding.DecodeString(entry.Text); key == "data" && err == nil {
				value.text = string(decoded)
			}
			values[entry.Key] = value
		}
	}
	return values
}

// secretDifferences cannot compare a value with its encrypted form.
func secretDifferences(old, next map[string]secretValue) (differences []source.Difference) {
	keys := slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(next)))
	slices.Sort(keys)
	masked := map[bool]json.RawMessage{true: json.RawMessage(strconv.Quote(secrets.Mask))}
	for _, key := range slices.Compact(keys) {
		was, wasThere := old[key]
		now, isThere := next[key]
		if wasThere != isThere || was.unknown == now.unknown && was.text != now.text {
			differences = append(differences, source.Difference{Path: field.NewPath("data").Key(source.KeyName(key)).String(), Old: masked[wasThere], New: masked[isThere]})
		}
	}
	return differences
}

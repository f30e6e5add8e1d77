package apiserver

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// mutation is one change to a value, and what the whole value then is.
type mutation struct {
	path   *field.Path
	change string
	result any
}

func (m mutation) String() string { return fmt.Sprintf("%s: %.60s", m.path, m.change) }

// mutations returns value with each small change, at every depth. The results share
// their unchanged parts with it.
func mutations(value any, path *field.Path) []mutation {
	return slices.Concat(replacements(value, path), inMap(value, path), inList(value, path))
}

// lengthLimits are those of the CRD's strings, and that of a name.
var lengthLimits = []int{63, 64, 80, 245, 253, 256, 512}

// otherChoices are the values that may stand in for each other, by key.
var otherChoices = map[string][]any{
	"state":    {"Active", "Inactive"},
	"type":     {"RollingUpdate", "OnDelete", "Recreate", "ID", "ARN", "Filters"},
	"platform": {"AWS", "Azure", "GCP", "Nutanix", "OpenStack", "VSphere", "BareMetal", "None"},
}

// otherMembers are the keys that a union may be given beside its own, by the union's key.
var otherMembers = map[string]object{
	"subnet": {"id": "subnet-1", "arn": "", "filters": []any{}},
	"failureDomains": {
		"aws": []any{}, "azure": []any{object{"zone": "1"}}, "gcp": []any{object{"zone": "a"}},
		"nutanix": []any{object{"name": "a"}}, "openstack": []any{}, "vsphere": []any{object{"name": "a"}},
	},
}

func lastKey(path *field.Path) string {
	text := path.String()
	return text[strings.LastIndex(text, ".")+1:]
}

func replacements(value any, path *field.Path) []mutation {
	others := []any{nil}
	switch value := value.(type) {
	case string:
		others = append(others, 7, "", "ab", "a b", "a:b", "-"+value+".", strings.ToUpper(value))
		others = append(others, otherChoices[lastKey(path)]...)
		for _, limit := range lengthLimits {
			others = append(others, strings.Repeat("a", limit+1))
		}
	case float64:
		others = append(others, "3", -1, 0, 1, 4, 5, 3.5, 1<<32+3)
	case bool:
		others = append(others, "true", !value)
	case object:
		others = append(others, "text", []any{}, object{})
	case []any:
		others = append(others, "text", []any{}, object{})
	}
	var all []mutation
	for _, other := range others {
		change := fmt.Sprintf("set to %#v", other)
		if text, ok := other.(string); ok && len(text) > 40 {
			change = fmt.Sprintf("set to %d characters", len(text))
		}
		all = append(all, mutation{path, change, other})
	}
	return all
}

func inMap(value any, path *field.Path) []mutation {
	original, ok := value.(object)
	if !ok {
		return nil
	}
	with := func(key string, value any) object {
		changed := maps.Clone(original)
		changed[key] = value
		return changed
	}
	all := []mutation{{path, "add an unknown key", with("surplus", true)}}
	members := otherMembers[lastKey(path)]
	for _, key := range sortedKeys(members) {
		all = append(all, mutation{path, "add " + key, with(key, members[key])})
	}
	for _, key := range sortedKeys(original) {
		without := maps.Clone(original)
		delete(without, key)
		all = append(all, mutation{path.Child(key), "remove", without})
		for _, m := range mutations(original[key], path.Child(key)) {
			all = append(all, mutation{m.path, m.change, with(key, m.result)})
		}
	}
	return all
}

func inList(value any, path *field.Path) []mutation {
	original, _ := value.([]any)
	var all []mutation
	for i, item := range original {
		all = append(all, mutation{path.Index(i), "repeat", append(slices.Clone(original), item)})
		for _, m := range mutations(item, path.Index(i)) {
			all = append(all, mutation{m.path, m.change, slices.Replace(slices.Clone(original), i, i+1, m.result)})
			if m.change == `set to "ab"` {
				// Entries with one key clash even when their other fields differ.
				all = append(all, mutation{m.path, "repeat the item with this " + m.change, append(slices.Clone(original), m.result)})
			}
		}
	}
	return all
}

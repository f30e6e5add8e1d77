package machinespec

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/tree"
)

// typeMeta is what a document says it is.
type typeMeta struct{ apiVersion, kind string }

// kinds returns the entries of the table that t names, or plainly means to name. In
// the second case the findings say what is off.
func (t typeMeta) kinds() ([]*kind, finding.List) {
	for _, matches := range []func(*kind) bool{t.names, t.means} {
		var found []*kind
		for _, r := range table() {
			for i := range r.kinds {
				if k := &r.kinds[i]; k.APIVersion != "" && matches(k) && (found == nil || found[0].gvk == k.gvk) {
					found = append(found, k)
				}
			}
		}
		if found != nil {
			return found, t.mistakes(found[0])
		}
	}
	return nil, nil
}

func (t typeMeta) names(k *kind) bool { return t.kind == k.Name && t.servedBy(k) }

func (t typeMeta) servedBy(k *kind) bool {
	group, version, _ := strings.Cut(t.apiVersion, "/")
	return t.apiVersion == k.APIVersion || k.onlyRead && group == k.gvk.Group && version != ""
}

// means is true of letter case, a wrong or missing version, and a slip of one
// letter. Other API groups have kinds of the same names.
func (t typeMeta) means(k *kind) bool {
	t = typeMeta{plain(t.apiVersion), plain(t.kind)}
	group, _, hasVersion := strings.Cut(t.apiVersion, "/")
	noGroup := !hasVersion && !strings.Contains(group, ".")
	if strings.EqualFold(t.kind, k.Name) {
		return noGroup || group == k.gvk.Group || !k.onlyRead && oneSlip(group, k.gvk.Group)
	}
	return (t.apiVersion == k.APIVersion || group == k.gvk.Group && group != "") && oneSlip(t.kind, strings.ToLower(k.Name))
}

// plain undoes what does not show: letter case, full-width letters and stray spaces.
func plain(text string) string { return strings.ToLower(strings.TrimSpace(width.Fold.String(text))) }

func oneSlip(a, b string) bool {
	if len(a) > len(b)+1 {
		return false
	}
	// Two letters that change places count as two edits.
	distance := levenshtein.ComputeDistance(a, b)
	return distance == 1 || distance == 2 && len(b) > 10
}

// listOf returns the type of n's items, if n is a list. A kind such as AllowList that
// has no items is an object like any other.
func (t typeMeta) listOf(n *tree.Node) (item typeMeta, isList bool) {
	end := len(t.kind) - len("List")
	if end < 0 || !strings.EqualFold(t.kind[end:], "List") {
		return typeMeta{}, false
	}
	item = typeMeta{t.apiVersion, t.kind[:end]}
	ours, _ := item.kinds()
	return item, end == 0 || n.Get("items") != nil || ours != nil
}

func (t typeMeta) missingKind() finding.List {
	if t.kind != "" || t.apiVersion == "" || !slices.ContainsFunc(Kinds(), func(k Kind) bool { return k.APIVersion == t.apiVersion }) {
		return nil
	}
	return finding.List{rules.NoKind.At(field.NewPath("kind"), "this %s document has no kind, so it is skipped", t.apiVersion)}
}

func (t typeMeta) mistakes(k *kind) finding.List {
	var findings finding.List
	if path := field.NewPath("apiVersion"); t.apiVersion == "" {
		findings = append(findings, rules.WrongKind.At(path, "apiVersion is missing, so kubectl refuses the %s", k.Name).
			WithHint("add apiVersion: %s", k.APIVersion))
	} else if !t.servedBy(k) {
		findings = append(findings, rules.WrongKind.At(path, "apiVersion %q has no %s", t.apiVersion, k.Name).
			WithHint("write apiVersion: %s", k.APIVersion))
	}
	if t.kind != k.Name {
		findings = append(findings, rules.WrongKind.At(field.NewPath("kind"), "kind %q is not exactly %s, so the API server refuses it", t.kind, k.Name).
			WithHint("write kind: %s", k.Name))
	}
	return findings
}

package machinespec

import (
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/width"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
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

// means is true of letter case, a wrong or missing version, and for checked kinds a
// slip of one letter. Other API groups have kinds of the same names.
func (t typeMeta) means(k *kind) bool {
	t = typeMeta{plain(t.apiVersion), plain(t.kind)}
	group, _, hasVersion := strings.Cut(t.apiVersion, "/")
	noGroup := !hasVersion && !strings.Contains(group, ".")
	switch {
	case strings.EqualFold(t.kind, k.Name):
		return noGroup || group == k.gvk.Group || !k.onlyRead && oneSlip(group, k.gvk.Group)
	case k.onlyRead:
		return false
	}
	return group == k.gvk.Group && oneSlip(t.kind, strings.ToLower(k.Name))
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

package admission

import (
	"regexp"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
)

// compare holds against a change only what it brings about. Both reports cover the
// related objects too, so the faults that those have anyway cancel out.
func compare(before, after machinespec.Report) verdict {
	was, now := list(before), list(after)
	old := inherited(was, now)
	// A report lists only so many errors for a document. Past that, counts must do.
	grew := after.Summary.Errors > before.Summary.Errors
	forgiveAll := !grew && before.Summary.Errors > len(was.Only(finding.Error))

	var v verdict
	for i, f := range now {
		own := f.Object == finding.Object{}
		switch {
		case f.Severity == finding.Error && !old[i] && !forgiveAll:
			v.errors = append(v.errors, f)
		case f.Severity == finding.Error && own:
			v.warnings = append(v.warnings, "existing error: "+f.String())
		case f.Severity == finding.Warning && (own || !old[i]):
			v.warnings = append(v.warnings, f.String())
		}
	}
	if grew && len(v.errors) == 0 {
		f := rules.TooManyFindings.At(nil, "the change takes the number of errors from %d to %d, too many to list", before.Summary.Errors, after.Summary.Errors)
		f.Severity = finding.Error
		v.errors = finding.List{f}
	}
	return v
}

func list(report machinespec.Report) finding.List {
	findings := make(finding.List, len(report.Findings))
	for i, f := range report.Findings {
		findings[i] = named(f)
	}
	return findings
}

// named gives a finding its object, unless that is the one under review.
func named(f machinespec.Finding) finding.Finding {
	if f.File != ownFile && f.Object == (finding.Object{}) {
		f.Object = finding.Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
	}
	return f.Finding
}

// identity includes the message, which names the value: one bad value in place of
// another is a new error.
type identity struct {
	object              finding.Object
	rule, path, message string
}

func inPlace(f finding.Finding) identity { return identity{f.Object, f.Rule, f.Path, f.Message} }

var listIndex = regexp.MustCompile(`\[\d+\]`)

// anywhereInList follows an item that has moved because another was added or removed.
func anywhereInList(f finding.Finding) identity {
	return identity{f.Object, f.Rule, listIndex.ReplaceAllString(f.Path, "[]"), listIndex.ReplaceAllString(f.Message, "[]")}
}

// inherited reports which of now were there before. Each old finding excuses one
// new one, so a copy of a bad item is still refused.
func inherited(was, now finding.List) []bool {
	spent, old := make([]bool, len(was)), make([]bool, len(now))
	for _, identify := range []func(finding.Finding) identity{inPlace, anywhereInList} {
		unspent := map[identity][]int{}
		for i, f := range was {
			if id := identify(f); !spent[i] {
				unspent[id] = append(unspent[id], i)
			}
		}
		for i, f := range now {
			if id := identify(f); !old[i] && len(unspent[id]) > 0 {
				old[i], spent[unspent[id][0]] = true, true
				unspent[id] = unspent[id][1:]
			}
		}
	}
	return old
}

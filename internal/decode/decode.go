// Package decode fills typed values from parsed documents, and reports every key
// and value that does not fit.
package decode

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/shape"
	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/trail"
	"github.com/machinespec/machinespec/internal/tree"
)

// Options say how to read a value. The zero value refuses unknown keys.
// A field's machinespec tag overrides them for what is inside that field.
type Options struct {
	// Lenient makes an unknown key a warning; Open passes over it.
	Lenient, Open bool
	// FoldCase matches keys in any letter case, with a warning.
	FoldCase bool
	// NumbersAsText takes a number for a string, with a warning.
	NumbersAsText bool
	// Path is where the value sits in its document.
	Path *field.Path
	// Kind, if set, is what apiVersion and kind must say when they are given.
	Kind schema.GroupVersionKind
}

// Result is what decoding found.
type Result struct {
	Findings finding.List
	// Unreadable says that nothing at all could be decoded.
	Unreadable bool
	// failed holds the paths that could not be decoded (true) and those above them (false).
	failed map[string]bool
}

// With returns the result's findings, followed by those of later that do not
// concern a value which could not be decoded.
func (r Result) With(later finding.List) finding.List {
	all := slices.Clone(r.Findings)
	for _, f := range later {
		if f.Object != (finding.Object{}) && !r.Unreadable || !r.Hides(f) {
			all = append(all, f)
		}
	}
	return all
}

// Outside returns those of the parser's findings that are not inside a value which
// could not be decoded. Such a value may be a script that was read as keys.
func (r Result) Outside(parsing finding.List) finding.List {
	return slices.DeleteFunc(slices.Clone(parsing), func(f finding.Finding) bool { return r.inFailed(f.Path) })
}

// Hides reports whether f, a finding in the decoded value, would only repeat a
// decoding failure.
func (r Result) Hides(f finding.Finding) bool {
	return r.Failed(f.Path) || slices.ContainsFunc(f.Related, func(path string) bool {
		_, touches := r.failed[dotted(path)]
		return touches || r.Failed(path)
	})
}

// Failed reports whether path is at or under a value that could not be decoded.
func (r Result) Failed(path string) bool {
	return r.Unreadable || r.failed != nil && (r.failed[dotted(path)] || r.inFailed(path))
}

func (r Result) inFailed(path string) bool {
	for parent := range trail.Parents(path) {
		if r.failed[dotted(parent)] {
			return true
		}
	}
	return false
}

var brackets = strings.NewReplacer("[", ".", "]", "")

// dotted lets paths compare equal, as the parser cannot tell a map's key from a field.
func dotted(path string) string { return brackets.Replace(path) }

func (r *Result) markFailed(path *field.Path) {
	if r.failed == nil {
		r.failed = map[string]bool{}
	}
	text := path.String()
	for parent := range trail.Parents(text) {
		if _, known := r.failed[dotted(parent)]; !known {
			r.failed[dotted(parent)] = false
		}
	}
	r.failed[dotted(text)] = true
}

// Node fills the value that into points to.
func Node[T any](n *tree.Node, into *T, opts Options) Result {
	d := decoder{trail: trail.Trail{Root: opts.Path}, numbersAsText: opts.NumbersAsText}
	if wrong := wrongKind(n, opts.Kind); wrong != nil {
		return Result{Findings: wrong, Unreadable: true}
	}
	d.value(n, reflect.ValueOf(into).Elem(), shape.Options{Lenient: opts.Lenient, Open: opts.Open, FoldCase: opts.FoldCase})
	return d.result
}

func wrongKind(n *tree.Node, want schema.GroupVersionKind) finding.List {
	if want.Empty() {
		return nil
	}
	for _, key := range [][2]string{{"kind", want.Kind}, {"apiVersion", want.GroupVersion().String()}} {
		if got := n.StringAt(key[0]); got != "" && got != key[1] {
			return finding.List{rules.WrongKind.At(field.NewPath(key[0]), "%s is %q, not %q", key[0], got, key[1])}
		}
	}
	return nil
}

// JSON fills into from raw JSON, such as an embedded provider spec.
func JSON[T any](raw []byte, into *T, opts Options) Result {
	return Document(tree.Parse(stream.Chunk{Text: string(raw), JSON: true}, tree.Limits{}), into, opts)
}

// Bytes fills into from a file that holds one YAML or JSON document.
func Bytes[T any](data []byte, into *T, opts Options) Result {
	return Document(Single(data), into, opts)
}

// Single parses a file that must hold exactly one document.
func Single(data []byte) tree.Document {
	chunks := stream.First(data, 2, tree.Limits{}.OrDefault().Bytes)
	switch {
	case len(chunks) == 0:
		return tree.Document{Findings: finding.List{rules.Syntax.At(nil, "the input holds no document")}}
	case len(chunks) > 1 && chunks[0].Text != "":
		return tree.Document{Findings: finding.List{rules.Syntax.At(nil, "one document is expected, but a second starts on line %d", chunks[1].Line)}}
	}
	return tree.Parse(chunks[0], tree.Limits{})
}

// Document fills into from what tree.Parse or Single returned.
func Document[T any](doc tree.Document, into *T, opts Options) Result {
	if doc.Root == nil {
		findings := doc.Findings.Under(opts.Path)
		if last := &findings[len(findings)-1]; doc.FailedAt.Line > 0 && opts.Path == nil {
			last.Message = fmt.Sprintf("line %d: %s", doc.FailedAt.Line, last.Message)
		}
		return Result{Findings: findings, Unreadable: true}
	}
	result := Node(doc.Root, into, opts)
	result.Findings = append(result.Outside(doc.Findings.Under(opts.Path)), result.Findings...)
	return result
}

// Parse reads one document and validates it, reporting each problem once.
// The value is nil if nothing could be read.
func Parse[T any](data []byte, opts Options, validate func(*T) finding.List) (*T, finding.List) {
	value := new(T)
	result := Bytes(data, value, opts)
	if result.Unreadable {
		return nil, result.Findings
	}
	return value, result.With(validate(value))
}

// Convert hands the JSON form of any object to parse.
func Convert[T any](object any, parse func([]byte) (*T, finding.List)) (*T, finding.List) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, finding.List{rules.Syntax.At(nil, "the %T has no JSON form: %v", object, err)}
	}
	return parse(data)
}

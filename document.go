package machinespec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/fields"
	"github.com/machinespec/machinespec/internal/places"
	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

// document is what is kept of one document once its nodes are gone.
type document struct {
	file   string
	object finding.Object
	// node is nil if the text did not parse; failedAt is then its place.
	node     *places.Node
	failedAt tree.Position
	values   []typed
	// findings are those of reading.
	findings finding.List
	// first is set on one document of each chunk, which answers for its comments.
	first bool
}

// typed is a document as one Go type.
type typed struct {
	kind   *kind
	value  any
	result decode.Result
}

// reader turns one chunk into documents: one, or the items of a list.
type reader struct {
	file      string
	as        *kind
	documents []*document
	skipped   int
}

func readChunk(file string, chunk stream.Chunk, limits tree.Limits, as *kind) reader {
	r := reader{file: file, as: as}
	parsed := tree.Parse(chunk, limits)
	if parsed.Root == nil {
		r.documents = []*document{{file: file, failedAt: parsed.FailedAt, findings: parsed.Findings}}
		return r
	}
	r.read(parsed.Root, places.New(chunk, parsed), typeMeta{}, parsed.Findings)
	if len(r.documents) > 0 {
		r.documents[0].first = true
	}
	return r
}

// read takes one value. The items of a typed list may leave their type to the list.
func (r *reader) read(n *tree.Node, at places.Node, implied typeMeta, findings finding.List) {
	meta := typeMeta{cmp.Or(n.StringAt("apiVersion"), implied.apiVersion), cmp.Or(n.StringAt("kind"), miscasedKind(n), implied.kind)}
	if item, isList := meta.listOf(n); isList {
		r.readList(n, at, item, findings)
		return
	}
	kinds, mistakes := meta.kinds()
	if meta.kind == "" && r.as != nil {
		kinds = []*kind{r.as}
	}
	if kinds == nil || kinds[0].foreign != nil && kinds[0].foreign(n) {
		r.skipped++
		// A repeated key among these may have hidden a document of ours.
		findings = slices.DeleteFunc(findings, func(f finding.Finding) bool {
			return !slices.Contains([]string{"", "kind", "apiVersion", "provider"}, f.Path)
		})
		r.keep(at, append(findings, meta.missingKind()...))
		return
	}

	metadata := n.Get("metadata")
	d := &document{file: r.file, node: &at, object: finding.Object{Kind: kinds[0].Name, Name: metadata.StringAt("name")}}
	if kinds[0].scope == fields.Namespaced {
		d.object.Namespace = metadata.StringAt("namespace")
	}
	var decoding finding.List
	for _, k := range kinds {
		value, result := k.decode(n)
		findings = result.Outside(findings)
		decoding = append(decoding, result.With(mistakes)...)
		if result.Findings = nil; !result.Unreadable {
			d.values = append(d.values, typed{k, value, result})
		}
	}
	d.findings = slices.Concat(findings, decoding)
	r.documents = append(r.documents, d)
}

// miscasedKind keeps "Kind:" from passing for a document with no kind.
func miscasedKind(n *tree.Node) string { return cmp.Or(n.StringAt("Kind"), n.StringAt("KIND")) }

func (r *reader) readList(n *tree.Node, at places.Node, implied typeMeta, findings finding.List) {
	byItem, own := splitByItem(findings)
	items := n.Get("items")
	isEnvelope := func(entry tree.Node) bool {
		return entry.Key == "apiVersion" || entry.Key == "kind" || entry.Key == "metadata"
	}
	if items == nil && len(slices.DeleteFunc(slices.Clone(n.Items), isEnvelope)) > 0 || items != nil && items.Kind != tree.List && items.Kind != tree.Null {
		own = append(own, rules.Type.At(field.NewPath("items"), "a List keeps its objects in a list under items"))
	}
	r.keep(at, own)
	if items == nil || items.Kind != tree.List || len(items.Items) == 0 {
		r.skipped++
		return
	}
	if implied.kind == "" {
		implied = typeMeta{}
	}
	for node := range at.Descend("items") {
		at = node
	}
	for i, item := range at.Items() {
		r.read(&items.Items[i], item, implied, byItem[i])
	}
}

// splitByItem hands each item of a list its findings, with paths that start at it.
func splitByItem(findings finding.List) (byItem map[int]finding.List, own finding.List) {
	byItem = map[int]finding.List{}
	for _, f := range findings {
		number, rest, _ := strings.Cut(strings.TrimPrefix(f.Path, "items["), "]")
		if i, err := strconv.Atoi(number); err == nil && strings.HasPrefix(f.Path, "items[") {
			f.Path = strings.TrimPrefix(rest, ".")
			byItem[i] = append(byItem[i], f)
		} else {
			own = append(own, f)
		}
	}
	return byItem, own
}

// keep holds on to findings that belong to no object of ours.
func (r *reader) keep(at places.Node, findings finding.List) {
	if len(findings) > 0 {
		r.documents = append(r.documents, &document{file: r.file, node: &at, findings: findings})
	}
}

// counts reports whether the document is one of the summary's documents.
func (d *document) counts() bool { return d.node == nil || d.object.Kind != "" }

// hides reports whether f would only repeat a failure to decode this document.
func (d *document) hides(f finding.Finding) bool {
	return slices.ContainsFunc(d.values, func(t typed) bool { return t.result.Hides(f) })
}

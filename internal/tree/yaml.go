package tree

import (
	"encoding/base64"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/machinespec/machinespec/internal/rules"
	"github.com/machinespec/machinespec/internal/stream"
)

// aliasFloor is the number of nodes to which aliases may always expand a document.
const aliasFloor = 10_000

// extent is the size of a value once its aliases are expanded.
type extent struct{ nodes, bytes, depth int }

type anchored struct {
	node Node
	extent
}

type yamlReader struct {
	*builder
	// anchors lets aliases share one converted value, so that refusing an alias
	// bomb costs no more than reading its text.
	anchors  map[*yaml.Node]anchored
	total    extent
	maxNodes int
	root     *yaml.Node
}

func (b *builder) parseYAML() Node {
	root, err := loadYAML(b.chunk.Text, b.limits.Depth)
	if err != nil {
		b.explainYAMLError(err)
		return Node{}
	}
	if root == nil {
		return Node{At: b.position(1, 1)}
	}
	if strings.Contains(b.chunk.Text, DirectivePrefix) {
		b.collectDirectives(root)
	}
	r := yamlReader{builder: b, root: root}
	node := r.value(root.Content[0])
	if b.failure == nil {
		b.askKubectlsParser()
	}
	return node
}

var (
	errTooDeep        = errors.New("too deep")
	errSecondDocument = errors.New("a second document starts here")
)

// depthLimit stops the parser early. It counts block and flow levels apart, so
// the reader checks their sum.
type depthLimit int

func (limit depthLimit) CheckDepth(depth int, _ *yaml.DepthContext) error {
	if depth > int(limit) {
		return errTooDeep
	}
	return nil
}

func (depthLimit) CheckAlias(_, _ int) error { return nil }

func loadYAML(text string, maxDepth int) (*yaml.Node, error) {
	loader, err := yaml.NewLoader(strings.NewReader(text), yaml.WithPlugin(depthLimit(maxDepth)))
	if err != nil {
		return nil, err
	}
	var root, second yaml.Node
	if err := loader.Load(&root); err != nil {
		return nil, ignoreEOF(err)
	}
	if err := loader.Load(&second); err != nil {
		return &root, ignoreEOF(err)
	}
	return nil, yaml.NewLoadError(yaml.ParserStage, errSecondDocument.Error(), yaml.Mark{Line: second.Line, Column: second.Column}, errSecondDocument)
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (b *builder) collectDirectives(n *yaml.Node) {
	for _, comment := range []string{n.HeadComment, n.LineComment, n.FootComment} {
		for line := range strings.Lines(comment) {
			if start := strings.LastIndex(line, DirectivePrefix); start >= 0 {
				b.directives = append(b.directives, strings.TrimSpace(line[start:]))
			}
		}
	}
	for _, child := range n.Content {
		b.collectDirectives(child)
	}
}

func (r *yamlReader) at(n *yaml.Node) Position { return r.position(n.Line, n.Column) }

func (r *yamlReader) value(n *yaml.Node) Node {
	switch {
	case r.failure != nil:
		return Node{}
	case n.Kind == yaml.AliasNode:
		return r.alias(n)
	case n.Anchor == "":
		return r.convert(n)
	}
	before := r.total
	r.total.depth = 0
	node := r.convert(n)
	if r.anchors == nil {
		r.anchors = map[*yaml.Node]anchored{}
	}
	r.anchors[n] = anchored{node, extent{r.total.nodes - before.nodes, r.total.bytes - before.bytes, r.total.depth - r.trail.Depth()}}
	r.total.depth = max(r.total.depth, before.depth)
	return node
}

func (r *yamlReader) alias(n *yaml.Node) Node {
	target, done := r.anchors[n.Alias]
	switch {
	case !done && n.Alias.Kind == yaml.ScalarNode: // The anchor is on a key.
		return r.value(n.Alias)
	case !done:
		r.fail(r.at(n), rules.Syntax.At(nil, "this alias stands inside the value that it refers to"))
		return Node{}
	case r.maxNodes == 0:
		r.maxNodes = max(aliasFloor, min(r.limits.AliasExpansion, 1<<20)*countNodes(r.root))
	}
	r.total.nodes += target.nodes
	r.total.bytes += target.bytes
	r.reach(r.trail.Depth()+target.depth, n)
	if r.total.nodes > r.maxNodes {
		r.fail(r.at(n), rules.Limit.At(nil, "aliases expand the document past the limit of %d times its nodes", r.limits.AliasExpansion))
	}
	if r.total.bytes > r.limits.Bytes || r.total.nodes > r.limits.values() {
		r.fail(r.at(n), rules.Limit.At(nil, "aliases expand the document past the limit of %s", stream.Size(r.limits.Bytes)))
	}
	return target.node
}

func countNodes(n *yaml.Node) int {
	count := len(n.Content)
	for _, child := range n.Content {
		count += countNodes(child)
	}
	return count
}

func (r *yamlReader) reach(depth int, n *yaml.Node) {
	r.total.depth = max(r.total.depth, depth)
	if depth > r.limits.Depth {
		r.tooDeep(r.at(n))
	}
}

func (r *yamlReader) count(n *yaml.Node) {
	r.total.nodes++
	r.total.bytes += len(n.Value)
}

func (r *yamlReader) convert(n *yaml.Node) Node {
	r.count(n)
	if n.Kind == yaml.ScalarNode {
		return r.scalar(n)
	}
	r.reach(r.trail.Depth()+1, n)
	if n.Kind == yaml.MappingNode {
		return r.mapping(n)
	}
	items := make([]Node, len(n.Content))
	for i, item := range n.Content {
		r.trail.Index(i)
		items[i] = r.value(item)
		r.trail.Pop()
	}
	return Node{Kind: List, At: r.at(n), Items: items}
}

func (r *yamlReader) scalar(n *yaml.Node) Node {
	node := Node{Kind: String, Text: n.Value, At: r.at(n)}
	switch {
	case n.Style&yaml.TaggedStyle != 0:
		return r.tagged(n, node)
	case n.Style == 0 && n.Tag != "!":
		node.Kind = resolve(n.Value).kind
	}
	if node.Kind == Invalid {
		r.report(rules.Type.At(r.trail.Path(), "%s is infinity or not-a-number to YAML, and JSON has neither", r.trail.Subject()).
			WithHint("put it in quotes if it is text"))
	}
	return node
}

func (r *yamlReader) tagged(n *yaml.Node, node Node) Node {
	meaning := resolve(n.Value)
	fits := true
	switch n.Tag {
	case "!!null":
		node.Kind, fits = Null, meaning.kind == Null
	case "!!bool":
		node.Kind, fits = Bool, meaning.kind == Bool
	case "!!int":
		node.Kind, fits = Int, meaning.kind == Int && !meaning.isFloat
	case "!!float":
		node.Kind, fits = meaning.kind, meaning.kind == Int || meaning.kind == Float
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(n.Value)
		node.Text, fits = string([]rune(string(data))), err == nil
	}
	if !fits {
		node.Kind = Invalid
		r.report(rules.Type.At(r.trail.Path(), "%s does not fit its tag %s", r.trail.Subject(), n.Tag).WithHint("remove the tag"))
	}
	return node
}

func (r *yamlReader) mapping(n *yaml.Node) Node {
	all := entries{items: make([]Node, 0, len(n.Content)/2)}
	for i := 0; i < len(n.Content) && r.failure == nil; i += 2 {
		written, value := n.Content[i], n.Content[i+1]
		r.count(written)
		if written.Value == "<<" && written.Tag == "!!merge" {
			r.merge(&all, value)
			continue
		}
		key, converted := r.key(written)
		r.trail.Field(key)
		if converted {
			r.report(rules.ConvertedKey.At(r.trail.Path(), "kubectl reads the key %s as %q", written.Value, key).
				WithHint("put it in quotes: %q", written.Value))
		}
		item := r.value(value)
		item.Key, item.KeyAt = key, r.at(written)
		r.add(&all, &item)
		r.trail.Pop()
	}
	return Node{Kind: Map, At: r.at(n), Items: all.items}
}

func (r *yamlReader) key(written *yaml.Node) (key string, converted bool) {
	n := written
	if n.Kind == yaml.AliasNode {
		n = n.Alias
		r.alias(written) // For its limits.
	}
	if n.Kind != yaml.ScalarNode {
		r.failSyntax(r.at(written), rules.Syntax.At(nil, "a key is a map or a list here, but JSON keys are strings"))
		return "", false
	}
	if n.Style&yaml.TaggedStyle != 0 {
		if node := r.scalar(n); node.Kind == String {
			return node.Text, false
		}
	} else if n.Style != 0 || n.Tag == "!" || !NeedsQuotes(n.Value) {
		return n.Value, false
	}
	key, ok := resolve(n.Value).key(n.Value)
	if !ok {
		r.failSyntax(r.at(written), rules.Syntax.At(nil, "this key is null or too large a number, which kubectl cannot turn into a string").
			WithHint("put it in quotes"))
	}
	return key, key != n.Value
}

// merge applies a "<<" entry. Of several maps in a list the first wins.
func (r *yamlReader) merge(all *entries, n *yaml.Node) {
	value := r.value(n)
	sources := []Node{value}
	if n.Kind == yaml.SequenceNode {
		sources = value.Items
	}
	for _, source := range slices.Backward(sources) {
		if source.Kind != Map {
			r.fail(r.at(n), rules.Syntax.At(nil, `the merge key "<<" needs a map or a list of maps`))
		}
		if r.failure != nil {
			return
		}
		for i := range source.Items {
			all.merge(&source.Items[i])
		}
	}
}

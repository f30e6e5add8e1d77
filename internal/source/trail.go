package source

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec/internal/secrets"
)

// Trail tracks where a walk over a document is, and builds a field path only when a
// finding needs one. The zero value stands at the top of a document.
type Trail struct {
	Root  *field.Path
	steps []step
}

type step struct {
	name  string
	index int // of a list item, or else one of the constants below
}

const (
	isField = -1 - iota
	isKey
)

// Field enters a field. A name that would not read as one is written as a map key.
func (t *Trail) Field(name string) { t.push(step{name, isField}) }

// Key enters a map entry.
func (t *Trail) Key(key string) { t.push(step{key, isKey}) }

// Index enters a list item.
func (t *Trail) Index(i int) { t.push(step{index: i}) }

func (t *Trail) push(s step) {
	if t.steps == nil {
		t.steps = make([]step, 0, 8)
	}
	t.steps = append(t.steps, s)
}

// Pop leaves what was entered last.
func (t *Trail) Pop() { t.steps = t.steps[:len(t.steps)-1] }

// Depth returns the number of steps below Root.
func (t *Trail) Depth() int { return len(t.steps) }

// Path returns the current path, which is nil at the top of a document.
func (t *Trail) Path() *field.Path {
	path := t.Root
	for _, s := range t.steps {
		s.name = KeyName(s.name)
		switch {
		case s.index >= 0:
			path = path.Index(s.index)
		case s.index == isKey || strings.ContainsAny(s.name, ".[]/ "):
			path = path.Key(s.name)
		default:
			path = path.Child(s.name)
		}
	}
	return path
}

// KeyName returns a key as paths and messages show it. A secret that has run into the
// key is masked, and a huge key is not copied into every finding below it.
func KeyName(key string) string {
	const longest = 512
	if len(key) > longest {
		key = strings.ToValidUTF8(key[:longest], "") + "…"
	}
	return secrets.Redact(key)
}

// Subject names the current value in a sentence: its last field, with the
// indexes and keys that follow it.
func (t *Trail) Subject() string {
	suffix := ""
	for _, s := range slices.Backward(t.steps) {
		s.name = KeyName(s.name)
		switch s.index {
		case isField:
			return s.name + suffix
		case isKey:
			suffix = "[" + s.name + "]" + suffix
		default:
			suffix = "[" + strconv.Itoa(s.index) + "]" + suffix
		}
	}
	if t.Root == nil {
		return "the document" + suffix
	}
	return lastField(t.Root.String()) + suffix
}

// Subject names the value at path in a sentence, as [Trail.Subject] does.
func Subject(path *field.Path) string { return (&Trail{Root: path}).Subject() }

func lastField(path string) string {
	start := 0
	for parent := range Parents(path) {
		if parent != "" && path[len(parent)] == '.' {
			start = len(parent) + 1
		}
	}
	return path[start:]
}

// Parents yields the paths above path, outermost first, starting with "".
func Parents(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if path == "" || !yield("") {
			return
		}
		inKey := path[0] == '['
		for i := 1; i < len(path); i++ {
			starts := !inKey && (path[i] == '.' || path[i] == '[')
			if starts && !yield(path[:i]) {
				return
			}
			inKey = path[i] == '[' || inKey && path[i] != ']'
		}
	}
}

package tree

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/testkit"
)

// requireSameAsParser returns whether the short cut took the text.
func requireSameAsParser(t require.TestingT, text string) bool {
	b := builder{chunk: stream.Chunk{Text: text, Line: 3, Column: 1}, limits: Limits{Depth: 12}.OrDefault()}
	got, taken := b.parsePlain()
	if taken {
		want := b.parseYAML()
		require.Nil(t, b.failure, "%q", text)
		require.Empty(t, b.findings, "%q", text)
		require.Equal(t, withNilForNoItems(want), got, "%q", text)
	}
	return taken
}

func withNilForNoItems(n Node) Node {
	var items []Node
	for _, item := range n.Items {
		items = append(items, withNilForNoItems(item))
	}
	n.Items = items
	return n
}

func TestTheShortCutAgreesWithTheParser(t *testing.T) {
	values := []string{
		"a", "a", "a b", "1", "no", "~", "{}", "[]", "'a'", `"a #b"`, "a # c", "a#c", "a:b", "a?&", "<<", "1.50 ", "''",
		"", "# c", "a: b", "a:", "'a''b'", `"a\n"`, `"a"#c`, "'a", "{} a", "-1", "- a", "|", "*a", ".inf",
	}
	line := rapid.Custom(func(t *rapid.T) string {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
		return pick("", "", "", "  ", "  ", "    ", " ") + pick("", "", "", "- ", "-   ") + pick("p: ", "q: ", "r.s/t: ", "u:  ", "", "on: ", "p:") + pick(values...)
	})
	taken := 0
	testkit.Property(t, func(t *rapid.T) {
		// Lines are kept while the short cut takes them, so that documents grow deep.
		text := ""
		for range 150 {
			longer := text + rapid.SampledFrom([]string{"", "", "v:\n", "  w:\n", "- x:\n", "\n # c\n"}).Draw(t, "opening") + line.Draw(t, "line")
			if requireSameAsParser(t, longer) {
				text, taken = longer+"\n", taken+1
			}
		}
	})
	require.Greater(t, taken, 300)
}

func TestTheShortCutTakesPlainBlocks(t *testing.T) {
	require.True(t, requireSameAsParser(t, "kind: List\nitems:\n- metadata:\n    creationTimestamp: null\n    uid: \"1\"\n  spec: {}\n  args:\n  - a\n"))
}

func FuzzPlain(f *testing.F) {
	examples, err := filepath.Glob("../../examples/manifests/*.yaml")
	require.NoError(f, err)
	for _, example := range examples {
		data, err := os.ReadFile(example)
		require.NoError(f, err)
		first, _, _ := strings.Cut(string(data), "---")
		f.Add(first[:min(len(first), 700)])
	}
	f.Add("a:\n- b: 'c' # d\n  e: []\n- 1\nf:\n  g: {}\n")
	f.Fuzz(func(t *testing.T, text string) { requireSameAsParser(t, text) })
}

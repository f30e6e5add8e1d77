package tree

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/internal/stream"
)

// styles are documents that nest three levels deep at most, whatever their text suggests.
var styles = []string{
	"a:\n- b: 1\n  c: x\n-\n- - z\n",
	"a: |\n  - - - - [[[[\n\n  # b: {{{{\nc: >-\n  'x\n",
	"a: text\n  - - - - [[[[\n  \"more\nb: c[[[[ # d: [[[[\n",
	"a: \"x\\\"\n  [[[[\"\n'b'': [[[[': 'c'' [[[['\n",
	"a: [b, \"]\", {c: d, \"e\":f}, # [[[[\n  g: h, it's]\n",
	"a: &x\n- &y {b: 1}\n&z c: !!str d\ne: {<<: *y}\nf:\n  g:\n    <<: *y\n",
	"? a\n: - b\r\nc:\r\n  - d\r\n",
	"a: &x [[1]]\n&x b: 1\nc: [[*x]]\n",
	"a: &x\n  !!map\n  &y b: 1\n",
}

func surveyed(text string, limits Limits) string {
	b := builder{chunk: stream.Chunk{Text: text}, limits: limits.OrDefault()}
	if !b.survey() {
		return ""
	}
	return b.failure.Message
}

func TestSurveyFindsItsWayThroughEveryStyle(t *testing.T) {
	for _, text := range styles {
		assert.Empty(t, surveyed(text, Limits{Depth: 3}), text)
		assert.Contains(t, surveyed(text+"last: [[[1]]]\n", Limits{Depth: 3}), "nests deeper", text)
	}
}

func TestSurveyRefusesPastEachLimit(t *testing.T) {
	limits := Limits{Bytes: 100_000, Depth: 4}
	for name, c := range map[string]struct{ text, want string }{
		"JSON":                  {`{"a":1,"b":[[{"c":[]}]]}`, "nests deeper"},
		"block lists":           {"- - - - - a", "nests deeper"},
		"nesting by an alias":   {"a: &a [[1]]\nb: [[*a]]", "nests deeper"},
		"nodes by aliases":      {"a: &a [" + strings.Repeat("1,", 200) + "]\nb:\n" + strings.Repeat("- *a\n", 200), "aliases expand"},
		"bytes by aliases":      {"a: &a |\n  " + strings.Repeat("x", 1000) + "\nb:\n" + strings.Repeat("- *a\n", 200), "aliases expand"},
		"values in few lines":   {strings.Repeat("- - - a\n", 4000), "10000 values"},
		"after an odd line end": {"# \u2028\n" + strings.Repeat("- - - a\r", 4000), "10000 values"},
		"after an odd key":      {"a: 1\n[a]: 1\nb:\n" + strings.Repeat("- - - a\n", 4000), "10000 lines, items and keys"},
		"values in pairs":       {"[" + strings.Repeat("a: b,", 6000) + "]", "10000 values"},
	} {
		assert.Contains(t, surveyed(c.text, limits), c.want, name)
	}
}

func TestALargeDocumentIsSurveyed(t *testing.T) {
	doc := Parse(stream.Chunk{Text: strings.Repeat("- - - - a\n", 30_000)}, Limits{Bytes: 1 << 20})
	require.Len(t, doc.Findings, 1)
	assert.Contains(t, doc.Findings[0].Message, "65536 values")
}

// FuzzSurvey holds that the survey refuses nothing that the parser reads.
func FuzzSurvey(f *testing.F) {
	for _, text := range styles {
		f.Add(text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, depth uint8) {
		text = strings.ToValidUTF8(text, "\uFFFD") // As every chunk is.
		limits := Limits{Depth: 1 + int(depth%4), Bytes: len(text)}
		refusal := surveyed(text, limits)
		if refusal == "" || len(text) > aliasFloor/2 {
			return
		}
		b := builder{chunk: stream.Chunk{Text: text}, limits: limits.OrDefault()}
		b.parseYAML()
		assert.NotNil(t, b.failure, refusal)
	})
}

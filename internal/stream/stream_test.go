package stream_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/machinespec/machinespec/internal/stream"
)

func describe(t *testing.T, r io.Reader, limit int) []string {
	t.Helper()
	var chunks []string
	for chunk, err := range stream.Split(r, limit) {
		require.NoError(t, err)
		text := fmt.Sprintf("%d:%d %s", chunk.Line, chunk.Column, strings.TrimSpace(chunk.Text))
		if chunk.JSON {
			text += " (json)"
		}
		for _, f := range chunk.Findings {
			text += "!" + f.Rule
		}
		chunks = append(chunks, text)
	}
	return chunks
}

func TestSplit(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	for name, tt := range map[string]struct {
		input string
		want  []string
	}{
		"separators and empty documents":  {"---\n# c\n--- # d\na: 1\n---\n\n---\nb: 2", []string{"4:1 a: 1", "8:1 b: 2"}},
		"a mark before each document":     {"\uFEFFa: 1\n\uFEFF---\n\uFEFFb: 2\n", []string{"1:1 a: 1", "3:1 b: 2"}},
		"UTF-16 with a mark":              {"\xff\xfea\x00:\x00 \x00\xe9\x00", []string{"1:1 a: é"}},
		"UTF-16 without one":              {"a\x00:\x00 \x001\x00", []string{"1:1 !input/encoding"}},
		"UTF-32":                          {"\xff\xfe\x00\x00a\x00\x00\x00", []string{"1:1 !input/encoding"}},
		"a document after an end marker":  {"a: 1\n...\nb: 2\n...\n---\nc: 3\n...\n", []string{"1:1 a: 1", "3:1 b: 2!input/lost-document", "6:1 c: 3"}},
		"text after a separator":          {"--- a: 1\nb: 2\n", []string{"1:1 !input/syntax", "2:1 b: 2"}},
		"a document hidden in a comment":  {"--- # c\ra: 1\r", []string{"1:1 !input/syntax"}},
		"JSON objects in a row":           {`{"a":"}"} {"b":1}` + "\n---\nc: 3", []string{`1:1 {"a":"}"} (json)`, `1:11 {"b":1} (json)`, "3:1 c: 3"}},
		"broken JSON hides nothing":       {"{\"a\":}\n{\"b\":1}", []string{`1:1 {"a":} (json)`, `2:1 {"b":1} (json)`}},
		"flow YAML is not JSON":           {"{a: 1}\n---\n{\"a\": 1,}", []string{"1:1 {a: 1}", `3:1 {"a": 1,}`}},
		"an oversized document is passed": {"a: " + long + "\nb: 1\n---\nc: 3\n", []string{"1:1 !input/limit", "4:1 c: 3"}},
		"oversized JSON too":              {`{"a":"` + long + "\"}\n---\nc: 3\n", []string{"1:1 !input/limit", "3:1 c: 3"}},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, tt.want, describe(t, strings.NewReader(tt.input), 1000))
			assert.Equal(t, tt.want, describe(t, iotest.OneByteReader(strings.NewReader(tt.input)), 1000), "read a byte at a time")
		})
	}
}

func TestTheLimitIsForEachDocument(t *testing.T) {
	assert.Len(t, describe(t, strings.NewReader(strings.Repeat("a: 1\n---\n", 20_000)), 10), 20_000)
	assert.Len(t, describe(t, strings.NewReader(strings.Repeat(`{"a":1}`, 20_000)), 10), 20_000)
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	assert.Equal(t, []string{"1:1 !input/limit"}, describe(t, endless{}, 1000))
	assert.Equal(t, []string{"1:1 !input/limit"}, describe(t, io.MultiReader(strings.NewReader("--- #"), endless{}), 1000))
}

func TestAFailedReadYieldsNoPartOfADocument(t *testing.T) {
	broken := errors.New("broken")
	var errs []error
	for _, err := range stream.Split(io.MultiReader(strings.NewReader("a: 1\nb"), iotest.ErrReader(broken)), 100) {
		errs = append(errs, err)
	}
	assert.Equal(t, []error{broken}, errs)
}

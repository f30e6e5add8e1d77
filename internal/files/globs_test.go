package files

import (
	"slices"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
)

func TestGlobIndexMissesNoPatternThatFits(t *testing.T) {
	patterns := []string{"a", "a/**", "a/b.yaml", "a/*.yaml", "**/b.yaml", "{a/c,d}/*", "a/[bc]*", `a\*/b`, "/r/a/**", "/*/a", "../a/*", "ab/*"}
	var index GlobIndex[string]
	for _, pattern := range patterns {
		index.Add(pattern, pattern)
	}
	unused := slices.Clone(patterns)
	for _, path := range []string{"a", "a/b.yaml", "a/c/e", "a*/b", "/r/a", "../a/b", "ab/c"} {
		for _, pattern := range patterns {
			if doublestar.MatchUnvalidated(pattern, path) {
				assert.Contains(t, slices.Collect(index.Candidates(path)), pattern, path)
				unused = slices.DeleteFunc(unused, func(other string) bool { return other == pattern })
			}
		}
	}
	assert.Empty(t, unused)
	assert.NotContains(t, slices.Collect(index.Candidates("ab/c")), "a/**")
}

package formats_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/machinespec/machinespec/internal/formats"
	"github.com/machinespec/machinespec/internal/testkit"
)

func TestNamesAreUnique(t *testing.T) {
	seen := map[string]bool{}
	for _, format := range formats.All() {
		assert.False(t, seen[format.Name], format.Name)
		seen[format.Name] = true
	}
}

func TestAPatternPassesAllThatItsMatcherDoes(t *testing.T) {
	var shapes []*rapid.Generator[string]
	patterns := map[string]*regexp.Regexp{}
	for _, format := range formats.All() {
		patterns[format.Name] = regexp.MustCompile(format.Pattern)
		shapes = append(shapes, rapid.StringMatching(format.Pattern))
	}
	shapes = append(shapes, rapid.SampledFrom([]string{"10.0.0.0/8", "FD00::/8", "::ffff:10.0.0.1/128", "10.0.0.1", "fe80::1%eth0", `"a b"@c`}))
	testkit.Property(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.OneOf(shapes...), 10, 10).Draw(t, "texts") {
			for name, pattern := range patterns {
				assert.False(t, formats.Get(name).Match(text) && !pattern.MatchString(text), "%s and %q", name, text)
			}
		}
	})
}

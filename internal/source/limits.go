package source

import (
	"cmp"
	"math"
	"strconv"

	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check/rules"
)

// Limits bound the work that one document may cause. Zero means the default.
type Limits struct {
	Bytes, Depth, AliasExpansion int
}

const (
	// largestText keeps offsets within 32 bits, even if every byte becomes U+FFFD.
	largestText = math.MaxInt32 / 3
	// deepestNesting keeps recursion within the stack.
	deepestNesting = 10_000
	// aliasFloor is the number of nodes to which aliases may always expand a document.
	aliasFloor = 10_000
	// bytesPerValue turns the limit on size into one on values, which is what memory follows.
	bytesPerValue = 16
)

// noLimits are for text that this program wrote.
var noLimits = Limits{Bytes: math.MaxInt, Depth: math.MaxInt, AliasExpansion: 1}

// OrDefault fills in the limits that are not set.
func (l Limits) OrDefault() Limits {
	if l == noLimits {
		return l
	}
	return Limits{
		Bytes:          cmp.Or(min(max(l.Bytes, 0), largestText), 64<<20),
		Depth:          cmp.Or(min(max(l.Depth, 0), deepestNesting), 200),
		AliasExpansion: cmp.Or(min(max(l.AliasExpansion, 0), 1<<20), 100),
	}
}

func (l Limits) values() int { return max(l.Bytes/bytesPerValue, aliasFloor) }

// exceeded words a finding about the size limit. The format has one verb, for the limit.
func (l Limits) exceeded(format string) finding.Finding {
	size := strconv.Itoa(l.Bytes) + " bytes"
	if l.Bytes%(1<<20) == 0 {
		size = strconv.Itoa(l.Bytes>>20) + " MiB"
	}
	return rules.Limit.At(nil, format, size).WithHint("raise the limit with --max-bytes")
}

func (b *builder) tooManyValues() finding.Finding {
	if b.source.maxValues > 0 {
		return rules.Limit.At(nil, "the document has more than %d values", b.maxValues)
	}
	return b.limits.exceeded("the document has more than the " + strconv.Itoa(b.maxValues) + " values that the limit of %s allows")
}

func (l Limits) tooDeep() finding.Finding {
	return rules.Limit.At(nil, "the document nests deeper than the limit of %d levels", l.Depth).
		WithHint("raise the limit with --max-depth")
}

func (l Limits) tooAliased() finding.Finding {
	return rules.Limit.At(nil, "aliases expand the document past the limit of %d times its nodes", l.AliasExpansion).
		WithHint("raise the limit with --max-alias-expansion")
}

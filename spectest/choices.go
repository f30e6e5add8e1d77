package spectest

import "strconv"

const (
	inputSize = 256
	// mistakeBytes start the input, and choose only the mistake.
	mistakeBytes = 2
)

// choices answers a generator's questions from the input. A question's name decides
// which byte answers it, so no answer moves when another one changes.
// A zero byte gives the first answer, which is the plainest.
type choices struct {
	data *[inputSize]byte
	// scope is a hash of the names that lead here.
	scope uint64
	// forMistake asks for a sample with no findings at all, and with every part that a mistake may edit.
	forMistake bool
}

func newChoices(data []byte) choices {
	c := choices{data: new([inputSize]byte)}
	copy(c.data[:], data)
	return c
}

// in returns the choices for one part of a value.
func (c choices) in(name string) choices {
	for i := range len(name) {
		c.scope = mix(c.scope, name[i])
	}
	return c
}

// item returns the choices for one item of a list.
func (c choices) item(list string, i int) choices { return c.in(list).in(strconv.Itoa(i)) }

// between returns a number from least to most, both included.
func (c choices) between(name string, least, most int) int {
	scope := c.in(name).scope
	answer := c.data[mistakeBytes+scope%(inputSize-mistakeBytes)]
	if answer == 0 {
		return least
	}
	// Mixing in the scope keeps two questions that share a byte from always agreeing.
	return least + int(mix(scope, answer)>>33)%(most-least+1)
}

// octet is between for a byte of an address.
func (c choices) octet(name string, least, most byte) byte {
	return byte(c.between(name, int(least), int(most))) //nolint:gosec // Both bounds are bytes.
}

// often is true two times in three, so that deeply nested fields still occur.
func (c choices) often(name string) bool { return c.between(name, 0, 2) > 0 }

// includes decides on an optional part that mistakes rely on.
func (c choices) includes(name string) bool { return c.forMistake || c.often(name) }

// mayWarn decides whether to keep the fields and values that bring a warning or a note.
func (c choices) mayWarn() bool { return !c.forMistake && c.often("warnings") }

func pick[T any](c choices, name string, values ...T) T {
	return values[c.between(name, 0, len(values)-1)]
}

// mix is a step of the SplitMix64 generator.
func mix(hash uint64, b byte) uint64 {
	hash += (uint64(b) + 1) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>30) * 0xbf58476d1ce4e5b9
	hash = (hash ^ hash>>27) * 0x94d049bb133111eb
	return hash ^ hash>>31
}

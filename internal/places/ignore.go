package places

import (
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/machinespec/machinespec/internal/stream"
	"github.com/machinespec/machinespec/internal/tree"
)

// Ignore is one "# machinespec:ignore RULE" comment.
type Ignore struct {
	// Rules may be empty.
	Rules []string
	At    Place
}

// silence is a rule that is ignored on a line: the comment's own if there is more on
// it, and otherwise the next such line.
type silence struct {
	line int
	rule string
}

// findIgnores gives lines to the comments that the parser found, which tells them
// from the same text inside a string.
func findIgnores(chunk stream.Chunk, comments []string) ([]Ignore, sets.Set[silence]) {
	if len(comments) == 0 {
		return nil, nil
	}
	known, silenced := sets.New(comments...), sets.New[silence]()
	var ignores []Ignore
	waiting, number := 0, chunk.Line-1
	for line := range strings.Lines(chunk.Text) {
		number++
		line = strings.TrimRight(line, " \t\r\n")
		if start := commentStart(line, known); start >= 0 {
			at := Place{Line: number, Column: utf8.RuneCountInString(line[:start]) + 1, Width: utf8.RuneCountInString(line[start:])}
			ignores = append(ignores, Ignore{Rules: ignoredRules(line[start:]), At: at})
		}
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			for ; waiting < len(ignores); waiting++ {
				for _, rule := range ignores[waiting].Rules {
					silenced.Insert(silence{number, rule})
				}
			}
		}
	}
	return ignores, silenced
}

func commentStart(line string, known sets.Set[string]) int {
	start := strings.LastIndex(line, tree.DirectivePrefix)
	if start < 0 || !known.Has(line[start:]) {
		return -1
	}
	return strings.LastIndexByte(line[:start], '#')
}

// ignoredRules returns the ids after "ignore". Words that follow them give the reason.
func ignoredRules(comment string) []string {
	directive := comment[strings.LastIndex(comment, tree.DirectivePrefix)+len(tree.DirectivePrefix):]
	words := strings.Fields(strings.ReplaceAll(directive, ",", " "))
	end := min(1, len(words))
	for end < len(words) && strings.Contains(words[end], "/") {
		end++
	}
	return words[:end]
}

// Ignores returns the ignore comments of the whole source.
func (n Node) Ignores() []Ignore { return n.source.ignores }

// Ignored reports whether a comment on the way to path names the rule.
func (n Node) Ignored(path, rule string) bool {
	silenced := n.source.silenced
	if len(silenced) == 0 {
		return false
	}
	for node := range n.Descend(path) {
		if silenced.Has(silence{node.keyAt.Line, rule}) || node.first == node.end && silenced.Has(silence{node.at.Line, rule}) {
			return true
		}
	}
	return false
}

package places

import (
	"slices"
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
	// target is the comment's own line if there is more on it, else the next such line.
	target int
}

// findIgnores gives lines to the comments that the parser found, which tells them
// from the same text inside a string.
func findIgnores(chunk stream.Chunk, comments []string) []Ignore {
	if len(comments) == 0 {
		return nil
	}
	known := sets.New(comments...)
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
				ignores[waiting].target = number
			}
		}
	}
	return ignores
}

func commentStart(line string, known sets.Set[string]) int {
	for i := range max(strings.LastIndex(line, tree.DirectivePrefix), 0) {
		if line[i] == '#' && known.Has(line[i:]) {
			return i
		}
	}
	return -1
}

// ignoredRules returns the ids after "ignore". Words that follow them give the reason.
func ignoredRules(comment string) []string {
	_, directive, _ := strings.Cut(comment, tree.DirectivePrefix)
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
	for _, ignore := range n.source.ignores {
		if !slices.Contains(ignore.Rules, rule) {
			continue
		}
		for node := range n.Descend(path) {
			if node.keyAt.Line == ignore.target || node.first == node.end && node.at.Line == ignore.target {
				return true
			}
		}
	}
	return false
}

package files

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// GitIgnore applies the .gitignore files of git work trees. It is not safe for concurrent use.
type GitIgnore struct {
	System  *System
	folders map[string]ignoreScope
}

// ignoreScope is what holds in one folder.
type ignoreScope struct {
	inWorkTree bool
	patterns   []ignorePattern
}

type ignorePattern struct {
	dir, glob           string
	negated, onlyFolder bool
}

// Ignores reports whether a pattern matches the absolute path itself. What is above it does not count.
func (g *GitIgnore) Ignores(path string, isDir bool) bool {
	for _, p := range slices.Backward(g.scope(filepath.Dir(path)).patterns) {
		below := strings.TrimLeft(filepath.ToSlash(path[len(p.dir):]), "/")
		if (isDir || !p.onlyFolder) && doublestar.MatchUnvalidated(p.glob, below) {
			return !p.negated
		}
	}
	return false
}

func (g *GitIgnore) scope(dir string) ignoreScope {
	scope, known := g.folders[dir]
	if known {
		return scope
	}
	if g.System.Exists(filepath.Join(dir, ".git")) {
		scope.inWorkTree = true
	} else if parent := filepath.Dir(dir); parent != dir {
		scope = g.scope(parent)
	}
	if info, err := g.System.Stat(filepath.Join(dir, ".gitignore")); scope.inWorkTree && err == nil && info.Mode().IsRegular() {
		text, _ := g.System.ReadFile(filepath.Join(dir, ".gitignore")) // git goes on without one that it cannot read, too.
		scope.patterns = slices.Concat(scope.patterns, parseGitIgnore(dir, string(text)))
	}
	if g.folders == nil {
		g.folders = map[string]ignoreScope{}
	}
	g.folders[dir] = scope
	return scope
}

var braces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func parseGitIgnore(dir, text string) (patterns []ignorePattern) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
			line = line[:len(line)-1]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		p := ignorePattern{dir: dir}
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.onlyFolder = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		} else if strings.HasSuffix(line, "/**") {
			line += "/*" // To git this is what is inside a folder, and not the folder.
		}
		p.glob = braces.Replace(strings.TrimPrefix(line, "/"))
		if doublestar.ValidatePattern(p.glob) {
			patterns = append(patterns, p)
		}
	}
	return patterns
}

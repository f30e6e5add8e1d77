package gitops

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/files"
)

// This file applies the patterns and the rules of a project file.

// pathPattern is a pattern of the project file, and the number of the entry that it is in.
type pathPattern struct {
	glob  string
	entry int
}

// patternIndex holds the patterns of exclude, and those of the entries of rules.
type patternIndex struct {
	once           sync.Once
	exclude, rules files.GlobIndex[pathPattern]
	// everywhere are the entries of rules that have no paths.
	everywhere []int
}

func (p *project) indexed() *patternIndex {
	x := p.patterns
	x.once.Do(func() {
		add := func(index *files.GlobIndex[pathPattern], globs []string, entry int) {
			for _, glob := range globs {
				glob = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
				index.Add(glob, pathPattern{glob, entry})
			}
		}
		add(&x.exclude, p.Exclude, 0)
		for i, entry := range p.Rules {
			add(&x.rules, entry.Paths, i)
			if len(entry.Paths) == 0 {
				x.everywhere = append(x.everywhere, i)
			}
		}
	})
	return x
}

// matching returns the entry of each pattern that fits a real path, or a folder above it.
func (p *project) matching(patterns *files.GlobIndex[pathPattern], path string) (entries []int) {
	relative, _ := filepath.Rel(p.dir, path)
	relative = filepath.ToSlash(relative)
	for pattern := range patterns.Candidates(relative) {
		// A pattern leaves the project's folder only if it says so.
		if strings.HasPrefix(pattern.glob, "..") == strings.HasPrefix(relative, "../") &&
			(doublestar.MatchUnvalidated(pattern.glob, relative) || doublestar.MatchUnvalidated(pattern.glob+"/**", relative)) {
			entries = append(entries, pattern.entry)
		}
	}
	return entries
}

func (p *project) excludes(path string) bool {
	return len(p.Exclude) > 0 && p.matching(&p.indexed().exclude, path) != nil
}

var globSigns = regexp.MustCompile(`[*?\[\]{}\\]`)

func (p *project) absoluteExcludes() (patterns []string) {
	literally := func(path string) string { return globSigns.ReplaceAllString(filepath.ToSlash(path), `\$0`) }
	for _, pattern := range p.Exclude {
		patterns = append(patterns, filepath.Join(literally(p.dir), pattern))
	}
	if p.path != "" {
		patterns = append(patterns, literally(p.path))
	}
	if p.baseline.known != nil {
		patterns = append(patterns, literally(p.baseline.path))
	}
	return patterns
}

// applyTo adds the project's rules and baseline to a check. The caller's own come last, and so win.
func (p *project) applyTo(opts machinespec.CheckOptions) machinespec.CheckOptions {
	if p != nil && (len(p.Rules) > 0 || len(p.baseline.known) > 0) {
		own := opts.Review
		opts.Review = func(findings []machinespec.Finding) {
			paths := p.realFiles(findings)
			p.applyRules(findings, paths)
			p.baseline.apply(findings, paths)
			if own != nil {
				own(findings)
			}
		}
	}
	return opts
}

// realFiles returns the real path of each finding's file.
func (p *project) realFiles(findings []machinespec.Finding) map[string]string {
	paths := map[string]string{}
	for _, f := range findings {
		if _, known := paths[f.File]; !known {
			paths[f.File] = realPath(p.system, f.File)
		}
	}
	return paths
}

func (p *project) applyRules(findings []machinespec.Finding, paths map[string]string) {
	entriesOf := map[string][]int{}
	for file, path := range paths {
		entries := append(p.matching(&p.indexed().rules, path), p.indexed().everywhere...)
		slices.Sort(entries)
		entriesOf[file] = slices.Compact(entries)
	}
	for i := range findings {
		f := &findings[i]
		for _, entry := range entriesOf[f.File] {
			winner := ""
			for pattern, severity := range p.Rules[entry].Severity {
				// An ID is longer than the patterns that fit it, and so wins.
				if rules.Matches(pattern, f.Rule) && cmp.Or(cmp.Compare(len(pattern), len(winner)), cmp.Compare(pattern, winner)) > 0 {
					winner, f.Severity = pattern, severity
				}
			}
			if slices.ContainsFunc(p.Rules[entry].Ignore, func(pattern string) bool { return rules.Matches(pattern, f.Rule) }) {
				f.Severity = ""
			}
		}
	}
}

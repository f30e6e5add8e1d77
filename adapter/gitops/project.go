package gitops

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops/internal/kustomize"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/files"
	settings "github.com/machinespec/machinespec/internal/project"
	"github.com/machinespec/machinespec/internal/source"
)

const projectFileName = ".machinespec.yaml"

// ProjectError holds the mistakes in a project file or a baseline, with their lines.
type ProjectError struct{ Report machinespec.Report }

func (e *ProjectError) Error() string {
	lines := make([]string, len(e.Report.Findings))
	for i, f := range e.Report.Findings {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// project is a project file. Without one, path is "" and the settings are empty.
type project struct {
	settings.File
	system *files.System
	suite  *machinespec.Suite
	// path and dir are real, and name is what findings call the file.
	path, dir, name string
	text            []byte
	baseline        baseline
}

func findProject(system *files.System, opts Options) (*project, error) {
	dir := realPaths(system, []string{"."})
	if len(dir) == 0 {
		return nil, errors.New("the working folder is gone")
	}
	p := &project{system: system, suite: opts.Suite, name: opts.Config, dir: cmp.Or(system.Above(dir[0], ".git"), dir[0])}
	if above := system.Above(dir[0], projectFileName); p.name == "" && above != "" {
		p.name, _ = filepath.Rel(dir[0], filepath.Join(above, projectFileName))
	}
	if p.name != "" {
		if err := p.read(); err != nil {
			return nil, err
		}
	}
	return p, p.readBaseline(dir[0])
}

func (p *project) read() (err error) {
	if p.text, err = p.system.ReadFile(p.name); err != nil {
		return err
	}
	p.path, p.dir = realPaths(p.system, []string{p.name})[0], realPaths(p.system, []string{filepath.Dir(p.name)})[0]
	if len(source.First("", p.text, 1)) == 0 {
		return nil
	}
	doc := source.ParseOne(p.text)
	for _, cluster := range doc.Root.Get("clusters").List() {
		for i, value := range cluster.Get("vars").Entries() {
			if !value.IsCollection() && value.Kind != source.Invalid {
				cluster.Get("vars").Items[i].Kind = source.String // A variable is the text that is written.
			}
		}
	}
	decoded := decode.Document(doc, &p.File, decode.Options{})
	return projectError(p.name, p.text, decoded.With(append(check.Tags(&p.File, nil), p.validate()...)))
}

func projectError(name string, text []byte, findings finding.List) error {
	if !findings.HasErrors() {
		return nil
	}
	report := machinespec.Locate(name, text, findings)
	for i := range report.Findings {
		report.Findings[i].Edits = nil // Fixing needs the settings, and so cannot mend them.
	}
	return &ProjectError{report}
}

var variableName = regexp.MustCompile(`^[_a-zA-Z]\w*$`)

func (p *project) validate() finding.List {
	var c check.Findings
	patterns := func(list []string, at *field.Path) {
		for i, pattern := range list {
			if !doublestar.ValidatePattern(pattern) {
				c.Add(rules.Format.At(at.Index(i), "%q is no pattern", pattern).WithHint("close each [ and {, or put a \\ before it"))
			}
		}
	}
	patterns(p.Exclude, field.NewPath("exclude"))
	seen := check.Seen{}
	for i, cluster := range p.Clusters {
		at := field.NewPath("clusters").Index(i)
		c.Add(seen.Once(rules.AmbiguousObject, at.Child("name"), "the cluster", cluster.Name)...)
		if len(cluster.Paths)+len(cluster.Values) == 0 {
			c.Add(rules.Required.At(at.Child("paths"), "a cluster needs paths or values").WithRelated(at.Child("values")))
		}
		for _, name := range slices.Sorted(maps.Keys(cluster.Vars)) {
			if !variableName.MatchString(name) {
				c.Add(rules.Format.At(at.Child("vars").Key(name), "%q is no name for a variable", name).WithHint("use letters, digits and _"))
			}
		}
	}
	for i, entry := range p.Rules {
		at := field.NewPath("rules").Index(i)
		patterns(entry.Paths, at.Child("paths"))
		for j, pattern := range entry.Ignore {
			c.Add(p.knownRule(pattern, at.Child("ignore").Index(j))...)
		}
		for _, pattern := range slices.Sorted(maps.Keys(entry.Severity)) {
			c.Add(p.knownRule(pattern, at.Child("severity").Key(pattern))...)
		}
	}
	return c.List
}

func (p *project) knownRule(pattern string, at *field.Path) finding.List {
	known := p.suite.Rules()
	if pattern == "" || rules.CheckPatterns([]string{pattern}, known) == nil {
		return nil
	}
	return finding.List{check.Suggest(rules.Enum.At(at, "no rule is %q", pattern), pattern, rules.IDs(known))}
}

// resolve returns the real paths of some that are relative to the project file.
func (p *project) resolve(paths []string) []string {
	joined := make([]string, len(paths))
	for i, path := range paths {
		if joined[i] = path; !filepath.IsAbs(path) {
			joined[i] = filepath.Join(p.dir, path)
		}
	}
	return realPaths(p.system, joined)
}

// checkPaths looks for the paths of one cluster.
func (p *project) checkPaths(cluster int, r *run) error {
	var findings finding.List
	at := field.NewPath("clusters").Index(cluster)
	for _, list := range []struct {
		key   string
		paths []string
	}{{"paths", p.Clusters[cluster].Paths}, {"values", p.Clusters[cluster].Values}} {
		for i, path := range p.resolve(list.paths) {
			if !r.allows(path) {
				findings = append(findings, rules.Format.At(at.Child(list.key).Index(i), "%s cannot be used: %v", list.paths[i], kustomize.ErrOutside))
			} else if !r.mayLack && !r.system.Exists(path) {
				findings = append(findings, rules.Format.At(at.Child(list.key).Index(i), "there is no file or folder %s", list.paths[i]).
					WithHint("paths are relative to the project file"))
			}
		}
	}
	return projectError(p.name, p.text, findings)
}

// matches reports whether any pattern fits a real path, or a folder above it.
func (p *project) matches(patterns []string, path string) bool {
	if len(patterns) == 0 {
		return false
	}
	relative, _ := filepath.Rel(p.dir, path)
	relative = filepath.ToSlash(relative)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.Trim(strings.TrimPrefix(pattern, "./"), "/")
		// A pattern leaves the project's folder only if it says so.
		return strings.HasPrefix(pattern, "..") == strings.HasPrefix(relative, "../") &&
			(doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative))
	})
}

func (p *project) excludes(path string) bool { return p.matches(p.Exclude, path) }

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
	if own := opts.Review; p != nil && (len(p.Rules) > 0 || len(p.baseline.known) > 0) {
		opts.Review = func(findings []machinespec.Finding) {
			paths := p.realFiles(findings)
			p.applyRules(findings, paths)
			if p.baseline.apply(findings, paths); own != nil {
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
			paths[f.File] = cmp.Or(append(realPaths(p.system, []string{f.File}), f.File)...)
		}
	}
	return paths
}

func (p *project) applyRules(findings []machinespec.Finding, paths map[string]string) {
	for _, entry := range p.Rules {
		// An ID is longer than the patterns that fit it, and so wins.
		patterns := slices.SortedFunc(maps.Keys(entry.Severity), func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
		for i := range findings {
			f := &findings[i]
			if len(entry.Paths) > 0 && !p.matches(entry.Paths, paths[f.File]) {
				continue
			}
			for _, pattern := range patterns {
				if rules.Matches(pattern, f.Rule) {
					f.Severity = entry.Severity[pattern]
				}
			}
			if slices.ContainsFunc(entry.Ignore, func(pattern string) bool { return rules.Matches(pattern, f.Rule) }) {
				f.Severity = ""
			}
		}
	}
}

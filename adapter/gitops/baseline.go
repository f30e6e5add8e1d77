package gitops

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/adapter/gitops/internal/kustomize"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/decode"
	"github.com/machinespec/machinespec/internal/files"
	settings "github.com/machinespec/machinespec/internal/project"
)

// baseline is the findings that fail no run.
type baseline struct {
	// path is real. The file need not exist.
	path  string
	known map[string][]settings.Known
}

func (p *project) readBaseline() error {
	b := &p.baseline
	b.path = p.resolve([]string{cmp.Or(p.Baseline, ".machinespec-baseline.json")})[0]
	if !files.Within(cmp.Or(p.system.Above(p.dir, ".git"), p.dir), b.path) && !isWithinAny(realPaths(p.system, []string{"."}), b.path) {
		return fmt.Errorf("the baseline %s cannot be used: %w", b.path, kustomize.ErrOutside)
	}
	text, err := p.system.ReadFile(b.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	stored, findings := decode.Parse(text, decode.Options{}, func(b *settings.Baseline) finding.List { return check.Tags(b, nil) })
	if err := projectError(b.path, text, findings); err != nil {
		return err
	}
	b.known = map[string][]settings.Known{}
	for _, known := range stored.Findings {
		b.known[known.File] = append(b.known[known.File], known)
	}
	return nil
}

func (b baseline) entry(f machinespec.Finding, path string) settings.Known {
	if relative, err := filepath.Rel(filepath.Dir(b.path), path); err == nil {
		path = relative
	}
	return settings.Known{
		File: filepath.ToSlash(path), Rule: f.Rule, Kind: f.Kind, Namespace: f.Namespace, Name: f.Name, Path: f.Path,
		Message: check.WithoutLines(f.Message),
	}
}

// apply lets each entry excuse one finding. Exact matches go first, and then those that differ
// only as they would after an item was put into a list, or a release reworded a message.
func (b baseline) apply(findings []machinespec.Finding, paths map[string]string) {
	keys := []func(settings.Known) settings.Known{
		func(k settings.Known) settings.Known { return k },
		func(k settings.Known) settings.Known {
			k.Path, k.Message = check.WithoutIndexes(k.Path), check.WithoutIndexes(k.Message)
			return k
		},
		func(k settings.Known) settings.Known {
			k.Message = ""
			return k
		},
		func(k settings.Known) settings.Known { // The first cluster that shares a fault gives it its name.
			k.Namespace, k.Name = "", ""
			return k
		},
	}
	var was, now []settings.Known
	seen := map[string]bool{}
	for _, f := range findings {
		entry := b.entry(f, paths[f.File])
		if now = append(now, entry); !seen[entry.File] {
			seen[entry.File], was = true, append(was, b.known[entry.File]...)
		}
	}
	for i, known := range check.Matched(was, now, keys...) {
		if known {
			findings[i].Severity = ""
		}
	}
}

// Baseline is a baseline file that is yet to be written.
type Baseline struct {
	Path    string
	Content []byte
	// Findings counts its entries.
	Findings int
}

// Baseline returns the file with which a check of the repository, as it is, has no finding.
// Entries for files that exist but were not read are kept.
func (r *Repository) Baseline(opts machinespec.CheckOptions) Baseline {
	p, stored := r.project, settings.Baseline{Version: 1, Findings: []settings.Known{}}
	own := opts.Review
	opts.Review = func(findings []machinespec.Finding) {
		paths := p.realFiles(findings)
		if p.applyRules(findings, paths); own != nil {
			own(findings)
		}
		for _, f := range findings {
			if f.Severity != "" {
				stored.Findings = append(stored.Findings, p.baseline.entry(f, paths[f.File]))
			}
		}
	}
	read := map[string]bool{}
	for _, path := range realPaths(p.system, machinespec.CheckClusters(r.Clusters, opts).Files) {
		read[path] = true
	}
	for file, entries := range p.baseline.known {
		if path := filepath.Join(filepath.Dir(p.baseline.path), file); !read[path] && p.system.Exists(path) {
			stored.Findings = append(stored.Findings, entries...)
		}
	}
	slices.SortFunc(stored.Findings, func(a, b settings.Known) int {
		return slices.Compare([]string{a.File, a.Kind, a.Namespace, a.Name, a.Path, a.Rule, a.Message}, []string{b.File, b.Kind, b.Namespace, b.Name, b.Path, b.Rule, b.Message})
	})
	content, _ := json.MarshalIndent(stored, "", "  ") //nolint:errchkjson // It holds only strings.
	return Baseline{Path: p.baseline.path, Content: append(content, '\n'), Findings: len(stored.Findings)}
}

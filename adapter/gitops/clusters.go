package gitops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machinespec/machinespec/adapter/gitops/internal/kustomize"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/input"
	"github.com/machinespec/machinespec/internal/spelling"
)

// cluster is the input of one set.
type cluster struct {
	name  string
	roots []*kustomize.Kustomization
	files []files.File
	// values and vars are those of the project file.
	values []string
	vars   map[string]string
	// remarks are about the kustomizations that are not built.
	remarks []input.Part
}

// clusters sorts the files below some paths into clusters. The last has no name, and may be empty.
func (r *run) clusters(ctx context.Context, paths []string) ([]*cluster, error) {
	found, err := r.walk(ctx, paths)
	if err != nil {
		return nil, err
	}
	all, claimed, err := r.declaredClusters(ctx)
	if err != nil {
		return nil, err
	}
	rest := &cluster{}
	roots := r.divide(ctx, rest, slices.DeleteFunc(found, func(file files.File) bool { return claimed[file.Real] }), claimed)
	for _, root := range roots {
		if r.holdsSubject(ctx, root) {
			all = append(all, &cluster{name: filepath.ToSlash(filepath.Dir(r.name(root.File))), roots: []*kustomize.Kustomization{root}})
			continue
		}
		r.skipAll(root, "its kustomization uses none of our kinds")
		rest.remarks = append(rest.remarks, unreadEntries(root)...)
	}
	slices.SortStableFunc(all, func(a, b *cluster) int { return strings.Compare(a.name, b.name) })
	return append(all, rest), nil
}

// unreadEntries notes, for a root that is not built, the entries that may have led to our kinds.
func unreadEntries(root *kustomize.Kustomization) (remarks []input.Part) {
	for _, k := range root.All() {
		for _, use := range k.Uses {
			if errors.Is(use.Err, kustomize.ErrOutside) || use.Err != nil && use.Role == kustomize.Resource {
				note := rules.LeftOut.At(use.At, "%v; the kustomization was left out, as the rest has none of our kinds", use.Err)
				remarks = append(remarks, input.Remark(k.Root, note))
			}
		}
	}
	return remarks
}

// declaredClusters returns those of the project file that the run's paths touch, each
// whole, and the files that they use.
func (r *run) declaredClusters(ctx context.Context) (all []*cluster, claimed map[string]bool, _ error) {
	claimed = map[string]bool{}
	for i, declared := range r.project.Clusters {
		c := &cluster{name: declared.Name, vars: declared.Vars, values: r.project.resolve(declared.Values)}
		paths := r.project.resolve(declared.Paths)
		touched := slices.ContainsFunc(slices.Concat(paths, c.values), func(path string) bool {
			return isWithinAny(r.named, path) || slices.ContainsFunc(r.named, func(named string) bool { return files.Within(path, named) })
		})
		if !touched {
			continue
		}
		if err := r.project.checkPaths(i, r); err != nil {
			return nil, nil, err
		}
		for j, path := range paths {
			paths[j] = r.name(path)
		}
		found, err := r.walk(ctx, paths)
		if err != nil {
			return nil, nil, err
		}
		found = slices.DeleteFunc(found, func(file files.File) bool { return slices.Contains(c.values, file.Real) })
		used := map[string]bool{}
		c.roots = r.divide(ctx, c, found, used)
		for _, path := range c.values {
			used[path] = true
		}
		for _, file := range found {
			used[file.Real] = true
		}
		for path := range used {
			claimed[path] = true
		}
		all = append(all, c)
	}
	return all, claimed, nil
}

// divide returns the roots among some files, and gives c those that no kustomization uses.
// It adds the others to used.
func (r *run) divide(ctx context.Context, c *cluster, found []files.File, used map[string]bool) (roots []*kustomize.Kustomization) {
	all, broken := r.kustomizations(found)
	all = slices.DeleteFunc(all, func(k *kustomize.Kustomization) bool { return used[k.File] })
	included, reached := includedBy(all), map[*kustomize.Kustomization]bool{}
	// The second round takes what only a cycle includes, and the Components that nothing uses.
	for round := range 2 {
		for _, k := range all {
			if reached[k] || round == 0 && (included[k] || k.IsComponent()) {
				continue
			}
			for _, inner := range k.All() {
				reached[inner] = true
			}
			for _, path := range filesOf(k) {
				used[path] = true
			}
			if k.IsComponent() {
				r.leaveOutComponent(ctx, c, k)
				continue
			}
			roots = append(roots, k)
		}
	}
	for _, file := range found {
		switch k := broken[filepath.Dir(file.Real)]; {
		case k != nil && k.File != file.Real:
			r.fate(file.Real).Skipped = "the kustomization beside it does not parse"
		case k != nil || !used[file.Real]:
			c.files = append(c.files, file)
		}
	}
	return roots
}

func includedBy(all []*kustomize.Kustomization) map[*kustomize.Kustomization]bool {
	included := map[*kustomize.Kustomization]bool{}
	for _, k := range all {
		for _, inner := range k.All()[1:] {
			included[inner] = true
		}
	}
	return included
}

func (r *run) leaveOutComponent(ctx context.Context, c *cluster, k *kustomize.Kustomization) {
	r.skipAll(k, "no root in this run uses its Component")
	if r.holdsSubject(ctx, k) {
		note := rules.LeftOut.At(nil, "no root in this run uses this Component, so it was left out").
			WithHint("check an overlay that has it under components")
		c.remarks = append(c.remarks, input.Remark(k.Root, note))
	}
}

// kustomizations returns those among some files, and those above them that have one as a
// patch. broken holds the ones that do not parse, by folder.
func (r *run) kustomizations(found []files.File) (all []*kustomize.Kustomization, broken map[string]*kustomize.Kustomization) {
	broken = map[string]*kustomize.Kustomization{}
	seen, isFound := map[string]bool{}, map[string]bool{}
	for _, file := range found {
		dir := filepath.Dir(file.Real)
		if isFound[file.Real] = true; seen[dir] || !kustomize.IsFileName(file.Real) || r.inChartTemplates(file.Real) {
			continue
		}
		switch k := r.tree.In(dir); {
		case k == nil:
		case k.Root == nil:
			seen[dir], broken[dir] = true, k
		default:
			seen[dir], all = true, append(all, k)
		}
	}
	isPatch := func(use *kustomize.Use) bool { return use.Role == kustomize.Patch && isFound[use.Path] }
	for _, path := range r.named {
		for dir := filepath.Dir(path); !seen[dir] && r.allows(dir); dir = filepath.Dir(dir) {
			seen[dir] = true
			if k := r.tree.In(dir); k != nil && slices.ContainsFunc(k.Uses, isPatch) {
				all = append(all, k)
			}
		}
	}
	return all, broken
}

// filesOf returns the files that a root is built from.
func filesOf(root *kustomize.Kustomization) (paths []string) {
	for _, k := range root.All() {
		paths = append(paths, k.File)
		for _, use := range k.Uses {
			if use.Included == nil && use.Err == nil {
				paths = append(paths, use.Path)
			}
		}
	}
	return paths
}

func (r *run) skipAll(root *kustomize.Kustomization, reason string) {
	for _, path := range filesOf(root) {
		r.fate(path).Skipped = reason
	}
}

// pick returns the named cluster that a name stands for, or nil if there is none.
func pick(clusters []*cluster, name string) (*cluster, error) {
	name = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(name), "./"), "/")
	var endsInIt []*cluster
	for _, c := range clusters {
		if c.name == name {
			return c, nil
		}
		if strings.HasSuffix(c.name, "/"+name) {
			endsInIt = append(endsInIt, c)
		}
	}
	if len(endsInIt) > 1 {
		return nil, fmt.Errorf("%q may mean %s", name, spelling.Or(names(endsInIt)))
	}
	return cmp.Or(endsInIt...), nil
}

func names(clusters []*cluster) (all []string) {
	for _, c := range clusters {
		if c.name != "" {
			all = append(all, c.name)
		}
	}
	return all
}

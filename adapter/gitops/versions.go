package gitops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/input"
	"github.com/machinespec/machinespec/internal/spelling"
)

// version is the clusters of one side of a change.
type version struct {
	*run
	clusters []*cluster
}

// pair is one cluster in both versions. Either may be nil.
type pair struct{ now, before *cluster }

func (p pair) name() string {
	if p.now == nil || p.now.name == "" && p.before != nil && len(p.now.files) == 0 {
		return p.before.name
	}
	return p.now.name
}

func open(ctx context.Context, system *files.System, paths []string, opts Options) (*Repository, error) {
	all := slices.Concat(paths, opts.Previous, opts.Live)
	if first := slices.Index(all, files.Stdin); first >= 0 && slices.Contains(all[first+1:], files.Stdin) {
		return nil, errors.New("standard input can be read only once")
	}
	p, err := findProject(system, opts)
	if err != nil {
		return nil, err
	}
	now := version{}
	if now.run, err = newRun(system, p, paths, opts); err != nil {
		return nil, err
	}
	now.apart = realPaths(system, slices.Concat(opts.Previous, opts.Live))
	before, done, err := now.earlier(ctx, paths)
	if err != nil {
		return nil, err
	}
	defer done()
	if now.clusters, err = now.run.clusters(ctx, paths); err != nil {
		return nil, err
	}
	pairs, err := pairUp(now, before)
	if err != nil {
		return nil, err
	}
	repository := &Repository{project: p, system: system, paths: paths, options: opts}
	if top := cmp.Or(system.Above(now.dir, ".git"), now.dir); len(now.clusters) > 1 && (opts.Cluster != "" || !slices.Contains(now.named, top)) {
		repository.top = now.name(top)
	}
	for _, pair := range pairs {
		c := machinespec.Cluster{Name: pair.name()}
		if pair.now != nil {
			c.Set, err = now.assemble(ctx, pair.now)
		}
		if err == nil && before.run != nil {
			c.Previous, err = before.assemble(ctx, cmp.Or(pair.before, &cluster{}))
		}
		if err != nil {
			return nil, err
		}
		if repository.Clusters = append(repository.Clusters, c); c.Name != "" {
			repository.choices = append(repository.choices, c.Name)
		}
	}
	if len(repository.choices) < 2 {
		repository.choices = nil
	}
	repository.Files = now.list()
	return repository, now.addLive(ctx, repository)
}

// earlier reads the previous version, if there is one. Its files can be read until done is called.
func (r *run) earlier(ctx context.Context, paths []string) (before version, done func(), err error) {
	done = func() {}
	system, p := r.system, r.project
	switch {
	case r.From != "" && len(r.Previous) > 0:
		return before, done, errors.New("give a revision or previous paths, not both")
	case r.From != "":
		if system, done, err = r.openRevision(ctx, paths); err != nil {
			return before, done, err
		}
		p = p.in(system, p.name)
	case len(r.Previous) == 1 && r.Config == "":
		paths, p = r.Previous, p.in(system, filepath.Join(r.Previous[0], projectFileName))
	case len(r.Previous) > 0:
		paths = r.Previous
	default:
		return before, done, nil
	}
	if before.run, err = newRun(system, p, paths, r.Options); err == nil {
		before.mayLack, before.isCopy = r.From != "", r.From == ""
		if before.mayLack {
			before.apart = r.apart
		}
		before.clusters, err = before.run.clusters(ctx, paths)
	}
	if err != nil {
		done()
	}
	return before, done, err
}

// in returns an earlier version's own project file or, if it has no good one, today's settings for its files.
func (p *project) in(system *files.System, name string) *project {
	if own := (&project{system: system, suite: p.suite, name: name, baseline: p.baseline}); name != "" && own.read() == nil {
		return own
	}
	moved := *p
	moved.system = system
	return &moved
}

// pairUp returns each cluster with its previous version.
func pairUp(now, before version) ([]pair, error) {
	named, rest := now.clusters[:len(now.clusters)-1], now.clusters[len(now.clusters)-1]
	earlier, earlierRest := []*cluster(nil), &cluster{}
	if before.run != nil {
		earlier, earlierRest = before.clusters[:len(before.clusters)-1], before.clusters[len(before.clusters)-1]
	}
	pairs := match(now, before, named, earlier)
	switch {
	case len(named) <= 1 && len(earlier) <= 1:
		// One cluster is the same on both sides, wherever its files are.
		only := []pair{{rest.join(named), earlierRest.join(earlier)}}
		if now.Cluster != "" {
			return chosen(now, only, &cluster{}, &cluster{})
		}
		return only, nil
	case now.Cluster != "":
		return chosen(now, pairs, rest, earlierRest)
	case len(now.Previous) > 0 && len(earlier) == 0:
		return nil, fmt.Errorf("%w, and the previous input is one", severalClusters(names(named)))
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return strings.Compare(a.name(), b.name()) })
	return append([]pair{{rest, earlierRest}}, pairs...), nil
}

// match pairs clusters by name, or else by a root that has the same path below the given folders.
func match(now, before version, named, earlier []*cluster) (pairs []pair) {
	partners, taken := map[*cluster]*cluster{}, map[*cluster]bool{}
	ownName := func(_ version, c *cluster) []string { return []string{c.name} }
	for _, keys := range []func(version, *cluster) []string{ownName, version.rootPaths} {
		byKey := map[string]*cluster{}
		for _, c := range earlier {
			for _, key := range keys(before, c) {
				byKey[key] = c
			}
		}
		for _, c := range named {
			for _, key := range keys(now, c) {
				if other := byKey[key]; other != nil && !taken[other] && partners[c] == nil {
					partners[c], taken[other] = other, true
				}
			}
		}
	}
	for _, c := range named {
		pairs = append(pairs, pair{c, partners[c]})
	}
	for _, c := range earlier {
		if !taken[c] {
			pairs = append(pairs, pair{nil, c})
		}
	}
	return pairs
}

// rootPaths returns those of a cluster's roots below the given folders.
func (v version) rootPaths(c *cluster) (paths []string) {
	for _, root := range c.roots {
		for _, named := range v.named {
			if files.Within(named, root.Dir) {
				below, _ := filepath.Rel(named, root.Dir)
				paths = append(paths, below)
			}
		}
	}
	return paths
}

// chosen returns the pair that the options name.
func chosen(now version, pairs []pair, rest, earlierRest *cluster) ([]pair, error) {
	all := make([]*cluster, len(pairs))
	for i, p := range pairs {
		all[i] = &cluster{name: p.name()}
	}
	c, err := pick(all, now.Cluster)
	switch {
	case err != nil:
		return nil, err
	case c == nil && names(all) == nil:
		return nil, fmt.Errorf("there is no cluster %q: the input has no kustomization with our kinds, and no cluster of a project file", now.Cluster)
	case c == nil:
		return nil, fmt.Errorf("there is no cluster %q; %s", now.Cluster, spelling.Suggestion(now.Cluster, names(all), "there are "+spelling.And(names(all))))
	}
	only := pairs[slices.Index(all, c)]
	if only.before == nil && len(now.Previous) > 0 {
		only.before = earlierRest // An export of that cluster.
	} else if only.before != nil {
		only.before.adoptNamed(earlierRest)
	}
	if only.now != nil {
		only.now.adoptNamed(rest)
	}
	return []pair{only}, nil
}

// join returns the only one of some clusters, if there is one, with the other files in it.
func (c *cluster) join(named []*cluster) *cluster {
	if len(named) == 0 {
		return c
	}
	named[0].files, named[0].remarks = append(named[0].files, c.files...), append(named[0].remarks, c.remarks...)
	return named[0]
}

// adoptNamed takes standard input and the files that were named by themselves.
func (c *cluster) adoptNamed(rest *cluster) {
	for _, file := range rest.files {
		if file.Below == "" {
			c.files = append(c.files, file)
		}
	}
}

func (r *run) addLive(ctx context.Context, repository *Repository) error {
	if len(r.Live) == 0 {
		return nil
	}
	if repository.choices != nil {
		return fmt.Errorf("%w, and live objects are of one", severalClusters(repository.choices))
	}
	opts := r.LoadOptions
	opts.As, opts.Exclude = "", nil
	live, err := machinespec.Assemble(ctx, opts, func(yield func(input.Part) bool) {
		for file := range (files.Walker{System: r.system}).Walk(r.Live) {
			if !input.File(file, r.Stdin, r.limits(), yield) {
				return
			}
		}
	})
	last := &repository.Clusters[len(repository.Clusters)-1]
	*last = last.WithLive(live)
	return err
}

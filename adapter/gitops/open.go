package gitops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/input"
)

// This file reads both versions of a repository, and its live objects.

// version is the clusters of one side of a change.
type version struct {
	*run
	clusters []*cluster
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
	r, err := newRun(system, p, paths, opts)
	if err != nil {
		return nil, err
	}
	now := version{run: r}
	now.apart = realPaths(system, slices.Concat(opts.Previous, opts.Live))
	before, done, err := now.earlier(ctx, paths)
	if err != nil {
		return nil, err
	}
	defer done()
	now.clusters, err = now.findClusters(ctx, paths)
	if err != nil {
		return nil, err
	}
	pairs, err := pairUp(now, before)
	if err != nil {
		return nil, err
	}
	repository := &Repository{project: p, system: system, paths: paths, options: opts}
	top := workTreeOr(system, now.dir)
	if isWhole := opts.Cluster == "" && slices.Contains(now.named, top); len(now.clusters) > 1 && !isWhole {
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
		repository.Clusters = append(repository.Clusters, c)
		if c.Name != "" {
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
		system, done, err = r.openRevision(ctx, paths)
		if err != nil {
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
	before.run, err = newRun(system, p, paths, r.Options)
	if err == nil {
		before.mayLack, before.isCopy = r.From != "", r.From == ""
		if before.mayLack {
			before.apart = r.apart
		}
		before.clusters, err = before.findClusters(ctx, paths)
	}
	if err != nil {
		done()
	}
	return before, done, err
}

// in returns an earlier version's own project file or, if it has no good one, today's settings for its files.
func (p *project) in(system *files.System, name string) *project {
	own := &project{system: system, suite: p.suite, patterns: new(patternIndex), name: name, baseline: p.baseline}
	if name != "" && own.read() == nil {
		return own
	}
	moved := *p
	moved.system = system
	return &moved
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

package gitops

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/spelling"
)

// This file pairs each cluster with its previous version.

// pair is one cluster in both versions. Either may be nil.
type pair struct{ now, before *cluster }

func (p pair) name() string {
	if p.now == nil || p.now.name == "" && p.before != nil && len(p.now.files) == 0 {
		return p.before.name
	}
	return p.now.name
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
	only, err := pick(pairs, now.Cluster)
	if err != nil {
		return nil, err
	}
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

// pick returns the pair with a name, or the only one whose name ends in it.
func pick(pairs []pair, given string) (pair, error) {
	name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(given), "./"), "/")
	var all, endInIt []string
	var last pair
	for _, p := range pairs {
		switch {
		case p.name() == "":
			continue
		case p.name() == name:
			return p, nil
		case strings.HasSuffix(p.name(), "/"+name):
			endInIt, last = append(endInIt, p.name()), p
		}
		all = append(all, p.name())
	}
	switch {
	case len(endInIt) == 1:
		return last, nil
	case len(endInIt) > 1:
		return pair{}, fmt.Errorf("%q may mean %s", name, spelling.Or(endInIt))
	}
	advice := "the input has no kustomization with our kinds, and no cluster of a project file"
	if all != nil {
		advice = spelling.Suggestion(given, all, "there are "+spelling.And(all))
	}
	return pair{}, fmt.Errorf("there is no cluster %q; %s", given, advice)
}

func names(clusters []*cluster) (all []string) {
	for _, c := range clusters {
		all = append(all, c.name)
	}
	return all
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

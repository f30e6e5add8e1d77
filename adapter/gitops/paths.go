package gitops

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/machinespec/machinespec/internal/files"
)

// This file has helpers for real paths: absolute, and without links.

// realPaths leaves out standard input, and leaves the links in a path that does not exist.
func realPaths(system *files.System, paths []string) (all []string) {
	for _, path := range paths {
		if path == files.Stdin {
			continue
		}
		if resolved, err := system.Real(path); err == nil {
			all = append(all, resolved)
		} else if absolute, err := system.Abs(path); err == nil {
			all = append(all, absolute)
		}
	}
	return all
}

// relativeTo returns an absolute path as it is if it has no relative form.
func relativeTo(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		return relative
	}
	return path
}

func isWithinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(folder, path) })
}

// workTreeOr returns the top of the git work tree that a folder is in or, without one, the folder.
func workTreeOr(system *files.System, dir string) string {
	return cmp.Or(system.Above(dir, ".git"), dir)
}

// realPath is [realPaths] for one. It returns standard input's name as it is.
func realPath(system *files.System, path string) string {
	if resolved := realPaths(system, []string{path}); resolved != nil {
		return resolved[0]
	}
	return path
}

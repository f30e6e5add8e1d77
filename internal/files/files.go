// Package files turns the paths of a run into the files to read.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is a file to read, or the reason that a path gave none.
type File struct {
	Path    string
	Err     error
	regular bool
}

// Open opens the file for reading.
func (f File) Open() (*os.File, error) {
	if f.regular {
		// This means nothing to a regular file, and saves package os four system calls.
		return os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	return os.Open(f.Path)
}

// Walk yields each path that is not a folder, and in its place for a folder the
// .yaml, .yml and .json files below it, sorted by name.
func Walk(paths, exclude []string) iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, pattern := range exclude {
			if !doublestar.ValidatePattern(pattern) {
				yield(File{Err: fmt.Errorf("cannot exclude %q: %w", pattern, doublestar.ErrBadPattern)})
				return
			}
		}
		for _, path := range paths {
			if w := (walker{root: path, exclude: exclude, yield: yield, walked: map[string]bool{}}); !w.given(path) {
				return
			}
		}
	}
}

type walker struct {
	root    string
	exclude []string
	yield   func(File) bool
	// walked holds the real paths of folders, so that links lead to each only once.
	walked map[string]bool
}

func (w *walker) given(path string) bool {
	if path == Stdin {
		return w.yield(File{Path: path})
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return w.folder(path)
	case w.excluded(path):
		return true
	}
	return w.yield(File{Path: path, Err: err})
}

// excluded matches the path as it is printed, the path below the root, and the name.
func (w *walker) excluded(path string) bool {
	return slices.ContainsFunc(w.exclude, func(pattern string) bool {
		below, _ := filepath.Rel(w.root, path)
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		return slices.ContainsFunc([]string{filepath.Clean(path), below, filepath.Base(path)}, func(name string) bool {
			return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(name))
		})
	})
}

type entry struct {
	name string
	mode fs.FileMode
}

func (w *walker) folder(path string) bool {
	resolved, err := filepath.Abs(path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return w.yield(File{Path: path, Err: err})
	}
	if w.walked[resolved] {
		return true
	}
	w.walked[resolved] = true
	entries, err := list(path)
	if err != nil {
		return w.yield(File{Path: path, Err: err})
	}
	for _, e := range entries {
		if child := filepath.Join(path, e.name); !w.excluded(child) && !w.found(child, e) {
			return false
		}
	}
	return true
}

func (w *walker) found(path string, e entry) bool {
	wanted := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(e.name)))
	if e.mode.IsRegular() {
		return !wanted || w.yield(File{Path: path, regular: true})
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return strings.HasPrefix(e.name, ".") || w.folder(path)
	case err == nil && !info.Mode().IsRegular():
		// Opening a pipe that nobody named could block for ever.
		err = fmt.Errorf("%s is not a regular file", path)
	}
	return !wanted || w.yield(File{Path: path, Err: err})
}

// list is os.ReadDir in a quarter of the memory, which counts in a huge folder.
func list(path string) ([]entry, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	var entries []entry
	for {
		batch, err := dir.ReadDir(256)
		for _, e := range batch {
			entries = append(entries, entry{e.Name(), e.Type()})
		}
		if errors.Is(err, io.EOF) {
			slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
			return entries, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

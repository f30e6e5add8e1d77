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
// .yaml, .yml and .json files below it, sorted by name. A file that several paths lead
// to is yielded once.
func Walk(paths, exclude []string) iter.Seq[File] {
	return func(yield func(File) bool) {
		for _, pattern := range exclude {
			if !doublestar.ValidatePattern(pattern) {
				yield(File{Err: fmt.Errorf("cannot exclude %q: %w", pattern, doublestar.ErrBadPattern)})
				return
			}
		}
		w := walker{exclude: exclude, yield: yield, folders: map[string]bool{}, files: map[string]bool{}, left: map[string]bool{}}
		for _, path := range paths {
			w.root = path
			if !w.given(path) {
				return
			}
		}
	}
}

type walker struct {
	root    string
	exclude []string
	yield   func(File) bool
	// folders and files hold real paths. Of files it holds only those that were named or
	// linked to, so that its size does not follow that of the folders.
	folders, files map[string]bool
	// left holds the real paths that were excluded from a folder.
	left map[string]bool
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
	return w.once(File{Path: path, Err: err})
}

// once yields a file that was named or linked to, unless it or its folder has been.
func (w *walker) once(file File) bool {
	resolved, err := realPath(file.Path)
	if err != nil || file.Err != nil {
		return w.yield(file)
	}
	if w.files[resolved] || w.folders[filepath.Dir(resolved)] && IsDocument(resolved) && !w.left[resolved] {
		return true
	}
	w.files[resolved] = true
	return w.yield(file)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// IsDocument reports whether a file in a folder is read. An editor's lock file and a
// macOS side file have the extension of the file that they stand beside.
func IsDocument(path string) bool {
	name := filepath.Base(path)
	extension := strings.ToLower(filepath.Ext(name))
	return (extension == ".yaml" || extension == ".yml" || extension == ".json") && !strings.HasPrefix(name, ".#") && !strings.HasPrefix(name, "._")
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
	resolved, err := realPath(path)
	if err != nil {
		return w.yield(File{Path: path, Err: err})
	}
	if w.folders[resolved] {
		return true
	}
	w.folders[resolved] = true
	entries, err := list(path)
	if err != nil {
		return w.yield(File{Path: path, Err: err})
	}
	for _, e := range entries {
		switch child := filepath.Join(path, e.name); {
		case len(w.files) > 0 && w.files[filepath.Join(resolved, e.name)]:
		case w.excluded(child):
			w.left[filepath.Join(resolved, e.name)] = true
		case !w.found(child, e):
			return false
		}
	}
	return true
}

func (w *walker) found(path string, e entry) bool {
	wanted := IsDocument(e.name)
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
	return !wanted || w.once(File{Path: path, Err: err})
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

package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Rewrite is [Replace] for a file that keeps its mode, and may be reached by a link.
func Rewrite(path string, content []byte) error {
	mode := fs.FileMode(0o644)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := Replace(path, content, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

// Replace writes a file whole or not at all.
func Replace(path string, content []byte, mode fs.FileMode) error {
	temporary, err := Stage(filepath.Dir(path), content, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary)
	return os.Rename(temporary, path)
}

// ReplaceAll writes files into a folder, by name: all of them or none. It replaces only regular files.
func ReplaceAll(ctx context.Context, dir string, contents map[string][]byte, mode fs.FileMode) error {
	names, staged := slices.Sorted(maps.Keys(contents)), map[string]string{}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !filepath.IsLocal(name) {
			return fmt.Errorf("cannot write %q: it is not a file in %s", name, dir)
		}
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not a regular file", path)
		}
		temporary, err := Stage(dir, contents[name], mode)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, Cause(err))
		}
		defer os.Remove(temporary)
		if err := ctx.Err(); err != nil {
			return err
		}
		staged[name] = temporary
	}
	return moveIn(dir, names, staged)
}

// moveIn keeps each old file until all new ones are in place, and puts it back if one cannot be.
func moveIn(dir string, names []string, staged map[string]string) (err error) {
	var moves [][2]string
	move := func(from, to string) error {
		err := os.Rename(from, to)
		if err == nil {
			moves = append(moves, [2]string{from, to})
		}
		return err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err = move(path, staged[name]+".old"); err == nil || errors.Is(err, fs.ErrNotExist) {
			err = move(staged[name], path)
		}
		if err != nil {
			for _, done := range slices.Backward(moves) {
				err = errors.Join(err, os.Rename(done[1], done[0]))
			}
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	for _, temporary := range staged {
		_ = os.Remove(temporary + ".old") // There is none for a new file.
	}
	return nil
}

// Stage writes a file under a temporary name that no run reads, and returns that.
func Stage(dir string, content []byte, mode fs.FileMode) (string, error) {
	file, err := os.CreateTemp(dir, ".machinespec-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/source"
)

var errStdinTwice = errors.New("standard input (-) can be read only once")

// readValidFile reads a file of one document, and judges it as loadValid does. It never returns nil.
func readValidFile[T any](cmd *cobra.Command, out *output, name string, parse func([]byte) (*T, finding.List)) (*T, error) {
	data, err := readFile(cmd, name)
	if err != nil {
		return new(T), err
	}
	value, findings := parse(data)
	// Ignore comments cannot hide an error, so the report has one if value is nil.
	if err := judgeInput(cmd, out, machinespec.Locate(name, data, findings)); err != nil {
		return new(T), err
	}
	return value, nil
}

func readFile(cmd *cobra.Command, name string) ([]byte, error) {
	in := cmd.InOrStdin()
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	limit := source.Limits{}.OrDefault().Bytes
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if len(data) > limit {
		return nil, failf("%s is larger than %d MiB", name, limit>>20)
	}
	return data, err
}

// rewriteFile is replaceFile for a file that keeps its mode, and may be reached by a link.
func rewriteFile(path string, content []byte) error {
	mode := fs.FileMode(0o644)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if err := replaceFile(path, content, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, files.Cause(err))
	}
	return nil
}

// replaceFile writes a file whole or not at all.
func replaceFile(path string, content []byte, mode fs.FileMode) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".machinespec-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	if err = errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

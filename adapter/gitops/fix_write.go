package gitops

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/files"
)

// Fixes are the outcome of [Repository.Fix].
type Fixes struct {
	// Files are those that change, sorted by path.
	Files []FixedFile
	// Before is the report of the files as they are, and After that of what remains.
	Before, After machinespec.Report

	system *files.System
}

// FixedFile is a file's content before and after its fixes.
type FixedFile struct {
	Path     string
	Old, New []byte

	suite *machinespec.Suite
}

// Write replaces each file in one step. A file keeps its mode, and a link stays a link. If any has
// changed since it was read, or is read-only, none is written.
func (f *Fixes) Write() error {
	if f.system.FS != nil {
		return errors.New("a repository that was loaded from an fs.FS cannot be written")
	}
	for _, file := range f.Files {
		data, err := f.system.ReadFile(file.Path)
		if err != nil {
			return err
		}
		if !bytes.Equal(data, file.Old) {
			return fmt.Errorf("%s has changed since it was read, so nothing was written", file.Path)
		}
		if info, err := f.system.Stat(file.Path); err == nil && info.Mode()&0o222 == 0 {
			return fmt.Errorf("%s is read-only, so nothing was written", file.Path)
		}
	}
	for _, file := range f.Files {
		if err := files.Rewrite(file.Path, file.New); err != nil {
			return err
		}
	}
	return nil
}

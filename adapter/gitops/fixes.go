package gitops

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/secrets"
	"github.com/machinespec/machinespec/internal/source"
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

// Diff returns the change as a unified diff. Unless showSecrets is set, a line that may hold a
// secret is masked, and the diff then cannot be applied.
func (f FixedFile) Diff(showSecrets bool) string {
	old, _ := source.Decode(f.Old)
	edited, _ := source.Decode(f.New)
	name := strings.TrimPrefix(filepath.ToSlash(f.Path), "/")
	// The edits come from these very texts, and so fit them.
	diff, _ := udiff.ToUnifiedDiff("a/"+name, "b/"+name, string(old), udiff.Strings(string(old), string(edited)), udiff.DefaultContextLines)
	if showSecrets {
		return diff.String()
	}
	inOld, inNew := source.SecretLines(f.Old), source.SecretLines(f.New)
	for _, hunk := range diff.Hunks {
		from, to := hunk.FromLine, hunk.ToLine
		for i, line := range hunk.Lines {
			if line.Kind != udiff.Insert && inOld[from] || line.Kind != udiff.Delete && inNew[to] || strings.Contains(strings.TrimRight(line.Content, "\r\n"), "\r") {
				hunk.Lines[i].Content = secrets.Mask + "\n"
			}
			if line.Kind != udiff.Insert {
				from++
			}
			if line.Kind != udiff.Delete {
				to++
			}
		}
	}
	return diff.String()
}

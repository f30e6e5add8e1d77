package gitops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/machinespec/machinespec"
	"github.com/machinespec/machinespec/finding"
	"github.com/machinespec/machinespec/internal/check"
	"github.com/machinespec/machinespec/internal/check/rules"
	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/source"
)

// FixOptions say which fixes to make. A finding that is ignored gets none.
type FixOptions struct {
	machinespec.CheckOptions
	// Unsafe adds the fixes that are only good guesses.
	Unsafe bool
}

// Fix works out the repository's fixes, and then those that they uncover. It writes nothing.
// It drops a fix that does not remove its finding, or that breaks a cluster of the work tree
// which does not have the finding.
func (r *Repository) Fix(ctx context.Context, opts FixOptions) (*Fixes, error) {
	if slices.Contains(slices.Concat(r.paths, r.options.Previous, r.options.Live), files.Stdin) {
		return nil, errors.New("fixing reads its input more than once, so that cannot be standard input")
	}
	f := &fixer{Repository: r, opts: opts, originals: map[string][]byte{}, refused: map[fault]string{}, editable: map[string]bool{}}
	for _, file := range r.Files {
		f.editable[file.Path] = file.Skipped == ""
	}
	f.now = f.judge(r)
	fixes := &Fixes{Before: f.now.report, system: r.system}
	// A round lists a hundred findings of each document. The limit is for fixes that undo each other.
	for range 200 {
		round := f.candidates()
		if len(round) == 0 {
			break
		}
		if err := f.apply(ctx, round); err != nil {
			return nil, err
		}
	}
	fixes.After, fixes.After.Summary.Fixed = f.now.report, f.applied
	for i, remaining := range fixes.After.Findings {
		if why := f.refused[faultOf(remaining)]; why != "" {
			fixes.After.Findings[i].Edits, fixes.After.Findings[i].NotFixed = nil, why
		}
	}
	for _, path := range slices.Sorted(maps.Keys(f.originals)) {
		if edited, ok := f.edited[f.real(path)]; ok && !bytes.Equal(edited, f.originals[path]) {
			fixes.Files = append(fixes.Files, FixedFile{Path: path, Old: f.originals[path], New: edited, suite: r.options.Suite})
		}
	}
	return fixes, nil
}

type fixer struct {
	*Repository
	opts FixOptions
	// originals are by the names of findings, and edited by real paths.
	originals, edited map[string][]byte
	editable          map[string]bool
	refused           map[fault]string
	applied           int
	// now is the run with the edits so far, and whole the work tree, once that is needed.
	now   verdict
	whole *verdict
}

// verdict is a report, and all of its findings, also past the hundredth.
type verdict struct {
	report machinespec.Report
	all    []machinespec.Finding
}

// fault is a finding, less what moves when a file is edited.
type fault struct{ file, name, rule, path, message string }

func faultOf(f machinespec.Finding) fault {
	return fault{f.File, f.Name, f.Rule, check.WithoutIndexes(f.Path), check.WithoutIndexes(check.WithoutLines(f.Message))}
}

func (f *fixer) real(name string) string { return realPaths(f.system, []string{name})[0] }

func (f *fixer) judge(r *Repository) (v verdict) {
	opts := f.opts.CheckOptions
	opts.Review = func(findings []machinespec.Finding) {
		if f.opts.Review != nil {
			f.opts.Review(findings)
		}
		v.all = slices.Clone(findings)
	}
	v.report = r.Check(opts)
	return v
}

// reread checks the run, or the whole work tree, with some files edited.
func (f *fixer) reread(ctx context.Context, edited map[string][]byte, whole bool) (verdict, error) {
	r, err := f.reopen(ctx, edited, whole)
	if err != nil {
		return verdict{}, err
	}
	return f.judge(r), nil
}

// candidates returns the findings to fix next. Their edits do not touch.
func (f *fixer) candidates() (chosen []machinespec.Finding) {
	all := slices.DeleteFunc(slices.Clone(f.now.report.Findings), func(c machinespec.Finding) bool {
		return c.Edits == nil || !c.Fix.Safe && !f.opts.Unsafe || !f.editable[c.File] || f.refused[faultOf(c)] != ""
	})
	start := func(c machinespec.Finding) source.Position {
		return source.Position{Line: c.Edits[0].Line, Column: c.Edits[0].Column}
	}
	slices.SortStableFunc(all, func(a, b machinespec.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), start(a).Compare(start(b)))
	})
	for _, c := range all {
		if n := len(chosen); n > 0 && chosen[n-1].File == c.File {
			last := chosen[n-1].Edits[len(chosen[n-1].Edits)-1]
			if start(c).Compare(source.Position{Line: last.EndLine, Column: last.EndColumn}) <= 0 {
				continue
			}
		}
		chosen = append(chosen, c)
	}
	return chosen
}

// apply keeps as many of a round's fixes as hold. It goes from the end, where an edit moves no other.
func (f *fixer) apply(ctx context.Context, round []machinespec.Finding) error {
	why, err := f.try(ctx, round)
	switch {
	case err != nil || why == "":
		return err
	case len(round) == 1:
		f.refused[faultOf(round[0])] = why
		return nil
	}
	if err := f.apply(ctx, round[len(round)/2:]); err != nil {
		return err
	}
	return f.apply(ctx, round[:len(round)/2])
}

// try makes some fixes, or says why not.
func (f *fixer) try(ctx context.Context, batch []machinespec.Finding) (why string, _ error) {
	edited, why, err := f.withEdits(batch)
	if err != nil || why != "" {
		return why, err
	}
	next, err := f.reread(ctx, edited, false)
	if err != nil {
		return "", err
	}
	if why := cmp.Or(stillThere(batch, f.now, next), breaks(batch, f.now, next)); why != "" {
		return why, nil
	}
	if f.top != "" {
		if f.whole == nil {
			before, err := f.reread(ctx, f.edited, true)
			if f.whole = &before; err != nil {
				return "", err
			}
		}
		whole, err := f.reread(ctx, edited, true)
		if err != nil {
			return "", err
		}
		if why := breaks(f.inWholeTree(batch), *f.whole, whole); why != "" {
			return why, nil
		}
		f.whole = &whole
	}
	f.edited, f.now, f.applied = edited, next, f.applied+len(batch)
	return "", nil
}

// inWholeTree returns the findings that the whole work tree has at the places of some.
func (f *fixer) inWholeTree(batch []machinespec.Finding) (found []machinespec.Finding) {
	paths := f.project.realFiles(slices.Concat(batch, f.whole.all))
	place := func(c machinespec.Finding) string {
		return fmt.Sprint(paths[c.File], ":", c.Line, ":", c.Column, c.Rule)
	}
	wanted := map[string]bool{}
	for _, c := range batch {
		wanted[place(c)] = true
	}
	return slices.DeleteFunc(slices.Clone(f.whole.all), func(c machinespec.Finding) bool { return !wanted[place(c)] })
}

func (f *fixer) withEdits(batch []machinespec.Finding) (edited map[string][]byte, why string, _ error) {
	byFile := map[string][]machinespec.Edit{}
	for _, c := range batch {
		byFile[c.File] = append(byFile[c.File], c.Edits...)
	}
	edited = map[string][]byte{}
	maps.Copy(edited, f.edited)
	for name, edits := range byFile {
		if info, err := f.system.Stat(name); err != nil || !info.Mode().IsRegular() {
			return nil, "it is no regular file", nil //nolint:nilerr // A pipe is gone once it is read.
		}
		if f.originals[name] == nil {
			data, err := f.system.ReadFile(name)
			if f.originals[name] = data; err != nil {
				return nil, "", err
			}
		}
		data, isEdited := edited[f.real(name)]
		if !isEdited {
			data = f.originals[name]
		}
		if holdsEncrypted(data) {
			return nil, "SOPS has encrypted a document of the file, and any edit would break its checksum", nil
		}
		data, err := machinespec.ApplyEdits(data, edits)
		if err != nil {
			return nil, err.Error(), nil //nolint:nilerr // Only this fix is at fault.
		}
		edited[f.real(name)] = data
	}
	return edited, "", nil
}

func holdsEncrypted(data []byte) bool {
	for chunk := range source.Chunks("", data, source.Limits{}) {
		if strings.Contains(chunk.Text, "sops") && chunk.Parse().Root.IsEncrypted() {
			return true
		}
	}
	return false
}

func stillThere(batch []machinespec.Finding, before, after verdict) string {
	surplus := map[fault]int{}
	for weight, findings := range map[int][]machinespec.Finding{-1: before.all, 1: slices.Concat(after.all, batch)} {
		for _, c := range findings {
			surplus[faultOf(c)] += weight
		}
	}
	if slices.ContainsFunc(batch, func(c machinespec.Finding) bool { return surplus[faultOf(c)] > 0 }) {
		return "the fix does not remove the finding"
	}
	return ""
}

// breaks looks for an error that the fixes bring, and do not only uncover. An error can hide
// others, as can a key that is dropped, but only in the clusters that have it.
func breaks(batch []machinespec.Finding, before, after verdict) string {
	type scope struct{ cluster, kind, name string }
	excused := map[scope]bool{}
	scopes := func(c machinespec.Finding) (all []scope) {
		for _, cluster := range c.Clusters {
			all = append(all, scope{cluster: cluster})
		}
		if all == nil {
			all = []scope{{}}
		}
		for i := 0; i < len(all) && len(batch) > 1; i++ { // Among several, only a fix of the same object can have uncovered it.
			all[i].kind, all[i].name = c.Kind, c.Name
		}
		return all
	}
	for _, c := range batch {
		for _, s := range scopes(c) {
			excused[s] = excused[s] || c.Severity == finding.Error || c.Rule == rules.DroppedKey.ID
		}
	}
	for i, known := range check.Matched(before.all, after.all, func(c machinespec.Finding) string { return fmt.Sprint(faultOf(c), c.Clusters) },
		func(c machinespec.Finding) string { return fmt.Sprint(c.File, c.Rule, c.Line, c.Clusters) }) {
		c := after.all[i]
		isUnread := c.Rule == rules.Syntax.ID || c.Rule == rules.DuplicateKey.ID || c.Rule == rules.BuildFailed.ID
		if !known && c.Severity == finding.Error && (isUnread || slices.ContainsFunc(scopes(c), func(s scope) bool { return !excused[s] })) {
			return fmt.Sprintf("the fix would bring an error in %s: %s", cmp.Or(check.Some(c.Clusters), c.File), c.Message)
		}
	}
	if after.report.Summary.Documents < before.report.Summary.Documents {
		return "a document would no longer be checked"
	}
	return ""
}

package machinespec

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"

	"github.com/machinespec/machinespec/internal/files"
	"github.com/machinespec/machinespec/internal/parallel"
	"github.com/machinespec/machinespec/internal/source"
)

// LoadOptions say how to read files. The zero value is ready to use.
type LoadOptions struct {
	// Exclude holds patterns for files and folders to leave out. Each is tried on the
	// whole path, on the path below the given folder, and on the name; ** crosses folders.
	Exclude []string
	// Stdin is what the path "-" reads. If it is nil, that path is an error.
	Stdin io.Reader
	// As says what documents with no kind are, such as "kmetal-values".
	// If it is "", they are skipped.
	As     string
	Limits Limits
	// Progress, if set, is called for each document read, from any goroutine.
	Progress func()
}

// Limits bound one document, or one item of a List; a file may hold any number. Zero means the default.
type Limits struct {
	// Bytes is its size, 64 MiB by default.
	Bytes int
	// Depth is its levels of nesting, 200 by default.
	Depth int
	// AliasExpansion is how many times aliases may multiply its nodes, 100 by
	// default. Up to 10,000 nodes are always allowed.
	AliasExpansion int
}

// Load reads files, and the .yaml, .yml and .json files below folders, as one cluster.
// Folders whose names start with a dot are not entered, and a file is read once. It fails only for a path
// that cannot be read or for wrong options: bad content is a finding of [Set.Check].
func Load(ctx context.Context, paths []string, opts LoadOptions) (*Set, error) {
	l, err := newLoader(opts)
	if err != nil {
		return nil, err
	}
	pieces := func(yield func(piece) bool) {
		for file := range files.Walk(paths, opts.Exclude) {
			if !l.splitFile(file, yield) {
				return
			}
		}
	}
	set, err := collect(parallel.Map(ctx, pieces, l.read))
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	return set, nil
}

// Parse is [Load] for the content of one file. Findings carry name as their file.
func Parse(name string, data []byte, opts LoadOptions) (*Set, error) {
	l, err := newLoader(opts)
	if err != nil {
		return nil, err
	}
	return l.inSequence(func(yield func(piece) bool) { l.split(name, bytes.NewReader(data), yield) })
}

// CheckEach checks every file as a cluster of its own, and yields its report, in the
// order of [Load]. Its memory does not grow with the number of files. A path that
// cannot be read yields an error, and the files after it still follow.
func CheckEach(ctx context.Context, paths []string, load LoadOptions, check CheckOptions) iter.Seq2[Report, error] {
	type outcome struct {
		report Report
		err    error
	}
	return func(yield func(Report, error) bool) {
		l, err := newLoader(load)
		if err != nil {
			yield(Report{}, err)
			return
		}
		checkFiles := func(batch []files.File) (outcomes []outcome) {
			for _, file := range batch {
				if set, err := l.inSequence(func(yield func(piece) bool) { l.splitFile(file, yield) }); err != nil {
					outcomes = append(outcomes, outcome{err: err})
				} else {
					outcomes = append(outcomes, outcome{report: set.Check(check)})
				}
			}
			return outcomes
		}
		for outcomes := range parallel.Map(ctx, parallel.Batches(files.Walk(paths, load.Exclude)), checkFiles) {
			for _, o := range outcomes {
				if !yield(o.report, o.err) {
					return
				}
			}
		}
		if ctx.Err() != nil {
			yield(Report{}, ctx.Err())
		}
	}
}

type loader struct {
	LoadOptions
	// blank is a reader that has read nothing.
	blank reader
}

func newLoader(opts LoadOptions) (l *loader, err error) {
	l = &loader{LoadOptions: opts, blank: reader{kinds: builtIn()}}
	if opts.As != "" {
		l.blank.as, err = l.blank.kinds.kindless(opts.As)
	}
	return l, err
}

// piece is the start of a file, one of its documents, or the error that ends it.
type piece struct {
	file  string
	chunk *source.Chunk
	err   error
	read  reader
}

func (l *loader) splitFile(file files.File, yield func(piece) bool) bool {
	switch {
	case file.Err != nil:
		return yield(piece{err: file.Err})
	case file.Path == files.Stdin && l.Stdin == nil:
		return yield(piece{err: errors.New(`the path "-" is given, but no standard input`)})
	case file.Path == files.Stdin:
		return l.split(file.Path, l.Stdin, yield)
	}
	f, err := file.Open()
	if err != nil {
		return yield(piece{err: err})
	}
	defer f.Close()
	return l.split(file.Path, f, yield)
}

func (l *loader) split(name string, r io.Reader, yield func(piece) bool) bool {
	if !yield(piece{file: name}) {
		return false
	}
	empty := true
	for chunk, err := range source.Split(name, r, source.Limits(l.Limits)) {
		empty = false
		if !yield(piece{file: name, chunk: &chunk, err: err}) {
			return false
		}
	}
	return !empty || yield(piece{file: name, chunk: &source.Chunk{}})
}

func (l *loader) read(p piece) piece {
	switch {
	case p.chunk == nil || p.err != nil:
		return p
	case p.chunk.Source == nil:
		p.read.skipped = 1 // An empty file.
	default:
		p.read = l.blank
		p.read.readChunk(*p.chunk, typeMeta{})
	}
	if l.Progress != nil {
		l.Progress()
	}
	return p
}

func (l *loader) inSequence(pieces iter.Seq[piece]) (*Set, error) {
	return collect(func(yield func(piece) bool) {
		pieces(func(p piece) bool { return yield(l.read(p)) })
	})
}

func collect(pieces iter.Seq[piece]) (*Set, error) {
	set := &Set{}
	for p := range pieces {
		if p.err != nil {
			return nil, p.err
		}
		if p.chunk == nil {
			set.files = append(set.files, p.file)
		}
		set.documents = append(set.documents, p.read.documents...)
		set.skipped += p.read.skipped
	}
	return set, nil
}

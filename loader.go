package machinespec

import (
	"iter"

	"github.com/machinespec/machinespec/internal/input"
)

// loader turns the parts of an input into a set.
type loader struct {
	LoadOptions
	// blank is a reader that has read nothing.
	blank reader
}

func newLoader(opts LoadOptions) (l *loader, err error) {
	l = &loader{LoadOptions: opts, blank: reader{kinds: opts.Suite.orBuiltIn()}}
	if opts.As != "" {
		l.blank.as, err = l.blank.kinds.kindless(opts.As)
	}
	return l, err
}

// piece is a part that has been read.
type piece struct {
	input.Part
	read reader
}

func (l *loader) read(part input.Part) piece {
	p := piece{part, l.blank}
	switch {
	case p.Err != nil || p.File != "":
		return p
	case p.Made != nil:
		p.read.readMade(p.Made)
	case p.Chunk != nil:
		p.read.readChunk(*p.Chunk, typeMeta{})
	case p.Skipped:
		p.read.skipped = 1
	}
	if l.Progress != nil {
		l.Progress()
	}
	return p
}

func (l *loader) inSequence(parts iter.Seq[input.Part]) (*Set, error) {
	return l.collect(func(yield func(piece) bool) {
		parts(func(part input.Part) bool { return yield(l.read(part)) })
	})
}

func (l *loader) collect(pieces iter.Seq[piece]) (*Set, error) {
	set, below := &Set{suite: l.Suite}, ""
	for p := range pieces {
		if p.Err != nil {
			return nil, p.Err
		}
		if p.Chunk == nil && p.Made == nil && !p.Skipped {
			set.files, below = append(set.files, p.File), p.Below
		}
		for _, d := range p.read.documents {
			d.below = below
			if p.Seen != nil {
				p.Seen.Any, p.Seen.Subject = true, p.Seen.Subject || d.isSubject()
			}
		}
		set.documents = append(set.documents, p.read.documents...)
		set.skipped += p.read.skipped
	}
	return set, nil
}

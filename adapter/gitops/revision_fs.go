package gitops

import (
	"bytes"
	"io"
	"io/fs"
	"time"
)

// This file makes a revision an [fs.FS].

func (rev *revision) Lstat(name string) (fs.FileInfo, error) {
	if e := rev.entries[name]; e != nil {
		return e, nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

// Stat follows no link, as [files.System] has done that.
func (rev *revision) Stat(name string) (fs.FileInfo, error) { return rev.Lstat(name) }

func (rev *revision) ReadLink(name string) (string, error) {
	target, err := fs.ReadFile(rev, name)
	return string(target), err
}

func (rev *revision) Open(name string) (fs.File, error) {
	e := rev.entries[name]
	if e == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	if e.IsDir() {
		return &openEntry{entry: e, unlisted: e.children}, nil
	}
	data, err := rev.content(e)
	return &openEntry{entry: e, Reader: *bytes.NewReader(data)}, err
}

// entry is a file or a folder of a revision, and its own [fs.FileInfo].
type entry struct {
	name, object string
	mode         fs.FileMode
	size         int64
	children     []fs.DirEntry
}

func (e *entry) Name() string       { return e.name }
func (e *entry) Size() int64        { return e.size }
func (e *entry) Mode() fs.FileMode  { return e.mode }
func (e *entry) ModTime() time.Time { return time.Time{} }
func (e *entry) IsDir() bool        { return e.mode.IsDir() }
func (e *entry) Sys() any           { return nil }

type openEntry struct {
	entry *entry
	bytes.Reader
	unlisted []fs.DirEntry
}

func (o *openEntry) Stat() (fs.FileInfo, error) { return o.entry, nil }
func (o *openEntry) Close() error               { return nil }

func (o *openEntry) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(o.unlisted) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(o.unlisted) {
		n = len(o.unlisted)
	}
	listed := o.unlisted[:n]
	o.unlisted = o.unlisted[n:]
	return listed, nil
}

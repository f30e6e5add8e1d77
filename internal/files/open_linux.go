package files

import (
	"errors"
	"io"
	"io/fs"
	"syscall"
)

// regularFile does without package os, whose attempt to poll each file slows a run over many small ones.
type regularFile struct {
	fd   int
	path string
}

func openRegular(path string) (io.ReadCloser, error) {
	fd, err := retried("open", path, func() (int, error) {
		// Should a pipe have taken the file's place, this does not wait for a writer.
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
	})
	if err != nil {
		return nil, err
	}
	return regularFile{fd, path}, nil
}

func (f regularFile) Read(buffer []byte) (int, error) {
	n, err := retried("read", f.path, func() (int, error) { return syscall.Read(f.fd, buffer) })
	if n == 0 && err == nil && len(buffer) > 0 {
		return 0, io.EOF
	}
	return n, err
}

func (f regularFile) Close() error { return syscall.Close(f.fd) }

func retried(op, path string, call func() (int, error)) (int, error) {
	for {
		n, err := call()
		if err == nil {
			return n, nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return 0, &fs.PathError{Op: op, Path: path, Err: err}
		}
	}
}

//go:build !linux

package files

import (
	"io"
	"os"
)

func openRegular(path string) (io.ReadCloser, error) { return os.Open(path) }

package source

import (
	"bytes"
	"io"
	"sync"
)

// window is the unconsumed part of a reader. Unlike a bufio.Reader it looks ahead
// as far as asked, which telling JSON from YAML needs.
type window struct {
	r        io.Reader
	buf      []byte
	store    []byte
	pooled   *[blockSize]byte
	limit    int
	consumed int64
	err      error
}

const blockSize = 32 << 10

var blocks = sync.Pool{New: func() any { return new([blockSize]byte) }}

func newWindow(r io.Reader, limit int) window {
	block, _ := blocks.Get().(*[blockSize]byte)
	return window{r: r, limit: limit, pooled: block, store: block[:], buf: block[:0]}
}

func (w *window) release() { blocks.Put(w.pooled) }

// has reads until buf holds n bytes, and reports whether it does.
func (w *window) has(n int) bool {
	for len(w.buf) < n && w.err == nil {
		if len(w.buf) == cap(w.buf) {
			if len(w.buf) > len(w.store)/2 {
				// Doubling at the limit would only be needed to see that it is passed.
				w.store = make([]byte, len(w.store)+min(len(w.store), max(w.limit-len(w.store), 0)+len(w.store)/8))
			}
			w.buf = w.store[:copy(w.store, w.buf)]
		}
		var read int
		read, w.err = w.r.Read(w.buf[len(w.buf):cap(w.buf)])
		w.buf = w.buf[:len(w.buf)+read]
	}
	return len(w.buf) >= n
}

// lineEnd returns the offset after the line that holds offset from. It reads no
// further once buf is longer than limit; whole is then false.
func (w *window) lineEnd(from, limit int) (end int, whole bool) {
	for {
		if i := bytes.IndexByte(w.buf[from:], '\n'); i >= 0 {
			return from + i + 1, true
		}
		from = len(w.buf)
		if from > limit {
			return from, false
		}
		if !w.has(from + 1) {
			return from, true
		}
	}
}

package supervisor

import (
	"io"
	"strings"
	"sync"
)

const tailSize = 4 << 10

// tail keeps the end of a process's output.
type tail struct {
	mu   sync.Mutex
	kept []byte
}

// tee returns a writer that adds to the tail and copies to also, which may be nil. Writes through one tail's writers
// never overlap, so stdout and stderr can share a destination.
func (t *tail) tee(also io.Writer) io.Writer {
	return teeWriter{tail: t, also: also}
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(strings.ToValidUTF8(string(t.kept), ""))
}

type teeWriter struct {
	tail *tail
	also io.Writer
}

func (w teeWriter) Write(p []byte) (int, error) {
	t := w.tail
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-tailSize):]
	if w.also != nil {
		_, _ = w.also.Write(p) // a closed terminal or a full disk is no reason to break the child's pipe
	}
	return len(p), nil
}

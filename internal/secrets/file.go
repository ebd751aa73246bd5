package secrets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/pendra/pendra/internal/durable"
	"github.com/pendra/pendra/internal/reach"
)

func (d Dir) read(holder reach.Name, into any) error {
	content, err := os.ReadFile(d.File(holder))
	if err != nil {
		return err
	}
	if json.Unmarshal(content, into) != nil {
		// The decoder's own message could quote a secret.
		return fmt.Errorf("%s is damaged; put it back from a backup", d.File(holder))
	}
	return nil
}

func (d Dir) write(holder reach.Name, value any) error {
	content, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return replace(d.File(holder), content, 0o600)
}

// replace writes a file whole and durably, since a lost sealing key loses every credential.
func replace(path string, content []byte, mode os.FileMode) error {
	if stored, err := os.ReadFile(path); err == nil && bytes.Equal(stored, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return durable.Write(path, mode, func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
}

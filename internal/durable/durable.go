// Package durable writes files that are there whole or not at all, even after a power cut.
package durable

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write gives fill a draft that only its owner can read, and puts that in the place of path if all went well.
func Write(path string, mode os.FileMode, fill func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".pendra-draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := fill(draft); err != nil {
		_ = draft.Close()
		return err
	}
	if err := errors.Join(draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(path))
}

// SyncFolder makes a change of the names in a folder last.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

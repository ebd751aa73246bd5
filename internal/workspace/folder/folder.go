// Package folder compares a workspace on disk with its scaffold, and adds what is missing. It changes
// nothing that exists, and follows no link out of the workspace.
package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/workspace"
)

// Difference is how a folder stands to its scaffold.
type Difference struct {
	Missing []workspace.File
	// OutOfDate are the generated files whose content is another.
	OutOfDate []string
	// Renamed are the accounts that were found under an old name. Their files are looked for there.
	Renamed []Rename
	// Unknown are the folders of accounts that the scaffold does not have, and copies of those that it has.
	Unknown []string
	// Obstacles say why some files could be neither compared nor added.
	Obstacles []error
}

// Rename is an account's folder, and the one that its present name would give it.
type Rename struct{ From, To string }

// Language gives the one in which the workspace was made; "" if there is none yet.
func Language(root *os.Root) (say.Language, error) {
	var mark workspace.Mark
	if err := readMark(root, workspace.MarkPath, &mark); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if !slices.Contains(say.Languages, mark.Language) {
		return "", fmt.Errorf("%s: the language is en or tr, not %.40q", workspace.MarkPath, mark.Language)
	}
	return mark.Language, nil
}

// Compare only reads.
func Compare(root *os.Root, scaffold []workspace.File) (d Difference) {
	homes := d.findAccounts(root, scaffold)
	for _, file := range scaffold {
		if parts := strings.SplitN(file.Path, "/", 3); len(parts) == 3 {
			home, ofAccount := homes[path.Join(parts[0], parts[1])]
			if ofAccount && home == "" {
				continue
			} else if ofAccount {
				file.Path = path.Join(home, parts[2])
			}
		}
		d.compareFile(root, file)
	}
	return d
}

// findAccounts gives, for each account's folder in the scaffold, where it is on disk; "" if it has no place.
func (d *Difference) findAccounts(root *os.Root, scaffold []workspace.File) map[string]string {
	marks, _ := fs.Glob(root.FS(), "*/*/"+workspace.AccountMarkPath) // The pattern is well formed.
	onDisk, used := map[uuid.UUID][]string{}, map[string]bool{}
	var marked []string
	for _, name := range marks {
		var mark workspace.AccountMark
		if folder, _ := folderOfMark(name); readMark(root, name, &mark) == nil {
			onDisk[mark.ID], marked = append(onDisk[mark.ID], folder), append(marked, folder)
		}
	}
	homes := map[string]string{}
	for _, file := range scaffold {
		var mark workspace.AccountMark
		folder, isMark := folderOfMark(file.Path)
		if !isMark || json.Unmarshal([]byte(file.Content), &mark) != nil {
			continue
		}
		home := folder
		if found := onDisk[mark.ID]; len(found) == 0 {
			if err := checkFree(root, folder); err != nil {
				home, d.Obstacles = "", append(d.Obstacles, err)
			}
		} else if !slices.Contains(found, folder) {
			home, d.Renamed = found[0], append(d.Renamed, Rename{found[0], folder})
		}
		homes[folder], used[home] = home, true
	}
	d.Unknown = slices.DeleteFunc(marked, func(folder string) bool { return used[folder] })
	return homes
}

func folderOfMark(name string) (string, bool) {
	return strings.CutSuffix(name, "/"+workspace.AccountMarkPath)
}

// checkFree keeps an account from taking over the voice of another that once had its name.
func checkFree(root *os.Root, folder string) error {
	err := readMark(root, path.Join(folder, workspace.AccountMarkPath), new(workspace.AccountMark))
	if err == nil {
		return fmt.Errorf("%s is the folder of another account that had this name; move it away first", folder)
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (d *Difference) compareFile(root *os.Root, file workspace.File) {
	_, err := root.Lstat(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		d.Missing = append(d.Missing, file)
		return
	}
	// Deleting a mark to renew it would lose the workspace's language, or whose a folder is.
	if _, isMark := folderOfMark(file.Path); err == nil && !file.Own && !isMark && file.Path != workspace.MarkPath {
		var content []byte
		if content, err = read(root, file.Path); err == nil && string(content) != file.Content {
			d.OutOfDate = append(d.OutOfDate, file.Path)
		}
	}
	if err != nil {
		d.Obstacles = append(d.Obstacles, err)
	}
}

func readMark(root *os.Root, name string, mark any) error {
	content, err := read(root, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, mark); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// maxFile is far more than any generated file has.
const maxFile = 1 << 20

func read(root *os.Root, name string) ([]byte, error) {
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, fmt.Errorf("%s is not a plain file of at most 1 MiB", name)
	}
	return root.ReadFile(name)
}

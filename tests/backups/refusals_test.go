package backups

import (
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
)

// filesOf gives the checksum of each file below a folder.
func filesOf(t *testing.T, folder string) map[string][32]byte {
	t.Helper()
	files := map[string][32]byte{}
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = sha256.Sum256(contentOf(t, path))
		}
		return err
	}))
	return files
}

func TestMistakesGetAClearMessageAndChangeNothing(t *testing.T) {
	t.Parallel()
	d, here := newDesk(t), t.TempDir()
	id := d.propose("feed", "Still here")
	plain, locked, target := filepath.Join(here, "plain"), filepath.Join(here, "locked"), filepath.Join(here, "data")
	says(t, pendra(t, d.data(), nil, "backup", plain), "without secrets", "PENDRA_BACKUP_PASSPHRASE")
	pendra(t, d.data(), nil, "backup", plain)
	// As an env file from Windows, and a Mac's keyboard, would give it.
	pendra(t, d.data(), []string{"PENDRA_BACKUP_PASSPHRASE=u\u0308c\u0327 yes\u0327il elma\r"}, "backup", locked)
	says(t, pendra(t, target, withPassphrase, "restore", "--check", locked), "is whole, and holds the secrets")

	whole := contentOf(t, plain)
	flipped := slices.Clone(whole)
	flipped[len(flipped)-6] ^= 1
	for name, content := range map[string][]byte{"cut": whole[:len(whole)-20], "flipped": flipped, "notes": []byte("My notes.\n"), "empty": nil} {
		must(t, os.WriteFile(filepath.Join(here, name), content, 0o600))
	}
	before := filesOf(t, here)
	for _, mistake := range []struct {
		data    string
		env     []string
		command []string
		says    string
	}{
		{target, nil, []string{"restore", here + "/cut"}, "cut short"},
		{target, nil, []string{"restore", "--check", here + "/flipped"}, "damaged"},
		{target, nil, []string{"restore", here + "/notes"}, "not a Pendra backup"},
		{target, nil, []string{"restore", here + "/empty"}, "is empty"},
		{target, nil, []string{"restore", here + "/missing"}, "no such file"},
		{target, nil, []string{"restore", here}, "is a directory"},
		{target, nil, []string{"restore", locked}, "give it in PENDRA_BACKUP_PASSPHRASE"},
		{target, []string{"PENDRA_BACKUP_PASSPHRASE=wrong"}, []string{"restore", locked}, "not this backup's passphrase"},
		{target, nil, []string{"backup", here + "/new"}, "there is no instance in"},
		{target, nil, []string{"rotate-keys"}, "there is no instance in"},
		{d.data(), nil, []string{"restore", plain}, "is running"},
		{d.data(), nil, []string{"rotate-keys"}, "is running"},
		{d.data(), nil, []string{"backup", "--move", here + "/notes"}, "is not a Pendra backup"},
		{d.data(), nil, []string{"backup", "--move", here + "/nowhere/new"}, "there is no folder"},
		{d.data(), nil, []string{"backup", here}, "is not a file"},
		{d.data(), nil, []string{"backup", locked}, "without the secrets"},
	} {
		says(t, refused(t, mistake.data, mistake.env, mistake.command...), mistake.says)
	}
	same(t, "the files", filesOf(t, here), before)
	if _, err := os.Stat(target); err == nil {
		t.Error("a restore that failed left a folder")
	}
	d.publish(id)
	d.stop()

	var rows map[string][]string
	inDatabase(t, d.data(), func(db *pgx.Conn) {
		_, err := db.Exec(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)")
		must(t, err)
		rows = contents(t, db)
	})
	secrets := filesOf(t, string(d.Instance.Secrets()))
	says(t, refused(t, d.data(), nil, "restore", plain), "not empty", "--data")
	for _, command := range [][]string{{"up"}, {"backup", "--move", here + "/new"}, {"rotate-keys"}} {
		says(t, refused(t, d.data(), nil, command...), "has format 9999", "run the newer Pendra")
	}
	inDatabase(t, d.data(), func(db *pgx.Conn) { same(t, "the newer database", contents(t, db), rows) })
	same(t, "its secrets", filesOf(t, string(d.Instance.Secrets())), secrets)

	// No PostgreSQL of this version exists, so nothing is downloaded either.
	must(t, os.WriteFile(filepath.Join(d.data(), "postgres/data/PG_VERSION"), []byte("99\n"), 0o600))
	folder := filesOf(t, d.data())
	says(t, refused(t, d.data(), nil, "up"), "needs PostgreSQL 99", "untouched", "pendra backup --move")
	same(t, "the folder of another PostgreSQL", filesOf(t, d.data()), folder)
}

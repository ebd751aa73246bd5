package backups

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

func TestRotationCoversEverySecretAndSurvivesAKill(t *testing.T) {
	t.Parallel()
	f := newFilled(t)
	f.stop()
	dir := f.Instance.Secrets()
	first, err := dir.Read()
	must(t, err)

	// Each is killed a little later after its first write, and the next starts from what that left.
	for _, delay := range []time.Duration{0, 30 * time.Millisecond, 90 * time.Millisecond} {
		before, rotation := contentOf(t, dir.File("init")), instance.Command(t, nil, "rotate-keys", "--data", f.data())
		must(t, rotation.Start())
		instance.WaitFor(t, "new keys", func() bool { return !bytes.Equal(contentOf(t, dir.File("init")), before) })
		time.Sleep(delay)
		must(t, rotation.Process.Kill())
		_ = rotation.Wait()
	}
	// This one ends between the database's commit and the last service's new key.
	must(t, os.Remove(dir.File(reach.Queue)))
	must(t, os.Mkdir(dir.File(reach.Queue), 0o700))
	says(t, refused(t, f.data(), nil, "rotate-keys"), "Nothing is lost")
	must(t, os.Remove(dir.File(reach.Queue)))
	// And this one before the database was touched. A backup made now must still have a key for everything.
	halfway, err := dir.Read()
	must(t, err)
	must(t, dir.BeginRotation(halfway))
	file := newPath(t, "halfway.backup")
	pendra(t, f.data(), withPassphrase, "backup", file)
	lacks(t, "the restore's report", pendra(t, newPath(t, "data"), withPassphrase, "restore", file), "connect the accounts again")

	f.start(f.data())
	f.checkPublishes("After the rotation", lasting...)
	f.checkOtherSecretsWork()
	f.stop()
	for path := range filesOf(t, string(dir)) {
		for _, old := range append(halfway.RetiredSealKeys, first.SealKeys) {
			for _, key := range old {
				lacks(t, path, string(contentOf(t, path)), base64.StdEncoding.EncodeToString(key))
			}
		}
		lacks(t, path, string(contentOf(t, path)), first.DatabasePasswords[reach.Queue])
	}

	// Each account has two, and the site is one. Then come the consent, the bot, the webhook, the search key, the provider's key and the mailbox.
	printed := pendra(t, f.data(), nil, "rotate-keys")
	says(t, printed, fmt.Sprintf("Secrets sealed to them: %d.", 2*(len(lasting)+1)+6))
	lacks(t, "the report", printed, "did not open")
}

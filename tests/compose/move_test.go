//go:build compose

package compose

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/mastodon"
	"github.com/pendra/pendra/tests/instance"
)

func maintain(input []byte, args ...string) ([]byte, error) {
	return pipe(bytes.NewReader(input), "docker-compose", slices.Concat(onlyOurFile, []string{"run", "--rm", "-T"}, args)...)
}

// relayTo lets the containers reach the fakes, on the link that only the tests have.
func relayTo(t *testing.T, world *fakes.World) string {
	listener, err := net.Listen("tcp", machineIP+":0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	address, err := url.Parse(world.URL)
	must(t, err)
	go func() { _ = http.Serve(listener, httputil.NewSingleHostReverseProxy(address)) }()
	return "http://" + listener.Addr().String()
}

func moveFromUp(t *testing.T) {
	const passphrase = "made up for the move"
	world := fakes.Start(t)
	platform := mastodon.New(world)
	world.Add(platform)
	remote := platform.NewAccount(platform.Ways()[0])
	laptop := instance.Start(t, "PENDRA_PLATFORM_RELAY="+world.URL, "PENDRA_RATE_LIMIT=0").FirstTeam()
	laptop.SkipUndoDelay(t)
	laptop.AddConnected(t, world, "social", remote)
	key := laptop.Key(t, "--role", "writer")
	writer := laptop.Instance.Connect(t, as(key, "writer"))
	id := writer.Call(t, "propose_post", args{
		"account": "social", "text": postText, "images": []args{{"uploadId": writer.Upload(t, instance.Noise(48, 32)), "altText": "Grain"}},
	}).Text("proposalId")
	moved, err := instance.Command(t, []string{"PENDRA_BACKUP_PASSPHRASE=" + passphrase}, "backup", "--move", "-", "--data", string(laptop.Instance.Folder)).Output()
	must(t, err)
	must(t, laptop.Instance.Stop())

	t.Setenv("PENDRA_BACKUP_PASSPHRASE", passphrase)
	if _, err := maintain(moved, "--no-deps", "maintenance", "restore", "-"); err == nil || !strings.Contains(err.Error(), "is running") {
		t.Errorf("a restore over a running instance gave %v", err)
	}
	compose(t, "--profile", "tls", "--profile", "tools", "--profile", "metrics", "down", "--volumes", "--remove-orphans")
	t.Setenv("PENDRA_PLATFORM_RELAY", relayTo(t, world))
	_, err = maintain(moved, "maintenance", "restore", "-")
	must(t, err)
	rotated, err := maintain(nil, "--no-deps", "maintenance", "rotate-keys")
	must(t, err)
	if !strings.Contains(string(rotated), "Secrets sealed to them: 2.") {
		t.Errorf("the rotation says:\n%s", rotated)
	}
	up(t)

	owner := published.Visitor()
	owner.Submit(t, "/sign-in", url.Values{"username": {"main"}, "password": {instance.Password}})
	owner.Decide(t, id, "approve", nil)
	published.Connect(t, as(key, "writer")).WaitForState(t, id, "Published")
	if posts := world.Posts(remote.Identity); len(posts) != 1 || posts[0].Text != postText || len(posts[0].Images) != 1 {
		t.Errorf("the platform shows %d posts; want one, with its image", len(posts))
	}

	// And the way back.
	saved, err := maintain(nil, "--no-deps", "maintenance", "backup", "-")
	must(t, err)
	check := instance.Command(t, []string{"PENDRA_BACKUP_PASSPHRASE=" + passphrase}, "restore", "--check", "-")
	check.Stdin = bytes.NewReader(saved)
	if printed, err := check.CombinedOutput(); err != nil || !strings.Contains(string(printed), "is whole, and holds the secrets") {
		t.Errorf("compose's own backup (%v):\n%s", err, printed)
	}
}

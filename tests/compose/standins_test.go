//go:build compose

package compose

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// Each stand-in has the official image's users, paths, modes and tools, as far as the compose file relies on them.

func standInForPostgres(t *testing.T) {
	t.Helper()
	installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/postgres")
	if len(installed) == 0 {
		t.Fatal("Debian's postgresql package is not installed")
	}
	bin := filepath.Dir(installed[len(installed)-1])
	home, r := filepath.Dir(bin), newRootfs(t)
	for _, name := range []string{"postgres", "initdb", "pg_ctl", "pg_isready", "createdb"} {
		r.program(bin+"/"+name, bin+"/"+name)
	}
	r.borrowTree(home + "/lib")
	r.borrowTree("/usr/share/postgresql/" + filepath.Base(home))
	r.borrowTree("/usr/share/zoneinfo")
	r.write("/etc/passwd", []byte("postgres:x:999:999::/var/lib/postgresql:/bin/sh\n"))
	r.write("/etc/group", []byte("postgres:x:999:\n"))
	r.mkdir("/var/lib/postgresql", 999, fs.ModeSticky|0o777)
	r.mkdir("/run/postgresql", 999, fs.ModeSetgid|fs.ModeSticky|0o777)
	must(t, os.Symlink("/run", r.path("/var/run")))
	r.write("/bin/start-postgres", contentOf(t, "testdata/start-postgres.sh"))
	r.standIn("PENDRA_POSTGRES_IMAGE", "ENV PATH=/bin:"+bin, "VOLUME /var/lib/postgresql", `ENTRYPOINT ["start-postgres"]`, `CMD ["postgres"]`)
}

func standInForNATS(t *testing.T) {
	t.Helper()
	r := newRootfs(t)
	run(t, "go", "build", "-ldflags=-s -w", "-o", r.path("/usr/local/bin/nats-server"), "github.com/nats-io/nats-server/v2")
	r.standIn("PENDRA_NATS_IMAGE", "ENV PATH=/usr/local/bin:/bin")
}

func standInForCaddy(t *testing.T) {
	t.Helper()
	r := newRootfs(t)
	r.program("/usr/bin/caddy", lookPath(t, "caddy"))
	// What `setcap cap_net_bind_service=+ep` stores.
	const revision2Effective, netBindService = 0x02000001, 1 << 10
	capability, err := binary.Append(nil, binary.LittleEndian, [5]uint32{revision2Effective, netBindService})
	must(t, err)
	must(t, syscall.Setxattr(r.path("/usr/bin/caddy"), "security.capability", capability, 0))
	r.mkdir("/config/caddy", 0, fs.ModeSticky|0o777)
	r.mkdir("/data/caddy", 0, fs.ModeSticky|0o777)
	r.standIn("PENDRA_CADDY_IMAGE", "ENV PATH=/usr/bin:/bin XDG_CONFIG_HOME=/config XDG_DATA_HOME=/data")
}

//go:build compose

package compose

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// standInForGo has the machine's Go, the source of Pendra's dependencies at its usual paths, and
// every package compiled. The build then needs no network, and only links.
func standInForGo(t *testing.T, authority []byte) {
	t.Helper()
	var env struct{ GOROOT, GOTOOLDIR, GOMODCACHE, GOCACHE string }
	must(t, json.Unmarshal([]byte(run(t, "go", "env", "-json")), &env))
	r := newRootfs(t)
	r.write("/etc/ssl/certs/ca-certificates.crt", authority)
	r.program(env.GOROOT+"/bin/go", env.GOROOT+"/bin/go")
	r.borrow(env.GOROOT+"/VERSION", env.GOROOT+"/go.env", env.GOTOOLDIR+"/asm", env.GOTOOLDIR+"/compile", env.GOTOOLDIR+"/link")
	r.borrowTree(env.GOROOT + "/pkg/include")

	compiled := map[string]bool{}
	for listed := json.NewDecoder(strings.NewReader(run(t, "go", "list", "-deps", "-export", "-json", "./cmd/pendra"))); listed.More(); {
		var p struct {
			Dir, Export                         string
			GoFiles, SFiles, HFiles, EmbedFiles []string
			Module                              struct {
				Main  bool
				GoMod string
			}
		}
		must(t, listed.Decode(&p))
		if p.Export != "" {
			r.borrow(p.Export)
			compiled[strings.TrimSuffix(filepath.Base(p.Export), "-d")] = true
		}
		if p.Module.Main {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.HFiles, p.EmbedFiles) {
			r.borrow(filepath.Join(p.Dir, name))
		}
		if download, ok := strings.CutSuffix(p.Module.GoMod, ".mod"); ok {
			r.borrow(download+".mod", download+".ziphash")
		}
	}
	// The build cache finds a compiled package through an entry whose third field names it.
	entries, _ := filepath.Glob(env.GOCACHE + "/*/*-a")
	for _, entry := range entries {
		content, _ := os.ReadFile(entry) // Another build may be trimming the cache.
		if fields := strings.Fields(string(content)); len(fields) > 2 && compiled[fields[2]] {
			r.write(entry, content)
		}
	}
	r.standIn("PENDRA_GO_IMAGE", "ENV PATH=/bin:"+env.GOROOT+"/bin GOTOOLCHAIN=local GOPROXY=off GOMODCACHE="+env.GOMODCACHE+" GOCACHE="+env.GOCACHE)
}

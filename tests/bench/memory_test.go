package bench

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/tests/instance"
)

const (
	// rest is how long an instance is left alone before it counts as idle, and watch is how long it is then watched:
	// one round of the sweeps, which open connections to the database.
	rest, watch = 15 * time.Second, 30 * time.Second
	// recovery is how long memory has in which to come back.
	recovery = time.Minute
)

// measureMemory has the machine to itself: another instance would share the binary's pages, and so lower the PSS.
func measureMemory(b *testing.B, r *report) {
	first := instance.Start(b, instance.Open...)
	key := first.FirstTeam().Key(b, "--role", strings.Join(role.Names(role.All()), ","))
	if err := first.Stop(); err != nil {
		b.Fatal(err)
	}
	started := time.Now()
	i := instance.StartIn(b, string(first.Folder), instance.Open...)
	restart, processes := time.Since(started), family(i.Process.Pid)

	time.Sleep(rest)
	before := processes.cpu()
	var idle float64
	for range watch / time.Second {
		time.Sleep(time.Second)
		idle += processes.pss() / watch.Seconds()
	}
	share := ratio(processes.cpu().since(before).total(), watch) * 100
	r.judge(idling, idle < 160 && share < 2 && restart < 2*time.Second, "%.0f MiB, %.2f%% of a core, ready in %.2f s", idle, share, restart.Seconds())

	// One call in five has a connection of its own, and one in fifty is a write.
	mix := []struct{ role, tool string }{
		{"Writer", "list_accounts"}, {"Curator", "list_findings"}, {"Responder", "list_notifications"}, {"Analyst", "get_style_profile"},
		{"Operator", "list_accounts"}, {"Scout", "get_interest_profile"}, {"Writer", "get_account_profile"},
	}
	load{name: "the mix of calls", most: scaled(100_000), call: func(n int) error {
		next, arguments := mix[n%len(mix)], "{}"
		if n%50 == 1 {
			next.role, next.tool, arguments = "Writer", "propose_post", fmt.Sprintf(`{"text":%q}`, sentence())
		}
		_, err := client{address: i.MCP, revision: currentRevision, key: key, role: next.role, closes: n%5 == 0}.call(next.tool, arguments)
		return err
	}}.batch(b, many, math.MaxInt64)

	ended, peak := time.Now(), processes.pss()
	after := peak
	for ; after > 1.5*idle && time.Since(ended) < recovery; after = processes.pss() {
		time.Sleep(time.Second)
	}
	r.judge(afterLoad, after <= 1.5*idle, "%.0f MiB as the load ends; %.0f MiB, %.2f times idle, after %.0f s", peak, after, after/idle, time.Since(ended).Seconds())
}

//go:build faults

// Package faults publishes through real processes while they are killed and the platforms
// misbehave, and then compares what the platforms show with what a person approved.
//
// The seed fixes the posts, the decisions and the sequence of faults. Which call meets which fault is up to the scheduler.
package faults

import (
	"flag"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/pendra/pendra/tests/rig"

	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/fakes/all"
	"github.com/pendra/pendra/tests/instance"
)

const (
	fullRun = 1000
	// fewestPosts still has room for every way to connect, and for every fault.
	fewestPosts = 200
	// undoDelay is the product's default.
	undoDelay = 10 * time.Second
)

var (
	postCount = flag.Int("posts", fullRun, "how many posts are approved")
	seed      = flag.Uint64("seed", 1, "the seed of every random choice")
)

func TestMain(m *testing.M) {
	if address := os.Getenv(brokerAddressVariable); address != "" {
		serveBroker(address, os.Args[1])
	}
	instance.Main(m)
}

// Each user of chance has its own stream, so that none shifts another's choices.
const (
	planStream = iota
	killStream
	ambushStream
	callStream
	refusalStream
)

func chance(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, stream)) }

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(random.Int64N(int64(most-least)))
}

func TestApprovedPostsGoOutOnce(t *testing.T) {
	if *postCount < fewestPosts {
		t.Fatalf("POSTS is %d, and a run needs at least %d to meet every kind of fault", *postCount, fewestPosts)
	}
	began := time.Now()
	progress := func(what string) { t.Logf("%3.0f s: %s", time.Since(began).Seconds(), what) }
	t.Logf("POSTS=%d SEED=%d", *postCount, *seed)

	world := fakes.Start(t)
	platforms := all.Add(world)
	storm := newStorm(t, world, platforms)
	storm.site = startSite(t, storm.relayFor)
	team := newTeam(t, storm.site, world, storm.tally)
	team.addAccounts(platforms, *postCount/postsPerAccount)
	posts := plan(t, team.accounts, *postCount)
	rig.InBackground(t, team.mendAccounts)

	progress("the faults begin")
	calm := storm.start()
	var working sync.WaitGroup
	for _, p := range posts {
		working.Go(func() { team.play(p) })
	}
	working.Wait()
	// The last approvals must meet the faults too.
	time.Sleep(undoDelay + 2*time.Second)
	calm()
	if t.Failed() {
		return
	}

	progress("the faults end")
	first := team.inspect(posts)
	progress("nothing is left to send")
	storm.report(first)
	if judge(t, first); t.Failed() {
		return
	}

	team.settle(first)
	second := team.inspect(posts)
	progress("the person has settled what was Unconfirmed or Failed")
	t.Log("\n" + stateTable(second) + storm.tally.list(settled))
	judge(t, second)
	for _, o := range second {
		if o.isApproved() && !o.isPublished() {
			t.Errorf("with no faults left, a post was not published: %s", o)
		}
	}
}

package review

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestSharedDraftsAreThoseThatAProposalsOwnQueryGives(t *testing.T) {
	random, shared, unshared := rand.New(rand.NewPCG(1, 1)), 0, 0
	at := func(second int) time.Time { return time.Unix(int64(second), 0) }
	for range 500 {
		states := make([]string, 1+random.IntN(300))
		for i := range states {
			states[i] = []string{"Pending", "Pending", "Pending", "Approved"}[random.IntN(4)]
		}
		query := func(before, eachState int) drafts {
			read, taken := drafts{before: at(before), eachState: eachState}, map[string]int{}
			for second, state := range slices.Backward(states[:before]) {
				if taken[state]++; taken[state] <= eachState {
					read.rows = append(read.rows, draft{State: state, CreatedAt: at(second)})
				}
			}
			return read
		}
		first, next := random.IntN(len(states)), random.IntN(len(states))
		got, whole := query(first, draftsCompared+random.IntN(100)).aheadOf(at(next))
		if !whole {
			unshared++
		} else if shared++; !slices.Equal(got, query(next, draftsCompared).rows) {
			t.Fatalf("of %d drafts, those read for %d are not right for %d", len(states), first, next)
		}
	}
	if shared < 100 || unshared < 100 {
		t.Errorf("%d were shared and %d were not; want plenty of both", shared, unshared)
	}
}

package bench

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	profiled   = flag.String("profile", "", "take a CPU profile of these `services` during each case, at 16 connections")
	profileDir = flag.String("profiles", "profiles", "the `folder` for the profiles")
)

// startProfiles has `pendra profile` sample the chosen services for as long as a batch lasts.
func (s *stage) startProfiles(t testing.TB, name string, at run, length time.Duration) (wait func()) {
	var sampling sync.WaitGroup
	if *profiled == "" || at.connections != many || at.revision != currentRevision {
		return sampling.Wait
	}
	if err := os.MkdirAll(*profileDir, 0o755); err != nil {
		t.Fatal(err)
	}
	for service := range strings.SplitSeq(*profiled, ",") {
		file := fmt.Sprintf("%s-%s-%s.pprof", at.size, regexp.MustCompile(`\W+`).ReplaceAllString(name, "_"), service)
		sampling.Go(func() {
			if printed, err := s.Instance.TryRun(t, "profile", service, filepath.Join(*profileDir, file), "--for", length.String()); err != nil {
				t.Errorf("pendra profile %s: %v\n%s", service, err, printed)
			}
		})
	}
	return sampling.Wait
}

package up

import (
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

func TestProfilesAreOnlyForTheOperator(t *testing.T) {
	t.Parallel()
	i, file := instance.Start(t), filepath.Join(t.TempDir(), "cpu.pprof")
	wantSamples := func(kind, profile string) {
		t.Helper()
		unzipped, err := gzip.NewReader(strings.NewReader(profile))
		if err != nil {
			t.Fatal(err)
		}
		if content, err := io.ReadAll(unzipped); err != nil || !strings.Contains(string(content), kind) {
			t.Errorf("the profile has no samples of the kind %s (%v)", kind, err)
		}
	}
	i.Run(t, "profile", "writer", file, "--for", "50ms")
	saved, _ := os.ReadFile(file)
	wantSamples("nanoseconds", string(saved))
	wantSamples("inuse_space", i.Run(t, "profile", "gateway", "-", "--heap"))
	wantFailure(t, "from 1ms to 5m", nil, "profile", "writer", file, "--for", "1h", "--data", string(i.Folder))

	for _, origin := range []string{i.Panel, strings.TrimSuffix(i.MCP, "/mcp")} {
		response, err := http.Get(origin + "/debug/pprof/heap")
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != http.StatusNotFound {
			t.Errorf("%s answers %d for a profile", origin, response.StatusCode)
		}
	}
	if err := i.Stop(); err != nil {
		t.Fatal(err)
	}
	wantFailure(t, "no instance is running", nil, "profile", "writer", file, "--data", string(i.Folder))
}

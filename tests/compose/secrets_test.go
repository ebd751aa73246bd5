//go:build compose

package compose

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// volume gives the place of a named volume's files.
func volume(t *testing.T, name string) string {
	t.Helper()
	return run(t, "docker", "volume", "inspect", "--format", "{{.Mountpoint}}", "pendra_"+name)
}

// storedSecrets reads the one file of each holder's volume.
func storedSecrets(t *testing.T) map[string]string {
	t.Helper()
	stored := map[string]string{}
	for _, holder := range append(serviceNames(), "init", "admin", "postgres", "nats") {
		files, _ := filepath.Glob(volume(t, "secrets-"+holder) + "/*")
		if len(files) != 1 {
			t.Fatalf("%s's volume has %q; want one file", holder, files)
		}
		stored[holder] = string(contentOf(t, files[0]))
	}
	return stored
}

func checkLogs(t *testing.T) {
	containers := strings.Fields(run(t, "docker", "ps", "--all", "--quiet"))
	shown := compose(t, "--profile", "tls", "logs") + run(t, "docker", append([]string{"inspect"}, containers...)...)
	values := regexp.MustCompile(`: "([^"]+)"`).FindAllStringSubmatch(storedSecrets(t)["init"], -1)
	if len(values) == 0 {
		t.Fatal("found no secrets to look for")
	}
	for _, value := range values {
		if strings.Contains(shown, value[1]) {
			t.Errorf("%s is in a log or in a container's settings", value[1])
		}
	}
}

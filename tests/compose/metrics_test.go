//go:build compose

package compose

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/tests/instance"
)

func checkMetrics(t *testing.T) {
	compose(t, "up", "--detach", "metrics")
	instance.WaitFor(t, "every service's metrics", func() bool {
		response, err := http.Get("http://127.0.0.1:7414/metrics")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		scraped, _ := io.ReadAll(response.Body)
		return strings.Count(string(scraped), "\npendra_build_info{") == len(reach.Table)
	})
	exporter := inspect(t, "metrics", "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}") + ":7414"
	same(t, "what the exporter reaches of itself", reachable(t, "metrics", exporter), []string{exporter})
	same(t, "what writer reaches of the exporter", reachable(t, "writer", exporter), nil)
}

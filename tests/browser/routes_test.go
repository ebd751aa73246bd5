//go:build browser

package browser

import (
	"slices"
	"testing"

	"github.com/pendra/pendra/tests/routes"
)

// notPages are the GET routes that give something other than HTML.
var notPages = []string{
	"GET /assets/{name}", "GET /images/{hash}", "GET /history/export.csv", "GET /history/export.json", "GET /sources/export",
	"GET /feed/feed.css", "GET /feed/{account}/atom.xml",
}

// wantEveryRoute fails for a page that no scene shows.
func wantEveryRoute(t *testing.T, scenes []scene) {
	var paths []string
	for _, s := range scenes {
		if s.status == 0 {
			paths = append(paths, s.path)
		}
	}
	missed := routes.Missed(t, paths)
	for _, route := range missed {
		if !slices.Contains(notPages, route) {
			t.Errorf("no scene shows %s: add one, or list it in notPages", route)
		}
	}
	for _, route := range notPages {
		if !slices.Contains(missed, route) {
			t.Errorf("notPages has %s, which is no route, or one that a scene shows", route)
		}
	}
}

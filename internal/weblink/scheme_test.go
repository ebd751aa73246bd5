package weblink_test

import (
	"net/url"
	"testing"

	"github.com/pendra/pendra/internal/weblink"
)

func TestPlainHTTPIsKeptOnlyWhereItCanBeMeant(t *testing.T) {
	for host, want := range map[string]string{
		"social.example": "https", "social.example.": "https", "social.example:3000": "http", "localhost": "http", "127.0.0.1": "http", "[::1]": "http",
	} {
		if got := weblink.Scheme(&url.URL{Scheme: "http", Host: host}); got != want {
			t.Errorf("http://%s is reached by %s, want %s", host, got, want)
		}
	}
}

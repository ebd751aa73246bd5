package pgcluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
)

// These tests are not parallel: a fork elsewhere while a script is being written would make it "busy" when run.

func fakeInstallation(t *testing.T, version string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "postgres"), "#!/bin/sh\necho 'postgres (PostgreSQL) "+version+"'\n")
	write(t, filepath.Join(dir, "initdb"), "")
	return dir
}

func TestFindChoosesAVersion(t *testing.T) {
	v14, v15, v16 := fakeInstallation(t, "14.9"), fakeInstallation(t, "15.2 (Debian 15.2-1)"), fakeInstallation(t, "16.9")
	newer16, beta, downloaded := fakeInstallation(t, "16.10"), fakeInstallation(t, "19beta1"), fakeInstallation(t, "17.1")
	for name, test := range map[string]struct {
		finder finder
		major  int
		want   string
	}{
		"the newest":            {finder{candidates: []string{v15, v16, newer16, v14}}, anyMajor, newer16},
		"a beta":                {finder{candidates: []string{t.TempDir(), beta}}, anyMajor, beta},
		"the cluster's own":     {finder{candidates: []string{v16, v15}}, 15, v15},
		"the user's":            {finder{chosen: v15, candidates: []string{v16}}, anyMajor, v15},
		"a download over 14":    {finder{candidates: []string{v14}}, anyMajor, downloaded},
		"a download that suits": {finder{candidates: []string{v16, beta}}, 17, downloaded},
	} {
		t.Run(name, func(t *testing.T) {
			test.finder.download = func(context.Context, int) (string, error) { return downloaded, nil }
			if got, err := test.finder.find(t.Context(), test.major); got != test.want {
				t.Errorf("got %q (%v), want %q", got, err, test.want)
			}
		})
	}
}

func TestFindExplainsAMismatch(t *testing.T) {
	v16 := fakeInstallation(t, "16.1")
	offline := func(context.Context, int) (string, error) { return "", errors.New("offline") }
	_, err := finder{candidates: []string{v16}, download: offline}.find(t.Context(), 15)
	wantMention(t, err, "needs PostgreSQL 15", v16+" has version 16", "offline", installCommand(thisSystem(), 15))

	_, err = finder{chosen: v16}.find(t.Context(), 15)
	wantMention(t, err, "needs PostgreSQL 15", v16+" has version 16")
}

func TestADownloadWithTheWrongChecksumIsRefused(t *testing.T) {
	var requests atomic.Int32
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "not PostgreSQL")
	}))
	defer mirror.Close()
	d := downloader{log: slog.New(slog.DiscardHandler)}
	d.provider.BaseURL, d.provider.CacheDir = mirror.URL, t.TempDir()

	for major := range pinnedReleases {
		_, err := finder{download: d.fetch}.find(t.Context(), major)
		wantMention(t, err, "SHA-256 mismatch", installCommand(thisSystem(), major))
	}

	requests.Store(0)
	d.provider.Offline = true
	if _, err := d.fetch(t.Context(), anyMajor); err == nil || requests.Load() > 0 {
		t.Errorf("offline: got %v after %d requests", err, requests.Load())
	}
}

func TestASharedInstallationCanBeRunByOthers(t *testing.T) {
	cache := filepath.Join(privateDir(t), "cache")
	installation := filepath.Join(cache, "entry", "postgresql")
	program, data := filepath.Join(installation, "bin", "postgres"), filepath.Join(installation, "postgres.bki")
	write(t, program, "")
	must(t, os.WriteFile(data, nil, 0o600))

	must(t, shareInstallation(cache, installation))
	for path, want := range map[string]os.FileMode{
		filepath.Dir(cache): 0o700, cache: 0o755, filepath.Dir(installation): 0o755,
		filepath.Dir(program): 0o755, program: 0o755, data: 0o644,
	} {
		if got := mode(t, path); got != want {
			t.Errorf("%s has mode %o, want %o", path, got, want)
		}
	}
}

func TestInstallCommand(t *testing.T) {
	for _, test := range []struct {
		system []string
		major  int
		want   string
	}{
		{[]string{"darwin"}, 16, "brew install postgresql@16"},
		{[]string{"linux", "linuxmint", "ubuntu"}, anyMajor, "sudo apt install postgresql"},
		{[]string{"linux", "debian"}, 15, "sudo apt install postgresql-15"},
		{[]string{"linux", "fedora"}, anyMajor, "sudo dnf install postgresql-server"},
		{[]string{"linux", "arch"}, 15, "a package from https://www.postgresql.org/download/"},
	} {
		if got := installCommand(test.system, test.major); got != test.want {
			t.Errorf("%v, version %d: got %q, want %q", test.system, test.major, got, test.want)
		}
	}
}

package backup

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"
)

func written(t *testing.T, passphrase string, format int64, tables ...string) []byte {
	t.Helper()
	var file bytes.Buffer
	header := Header{Format: format, Tables: make([]Table, len(tables))}
	must(t, write(&file, passphrase, header, func(text io.Writer) error {
		_, err := io.WriteString(text, strings.Join(tables, endOfRows)+endOfRows)
		return err
	}))
	return file.Bytes()
}

func check(content []byte, passphrase string) error {
	file, err := Open(bytes.NewReader(content), passphrase)
	if err != nil {
		return err
	}
	return file.Check()
}

func TestRowsComeBackAsTheyWereWritten(t *testing.T) {
	// The last piece of the long row looks like the end of its table.
	tables := []string{"a\t\\\\.\n\n", "", strings.Repeat("x", longestHeader-1) + "\\" + endOfRows + "b\n"}
	file, err := Open(bytes.NewReader(written(t, "", 1, tables...)), "")
	must(t, err)
	var got []string
	must(t, file.eachTable(func(_ Table, rows io.Reader) error {
		content, err := io.ReadAll(rows)
		got = append(got, string(content))
		return err
	}))
	if !slices.Equal(got, tables) {
		t.Errorf("got %d tables, which differ from those written", len(got))
	}
}

func TestEveryCutAndEveryChangedByteIsNoticed(t *testing.T) {
	whole := written(t, "", 1, "one\ttwo\n", "three\n")
	must(t, check(whole, ""))
	const gzipHeader = 10 // Its time and system are not checked, and not used.
	for at := range whole {
		if err := check(whole[:at], ""); err == nil || at > 1 && !strings.Contains(err.Error(), "cut short") {
			t.Errorf("cut at %d: %v", at, err)
		}
		changed := slices.Clone(whole)
		changed[at] ^= 0xff
		if err := check(changed, ""); at >= gzipHeader && (err == nil || !strings.Contains(err.Error(), "cut short") && !strings.Contains(err.Error(), "damaged")) {
			t.Errorf("changed at %d: %v", at, err)
		}
	}
	wantError(t, check(slices.Concat(whole, whole), ""), "damaged")
}

func TestDamageUnderAPassphraseIsNotBlamedOnIt(t *testing.T) {
	whole := written(t, "secret", 1, "one\n")
	wantError(t, check(whole[:40], "secret"), "cut short")
	whole[len(whole)-1] ^= 1
	wantError(t, check(whole, "secret"), "damaged")
}

func TestOtherFilesAreNamedForWhatTheyAre(t *testing.T) {
	packed := func(text string) []byte {
		var file bytes.Buffer
		to := gzip.NewWriter(&file)
		_, _ = io.WriteString(to, text)
		must(t, to.Close())
		return file.Bytes()
	}
	wantError(t, check(packed("-- PostgreSQL database dump\n"), ""), "not a Pendra backup")
	wantError(t, check(packed(`{"pendraBackup":2,"tables":"of another shape"}`+"\n"), ""), "newer Pendra")
	wantError(t, check(written(t, "", 9999, ""), ""), "has format 9999")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want an error that says %q", err, words)
	}
}

// Command release writes an archive for each platform that it is given, and their checksums. `make release` runs it.
//
// The same commit and the same Go give the same bytes, wherever and whenever they are built.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pendra/pendra/internal/version"
)

const program = "./cmd/pendra"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(arguments []string) error {
	if len(arguments) < 2 {
		return errors.New("give a folder, then platforms such as linux/amd64")
	}
	folder := arguments[0]
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range arguments[1:] {
		system, processor, _ := strings.Cut(platform, "/")
		if system != "linux" && system != "darwin" || processor == "" {
			return fmt.Errorf("%q is not a platform such as linux/amd64 or darwin/arm64", platform)
		}
		name, archive, err := target{system, processor}.release()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(folder, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

type target struct{ system, processor string }

// goCommand runs go with every setting that shapes the binary fixed, whatever the builder's own are.
func (t target) goCommand(arguments ...string) ([]byte, error) {
	command := exec.Command("go", arguments...)
	command.Env = append(os.Environ(), "GOOS="+t.system, "GOARCH="+t.processor, "GOAMD64=v1", "GOARM64=v8.0",
		"CGO_ENABLED=0", "GOWORK=off", "GOEXPERIMENT=", "GOFIPS140=off", "GOFLAGS=-trimpath")
	command.Stderr = os.Stderr
	return command.Output()
}

func (t target) release() (name string, archive []byte, err error) {
	scratch, err := os.MkdirTemp("", "pendra-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(scratch)
	binary := filepath.Join(scratch, "pendra")
	if _, err := t.goCommand("build", "-ldflags=-s -w", "-o", binary, program); err != nil {
		return "", nil, err
	}
	build, err := buildinfo.ReadFile(binary)
	if err != nil {
		return "", nil, err
	}
	files, err := t.contents(binary)
	if err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("pendra-%s-%s-%s", version.Of(build), t.system, t.processor)
	archive, err = pack(name, files)
	return name + ".tar.gz", archive, err
}

// contents gives each file by its path in the archive. Paths are the repository's, so that the manual's links hold.
func (t target) contents(binary string) (files map[string][]byte, err error) {
	sources := map[string]string{executable: binary}
	for _, pattern := range []string{"LICENSE", "README.md", "CHANGELOG.md", "CONTRIBUTING.md", "deploy/pendra.service", "docs/*.md", "docs/*.png", "docs/*.svg"} {
		paths, _ := filepath.Glob(pattern) // It fails only on a malformed pattern.
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s is missing; run make release at the repository's root", pattern)
		}
		for _, path := range paths {
			sources[path] = path
		}
	}
	files = map[string][]byte{}
	for name, source := range sources {
		if files[name], err = os.ReadFile(source); err != nil {
			return nil, err
		}
	}
	files["NOTICES.txt"], err = t.notices()
	return files, err
}

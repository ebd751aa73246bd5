package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preface = `Pendra is under the Apache License 2.0: see LICENSE. The program also holds the Go modules below, unchanged,
each under its own terms. To get the source of one, run: go mod download -json MODULE@VERSION
`

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|unlicense|copying|copyright|notice|patents)([-_.].*)?$`)

// module is a dependency, with the paths of the notices that cover the packages in use.
type module struct {
	dir     string
	notices map[string]bool
}

// notices gives the licence and notice files of everything that is linked into the binary.
func (t target) notices() ([]byte, error) {
	modules, err := t.modules()
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(preface)
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		m := modules[name]
		if len(m.notices) == 0 {
			return nil, fmt.Errorf("%s has no licence file, so it cannot be passed on", name)
		}
		for _, path := range slices.Sorted(maps.Keys(m.notices)) {
			notice, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(text, "\n%s\n%s%s\n%[1]s\n\n%[4]s\n", strings.Repeat("=", 80), name, strings.TrimPrefix(path, m.dir), bytes.TrimSpace(notice))
		}
	}
	return text.Bytes(), nil
}

func (t target) modules() (map[string]module, error) {
	listing, err := t.goCommand("list", "-deps", "-json=Dir,Root,Standard,Module", program)
	if err != nil {
		return nil, err
	}
	modules := map[string]module{}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p struct {
			Dir, Root string
			Standard  bool
			Module    struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		name, root := p.Module.Path+"@"+p.Module.Version, p.Module.Dir
		if p.Module.Main {
			continue
		} else if p.Standard {
			name, root = "go", p.Root
		}
		if _, seen := modules[name]; !seen {
			modules[name] = module{root, map[string]bool{}}
		}
		if err := modules[name].addNotices(p.Dir); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

// addNotices looks in a package's folder and in each above it, since copied code keeps its licence beside it.
func (m module) addNotices(dir string) error {
	for ; len(dir) >= len(m.dir); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !entry.IsDir() && noticeName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				m.notices[filepath.Join(dir, entry.Name())] = true
			}
		}
	}
	return nil
}

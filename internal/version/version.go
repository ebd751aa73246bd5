// Package version says which Pendra this is.
package version

import (
	_ "embed"
	"regexp"
	"runtime/debug"
	"strings"
)

// Number is the newest version in CHANGELOG.md.
const Number = "0.1.0"

// archive is filled in by git archive, with the commit and what git describe says of it.
//
//go:embed archive.txt
var archive string

// String is the running program's version. A tagged release is its number alone, such as 0.1.0. Any other build adds
// its commit, as in 0.1.0+3f2a1b9c0d1e, with .dirty for uncommitted changes, or +unknown if nothing recorded the commit.
func String() string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		build = new(debug.BuildInfo)
	}
	return Of(build)
}

// Of is String for another binary that was built from this source.
func Of(build *debug.BuildInfo) string { return describe(build, archive) }

// pseudoVersion ends the version that Go makes up for a commit with no tag.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

func describe(build *debug.BuildInfo, archive string) string {
	var tag, commit, changed string
	for _, setting := range build.Settings {
		switch {
		case setting.Key == "vcs.revision":
			commit = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changed = ".dirty"
		}
	}
	module := strings.TrimSuffix(build.Main.Version, "+dirty")
	if untagged := pseudoVersion.FindStringSubmatch(module); untagged != nil {
		commit = untagged[1]
	} else if strings.HasPrefix(module, "v") {
		tag = module
	}
	// An archive may be unpacked in a packager's repository, whose commit and tags Go would take for Pendra's.
	if !strings.HasPrefix(archive, "$") {
		commit, tag, _ = strings.Cut(strings.TrimSpace(archive), " ")
		if changed = ""; tag != "v"+Number {
			tag = ""
		}
	}
	switch {
	case tag != "" && changed == "":
		return strings.TrimPrefix(tag, "v")
	case commit == "":
		return Number + "+unknown"
	default:
		return Number + "+" + commit[:min(len(commit), 12)] + changed
	}
}

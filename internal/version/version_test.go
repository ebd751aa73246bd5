package version

import (
	"os"
	"regexp"
	"runtime/debug"
	"testing"
)

func TestEachWayOfBuilding(t *testing.T) {
	const commit, unfilled, pseudo = "3f2a1b9c0d1e2233445566778899aabbccddeeff", "$Format:%H$\n", "v0.1.1-0.20270109120000-3f2a1b9c0d1e"
	const release, untagged = Number, Number + "+3f2a1b9c0d1e"
	for name, c := range map[string]struct{ module, revision, modified, archive, want string }{
		"go install of a tag":          {"v" + Number, "", "", unfilled, release},
		"go install of a pre-release":  {"v2.0.0-rc.1", "", "", unfilled, "2.0.0-rc.1"},
		"go install of a commit":       {pseudo, "", "", unfilled, untagged},
		"a clone at a tag":             {"v" + Number, commit, "false", unfilled, release},
		"a clone at a tag, edited":     {"v" + Number + "+dirty", commit, "true", unfilled, untagged + ".dirty"},
		"a clone past a tag":           {pseudo, commit, "false", unfilled, untagged},
		"a clone with no version":      {"(devel)", commit, "false", unfilled, untagged},
		"an archive of a tag":          {"(devel)", "", "", commit + " v" + Number + "\n", release},
		"an archive past a tag":        {"(devel)", "", "", commit + " v" + Number + "-3-g3f2a1b9\n", untagged},
		"an archive before any tag":    {"(devel)", "", "", commit + " \n", untagged},
		"an archive in another's repo": {"v9.0.0+dirty", "0123456789abcdef", "true", commit + " \n", untagged},
		"a copy of the files":          {"(devel)", "", "", unfilled, Number + "+unknown"},
	} {
		build := &debug.BuildInfo{
			Main:     debug.Module{Version: c.module},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := describe(build, c.archive); got != c.want {
			t.Errorf("%s says %s; want %s", name, got, c.want)
		}
	}
}

func TestNumberHeadsTheChangelog(t *testing.T) {
	changelog, err := os.ReadFile("../../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	if newest := regexp.MustCompile(`(?m)^## (\d\S*)`).FindSubmatch(changelog); newest == nil || string(newest[1]) != Number {
		t.Errorf("the changelog begins with %q, and Number is %s", newest, Number)
	}
}

package pgcluster

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
)

// thisSystem names the operating system and those it derives from, as os-release does.
func thisSystem() []string {
	names := []string{runtime.GOOS}
	release, _ := os.ReadFile("/etc/os-release") // without it the advice is general
	for line := range strings.Lines(string(release)) {
		if key, value, _ := strings.Cut(line, "="); key == "ID" || key == "ID_LIKE" {
			names = append(names, strings.Fields(strings.Trim(value, "\"'\n"))...)
		}
	}
	return names
}

// installCommand says how to install a major version of PostgreSQL on a system.
func installCommand(system []string, major int) string {
	var number, suffix string
	if major != anyMajor {
		number = strconv.Itoa(major)
		suffix = "-" + number
	}
	for _, name := range system {
		switch name {
		case "darwin":
			return "brew install postgresql@" + cmp.Or(number, "18")
		case "debian", "ubuntu":
			return "sudo apt install postgresql" + suffix
		case "fedora", "rhel":
			return fmt.Sprintf("sudo dnf install postgresql%s-server", number)
		case "suse":
			return fmt.Sprintf("sudo zypper install postgresql%s-server", number)
		case "alpine":
			return "sudo apk add postgresql" + number
		case "arch":
			if major == anyMajor { // Arch packages only the newest
				return "sudo pacman -S postgresql"
			}
		}
	}
	return "a package from https://www.postgresql.org/download/"
}

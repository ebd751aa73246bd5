package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var update = flag.Bool("update", false, "rewrite docs/configuration.md")

const referencePage = "../../docs/configuration.md"

const referenceHead = `# Configuration

<!-- Generated from the command line's definitions by ` + "`make snapshot`" + `. -->

Pendra has no configuration file. A setting is a flag or a variable: the flag wins, and an empty variable means the default.
With make, pass flags as ` + "`make run ARGS=\"--panel 127.0.0.1:8080\"`" + `. What belongs to a team is set in the panel.
[Running Pendra](operating.md) has the settings of compose and of the systemd unit.
`

func TestTheConfigurationPageIsCurrent(t *testing.T) {
	parser, err := kong.New(&commandLine{}, parserOptions()...)
	if err != nil {
		t.Fatal(err)
	}
	page := reference(parser.Model)
	if *update {
		if err := os.WriteFile(referencePage, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(referencePage); string(stored) != page {
		t.Errorf("docs/configuration.md is stale: run make snapshot (%v)", err)
	}
}

// reference lists each flag that has a variable once, under Settings, and every other flag under its command.
func reference(app *kong.Application) string {
	var settings []string
	var commands strings.Builder
	takenBy := map[string][]string{}
	for _, command := range append([]*kong.Node{app.Node}, app.Leaves(true)...) {
		name, where := strings.Join(pathOf(command), " "), "All"
		if command != app.Node {
			where = code(pathOf(command)[0])
		}
		var rows string
		for _, argument := range command.Positional {
			name += " " + strings.ToUpper(argument.Name)
			rows += row(code(strings.ToUpper(argument.Name)), defaultOf(argument), argument.Help)
		}
		for _, f := range flagsOf(command) {
			if len(f.Envs) == 0 {
				rows += row(spell(f), defaultOf(f.Value), f.Help)
				continue
			}
			setting := strings.TrimSuffix(row(code(f.Envs[0]), spell(f), defaultOf(f.Value), f.Help), "\n")
			if takenBy[setting] == nil {
				settings = append(settings, setting)
			}
			takenBy[setting] = append(takenBy[setting], where)
		}
		fmt.Fprintf(&commands, "\n### %s\n\n%s\n", strings.TrimSpace("pendra "+name), command.Help)
		if rows != "" {
			commands.WriteString("\n" + row("Takes", "Default", "Meaning") + row("---", "---", "---") + rows)
		}
	}
	page := referenceHead + "\n## Settings\n\n" + row("Variable", "Flag", "Default", "Meaning", "Commands") + row("---", "---", "---", "---", "---")
	for _, setting := range settings {
		page += setting + " " + strings.Join(slices.Compact(takenBy[setting]), ", ") + " |\n"
	}
	return page + "\n## Commands\n" + commands.String()
}

func pathOf(command *kong.Node) []string {
	if command.Parent == nil {
		return nil
	}
	return append(pathOf(command.Parent), command.Name)
}

// flagsOf includes those of a command's group, but not those that every command has.
func flagsOf(command *kong.Node) (flags []*kong.Flag) {
	if command.Parent != nil && command.Parent.Parent != nil {
		flags = flagsOf(command.Parent)
	}
	return slices.DeleteFunc(slices.Concat(flags, command.Flags), func(f *kong.Flag) bool { return f.Hidden })
}

func spell(f *kong.Flag) string {
	if f.IsBool() {
		return code("--" + f.Name)
	}
	return code("--" + f.Name + " " + cmp.Or(f.PlaceHolder, "VALUE"))
}

func defaultOf(value *kong.Value) string {
	switch {
	case value.Required:
		return "Required"
	case value.Default != "":
		return code(value.Default)
	default:
		return ""
	}
}

func code(text string) string { return "`" + text + "`" }

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

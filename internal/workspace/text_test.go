package workspace

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/say"
)

var (
	codeSpan  = regexp.MustCompile("`([^`]+)`")
	toolName  = regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`)
	fieldName = regexp.MustCompile(`^[a-z][A-Za-z]*(\.[a-z][A-Za-z]*)?$`)
	codeName  = regexp.MustCompile(`^[A-Z]+(_[A-Z]+)+$`)
)

// spans gives the names in code spans that have a form.
func spans(text string, form *regexp.Regexp) (names []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(text, -1) {
		if name := match[1]; form.MatchString(name) && !strings.HasSuffix(name, ".md") && !strings.HasPrefix(name, "PENDRA_") {
			names = append(names, name)
		}
	}
	return names
}

func addFields(into map[string]bool, parent string, s *contract.Schema) {
	if s.Items != nil {
		s = s.Items
	}
	for name, field := range s.Properties {
		into[name], into[parent+"."+name] = true, true
		addFields(into, name, field)
	}
}

var fieldsOf = sync.OnceValue(func() map[*contract.Tool]map[string]bool {
	all := map[*contract.Tool]map[string]bool{}
	for _, tool := range contract.Tools() {
		all[tool] = map[string]bool{}
		addFields(all[tool], "", contract.SchemaOf(tool.Request.Descriptor()))
		addFields(all[tool], "", contract.SchemaOf(tool.Response.Descriptor()))
	}
	return all
})

// slips holds a text to the tools of some roles. A field must be of a tool on its own line, or if that
// names none, of any of those roles' tools.
func slips(text string, roles ...role.Role) (found []string) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "`") {
			continue
		}
		var tools []*contract.Tool
		for _, name := range spans(line, toolName) {
			if tool := contract.Named(name); tool == nil || !slices.ContainsFunc(roles, tool.Allows) {
				found = append(found, name)
			} else {
				tools = append(tools, tool)
			}
		}
		if tools == nil {
			tools = slices.DeleteFunc(slices.Clone(contract.Tools()), func(t *contract.Tool) bool { return !slices.ContainsFunc(roles, t.Allows) })
		}
		fields := map[string]bool{}
		for _, tool := range tools {
			maps.Copy(fields, fieldsOf()[tool])
		}
		// A refusal has the first, and the second is a shell's.
		fields["message"], fields["mv"] = true, true
		found = append(found, slices.DeleteFunc(spans(line, fieldName), func(name string) bool { return fields[name] })...)
		found = append(found, slices.DeleteFunc(spans(line, codeName), func(name string) bool { return refusal.Named(name) != 0 })...)
	}
	return found
}

func TestSlipsAreFound(t *testing.T) {
	text := "Call `propose_post` with `text` and `minScore`.\nThen `publish_post`, `scan_inbox`, `limits.maxWords` and `TOO_SHORT`, not `TOO_LONG`."
	if diff := cmp.Diff([]string{"minScore", "publish_post", "scan_inbox", "limits.maxWords", "TOO_SHORT"}, slips(text, role.Writer)); diff != "" {
		t.Error(diff)
	}
}

func TestEveryNameIsInTheCatalogue(t *testing.T) {
	check := func(what, text string, roles ...role.Role) {
		if found := slips(text, roles...); len(found) > 0 || strings.Contains(text, "<no value>") {
			t.Errorf("%s has a hole, or names what %v do not have: %v", what, role.Names(roles), found)
		}
	}
	for _, l := range say.Languages {
		check("the rules", Rules(l), role.All()...)
		for _, r := range role.All() {
			check("the instructions", strings.Replace(Instructions(l, r), Rules(l), "", 1), r)
			for _, p := range Prompts(l, r) {
				check(string(l)+" "+p.Name, strings.Replace(p.Text, Rules(l), "", 1), r)
			}
		}
		w := Workspace{Language: l}
		for _, f := range w.Common() {
			check(f.Path, f.Content, role.All()...)
		}
		for _, a := range everyKindOfAccount() {
			for _, f := range append(w.OfPlatform(a.Rules), w.OfAccount(a)...) {
				check(f.Path, f.Content, a.Roles()...)
			}
		}
	}
}

func TestBothLanguagesNameTheSameThings(t *testing.T) {
	named := func(l say.Language, r role.Role) (lines [][]string) {
		for line := range strings.Lines(Instructions(l, r) + Prompts(l, r)[0].Text) {
			lines = append(lines, slices.Sorted(slices.Values(spans(line, regexp.MustCompile(``)))))
		}
		return lines
	}
	for _, r := range role.All() {
		if diff := cmp.Diff(named(say.English, r), named(say.Turkish, r)); diff != "" {
			t.Errorf("%s (-English +Turkish):\n%s", role.Name(r), diff)
		}
	}
}

// A tool that no step mentions would go unused.
func TestEveryWriteHasAStep(t *testing.T) {
	for _, tool := range contract.Tools() {
		for _, r := range tool.Roles {
			if tool.Writes() && !strings.Contains(Instructions(say.English, r)+Prompts(say.English, r)[0].Text, "`"+tool.Name+"`") {
				t.Errorf("%s is never told of %s", role.Name(r), tool.Name)
			}
		}
	}
}

func TestPromptsAndInstructionsComeFromTheFlows(t *testing.T) {
	for _, l := range say.Languages {
		files := strings.Join(slices.Collect(maps.Values(byPath(t, Workspace{Language: l}.Common()))), "\n")
		for _, f := range Flows {
			for _, r := range f.Roles {
				steps := f.Steps(l, r)
				if !strings.HasPrefix(steps, "1. ") || !strings.Contains(files, steps) || !strings.Contains(Prompts(l, r)[0].Text, steps) {
					t.Errorf("%s's steps in %s are not in both its file and its prompt", role.Name(r), l)
				}
			}
		}
		for _, r := range role.All() {
			if said := Instructions(l, r); len(said) >= 2000 || !strings.Contains(said, Duty(l, r)) {
				t.Errorf("%s's instructions in %s have %d bytes:\n%s", role.Name(r), l, len(said), said)
			}
		}
	}
}

func TestParseLanguage(t *testing.T) {
	for given, wanted := range map[string]say.Language{"": "en", "TR": "tr", "tr_TR": "tr", "en-GB": "en", "Türkçe": "tr", "English": "en", "de": "", "trk": "", "-": ""} {
		if got, err := ParseLanguage(given); got != wanted || (err != nil) != (wanted == "") {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
}

// An update replaces the whole body, so one made from a first part would cut the article short.
func TestACorrectionReadsTheWholeArticle(t *testing.T) {
	for _, l := range say.Languages {
		before, _, _ := strings.Cut(Flows[0].Steps(l, role.Writer), "`propose_article_update`")
		if !strings.Contains(before, "`nextOffset`") {
			t.Errorf("in %s, Writer is not told to read on", l)
		}
	}
}

// Package detect works out the settings of a Markdown site from its files.
package detect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/pendra/pendra/internal/site"
	"github.com/pendra/pendra/internal/site/folder"
	"github.com/pendra/pendra/internal/weblink"
)

// Given is what a person says, which wins over what is found. The tags make it the flags of `pendra site init`.
type Given struct {
	Address   string   `placeholder:"URL" help:"The site's public address."`
	Languages []string `placeholder:"TAG" help:"Its languages, the main one first."`
	Content   string   `placeholder:"DIR" help:"The articles' folder, such as content/posts or content/{language}/posts."`
	File      string   `placeholder:"PATTERN" help:"An article's file in that folder, such as {key}.md or {key}/index.{language}.md."`
	Path      string   `placeholder:"PATTERN" help:"An article's address on the site, such as /blog/{key}/ or /{language}/blog/{key}/."`
	Schema    string   `placeholder:"FILE" help:"The JSON Schema of the front matter. For Astro, it chooses the collection."`
	Command   *string  `placeholder:"COMMAND" help:"What builds or pushes the site after a change."`
}

// survey is one look at a site. A generator's function fills in what it knows.
type survey struct {
	root  *os.Root
	given Given
	folder.Settings
	// tags are the languages that the configuration names, the main one first.
	tags []string
	// contents are the likely folders of the articles, and place fills in a language's file and path.
	contents []string
	place    func(l *folder.Language, main bool)
}

var generators = []struct {
	name  string
	signs []string
	look  func(s *survey, sign string) error
}{
	{"Astro", []string{"astro.config.*"}, (*survey).astro},
	{"Eleventy", []string{"eleventy.config.*", ".eleventy.*js"}, (*survey).eleventy},
	{"Jekyll", []string{"_config.y*ml"}, (*survey).jekyll},
	{"Hugo", []string{"hugo.toml", "hugo.y*ml", "hugo.json", "config.toml", "config.y*ml", "config/_default/hugo.*", "config/_default/config.*"}, (*survey).hugo},
}

// Site gives the settings of the site in dir, and the name of its generator if it is a known one.
func Site(dir string, given Given) (settings folder.Settings, generator string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return settings, "", err
	}
	defer root.Close()
	s := &survey{
		root: root, given: given,
		Title: "title", Description: "description", Date: "date", Set: map[string]any{}, Listen: folder.DefaultListen,
		Schema: map[string]any{"properties": map[string]any{"tags": map[string]any{"type": "array", "items": map[string]any{"type": "string"}}}},
	}
	if given.Schema != "" {
		s.Schema = path.Clean(given.Schema)
	}
	for _, g := range generators {
		if sign := s.first(g.signs...); sign != "" {
			if err := g.look(s, sign); err != nil {
				return settings, "", err
			}
			generator = g.name
			break
		}
	}
	if generator == "" && (given.Content == "" || given.Path == "") {
		return settings, "", fmt.Errorf("%s is no Astro, Hugo, Jekyll or Eleventy site; for another generator, give --address, --content and --path", dir)
	}
	if err := errors.Join(s.address(), s.languages(), s.frontMatter()); err != nil {
		return settings, "", err
	}
	absolute, _ := filepath.Abs(dir)
	s.Name = cmp.Or(s.Name, filepath.Base(absolute))
	git := func(args ...string) bool {
		return exec.Command("git", append([]string{"-C", dir}, args...)...).Run() == nil
	}
	s.Commit = git("rev-parse", "--show-toplevel") && !git("check-ignore", "--quiet", "./"+s.Languages[0].Folder)
	if given.Command != nil {
		s.Command = *given.Command
	} else if s.Commit && git("rev-parse", "@{upstream}") {
		s.Command = "git push"
	}
	return s.Settings, generator, s.Check()
}

func (s *survey) address() (err error) {
	if s.Address, err = weblink.Typed(cmp.Or(s.given.Address, s.Address)); err != nil {
		return errors.New("give the site's public address, as in --address https://example.com")
	}
	s.Address = strings.TrimRight(s.Address, "/")
	return nil
}

// languages gives each a folder: its own if it has one, and else the one that they share.
func (s *survey) languages() error {
	content := s.given.Content
	for _, likely := range s.contents {
		if content == "" && (s.first(likely) != "" || s.subfolderTags(likely) != nil) {
			content = likely
		}
	}
	if content = cmp.Or(content, append(s.contents, "")[0]); content == "" {
		return errors.New("give the articles' folder with --content")
	}
	content = path.Clean(content)
	tags := s.given.Languages
	if tags == nil {
		tags = s.tags
		for _, tag := range slices.Concat(s.subfolderTags(content), s.subfolderTags(content+"/{language}")) {
			if !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	if tags == nil {
		tags = []string{"en"}
	}
	for i, tag := range tags {
		tag = strings.ReplaceAll(strings.TrimSpace(tag), "_", "-")
		l := folder.Language{Language: tag, Folder: strings.ReplaceAll(content, "{language}", tag), File: "{key}.md"}
		if s.first(l.Folder+"/"+tag) != "" {
			l.Folder += "/" + tag
		}
		if s.place != nil {
			s.place(&l, i == 0)
		}
		l.File, l.Path = cmp.Or(s.given.File, l.File), cmp.Or(s.given.Path, l.Path)
		if i > 0 && l.Folder == s.Languages[0].Folder && l.File == s.Languages[0].File && !strings.Contains(l.File, "{language}") {
			l.Folder += "/" + tag
		}
		if i > 0 && l.Path == s.Languages[0].Path && !strings.Contains(l.Path, "{language}") {
			l.Path = "/" + tag + l.Path
		}
		s.Languages = append(s.Languages, l)
	}
	return nil
}

// subfolderTags are the languages for which a folder of the pattern exists, English first.
func (s *survey) subfolderTags(pattern string) (tags []string) {
	before, after, ok := strings.Cut(pattern, "{language}")
	if !ok {
		return nil
	}
	matches, _ := fs.Glob(s.root.FS(), before+"*"+after)
	for _, match := range matches {
		tag := strings.TrimSuffix(strings.TrimPrefix(match, before), after)
		// Three letters would take in folders such as img and old.
		base, _, _ := strings.Cut(tag, "-")
		if _, err := language.Parse(tag); err == nil && len(base) == 2 && site.IsLanguage(tag) {
			tags = append(tags, tag)
		}
	}
	return mainFirst("en", tags)
}

func mainFirst(main string, tags []string) []string {
	if i := slices.IndexFunc(tags, func(tag string) bool { return strings.EqualFold(tag, main) }); i > 0 {
		return slices.Concat(tags[i:i+1], tags[:i], tags[i+1:])
	}
	return tags
}

// first is the first file that one of the patterns matches, or empty.
func (s *survey) first(patterns ...string) string {
	for _, pattern := range patterns {
		if matches, _ := fs.Glob(s.root.FS(), pattern); matches != nil {
			return matches[0]
		}
	}
	return ""
}

// mayClear says whether a build's output is the usual folder, which holds nothing else unless it is a link or a checkout.
func (s *survey) mayClear(output, usual string) bool {
	_, notLink := s.root.Readlink(usual)
	return path.Clean(cmp.Or(output, usual)) == usual && notLink != nil && s.first(usual+"/.git") == ""
}

// literal finds `name: "text"` in a JavaScript file, which cannot be run to ask it.
func literal(source []byte, name string) string {
	found := regexp.MustCompile(`(?m)^(?:[^/\n]|/[^/\n]|://)*?\b` + name + `["']?\s*:\s*["']([^"'\n]*)["']`).FindSubmatch(source)
	if found == nil {
		return ""
	}
	return string(found[1])
}

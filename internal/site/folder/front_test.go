package folder

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

// The forms in which Astro emits a collection's schema: with zod 4, and before.
const (
	newerSchema = `{"$schema":"https://json-schema.org/draft/2020-12/schema","type":"object","required":["title","date","category"],"properties":{
		"title":{"type":"string","maxLength":20},"date":{"type":"string","format":"date-time"},"category":{"enum":["notes","essays"]},
		"updated":{"anyOf":[{"type":"string","format":"date-time"},{"type":"null"}]},"iso":{"type":"string","format":"date-time","pattern":"^(?!0)"},
		"events":{"type":"array","items":{"type":"object","properties":{"on":{"type":"string","format":"date-time"}}}},
		"slug":{"type":"string"},"draft":{"type":"boolean"},"$schema":{"type":"string"}}}`
	olderSchema = `{"$ref":"#/definitions/blog","$schema":"http://json-schema.org/draft-07/schema#","definitions":{"blog":{"type":"object",
		"required":["title","date"],"additionalProperties":false,"properties":{"title":{"type":"string"},"description":{"type":"string"},"hero":{"type":"string"},
		"date":{"anyOf":[{"type":"string","format":"date-time"},{"type":"string","format":"date"},{"type":"integer","format":"unix-time"}]}}}}}`
)

func withSchema(schema string) func(*bed) {
	return func(b *bed) {
		b.settings.Schema = ".astro/schema.json"
		b.write(".astro/schema.json", schema)
	}
}

func TestFieldErrorsNameTheFieldAndTheCause(t *testing.T) {
	b := newBed(t, withSchema(newerSchema))
	for fields, says := range map[string]string{
		`{}`:                   "en category: it is required",
		`{"category":"poems"}`: "en category: value must be one of 'notes', 'essays'",
		`{"category":"notes","Category":"notes"}`: "given twice",
		`{"updated":"yesterday"}`:                 "; or got string, want null",
		`{"events":[{"on":1}]}`:                   "en events: at events/0/on: got number, want string",
		`{"iso":"0001-01-01T00:00:00Z"}`:          "en iso: '0001-01-01T00:00:00Z' does not match pattern",
		`{"events":[[[[[[[[[[[[]]]]]]]]]]]]}`:     "nested",
		`{"events":1e999999999}`:                  "en events: it is not JSON",
		`{"slug":"about"}`:                        "en slug: the site does not take this field from an agent; it takes category, events, iso, updated",
		`{"URL":"/"}`:                             "en URL: the site does not take",
		`{"draft":true}`:                          "en draft: the site does not take",
		`{"date":"2999-01-01"}`:                   "en date: the site does not take",
	} {
		b.wantRefusal(withFields(fields), says)
	}
	long := withFields(`{"category":"notes"}`)
	long.Versions[0].Title = strings.Repeat("a", 21)
	b.wantRefusal(long, "en title: maxLength: got 21, want 20")
	b.wantPosts()
}

func TestOnlyDatesAreWrittenWithoutQuotes(t *testing.T) {
	b := newBed(t, withSchema(newerSchema))
	b.put(withFields(`{"Category":"notes","updated":"2026-01-02","iso":"2026-01-02T03:04:05Z","events":[{"on":"2026-01-02T03:04:05+03:00"}]}`))
	want := "category: \"notes\"\nevents:\n  - \"on\": 2026-01-02T03:04:05+03:00\niso: \"2026-01-02T03:04:05Z\"\nupdated: 2026-01-02T00:00:00Z\n"
	if got := b.read("posts/hello.md"); !strings.Contains(got, want) {
		t.Errorf("the page is\n%s", got)
	}
}

func TestTheSchemaIsReadAfresh(t *testing.T) {
	b := newBed(t, withSchema(newerSchema))
	described, err := b.Describe(ctx)
	if fields := string(described.Fields); err != nil || !strings.Contains(fields, `"required":["category"]`) || strings.Contains(fields, "slug") {
		t.Errorf("described as %s, %v", fields, err)
	}
	b.write(".astro/schema.json", olderSchema)
	described, err = b.Describe(ctx)
	want := `{"$schema":"http://json-schema.org/draft-07/schema#","additionalProperties":false,"properties":{"hero":{"type":"string"}},"required":[],"type":"object"}`
	if string(described.Fields) != want {
		t.Errorf("described as %s, %v", described.Fields, err)
	}
	b.put(withFields(`{"hero":"a"}`))

	b.write("other.json", "{}")
	for schema, says := range map[string]string{
		`{"required":["slug"]}`: `requires "slug"`,
		`{`:                     "cannot be used",
		`{"properties":{"date":{"type":"integer"}}}`:                   `refuses "date"`,
		`{"$ref":"file://` + filepath.Join(b.dir, "other.json") + `"}`: "no URLLoader",
	} {
		b.write(".astro/schema.json", schema)
		_, err := b.Check(ctx, withFields(`{}`))
		b.wantFailure(err, says)
	}
	b.must(b.root.Remove(".astro/schema.json"))
	_, err = b.Describe(ctx)
	b.wantFailure(err, "astro sync")
	b.must(b.Remove(ctx, "hello"))
}

func TestAnyTextAndValueComeBackFromTheFrontMatter(t *testing.T) {
	b := newBed(t, withSchema(`{"properties":{"extra":{}}}`))
	pieces := rapid.SampledFrom([]string{"\n", "\r", "---", "+++", "...", `"`, `\`, ": ", " #", "null", "1", "<<", "\u0085", "\u2028", "\x00", "🙂"})
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.OneOf(pieces, rapid.String()), 0, 6).Draw(t, "pieces"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		b.wantReadBack(t, text.Draw(t, "body"), text.Draw(t, "title"), text.Draw(t, "description"), text.Draw(t, "name"), text.Draw(t, "value"))
	})
}

func (b *bed) wantReadBack(t rapid.TB, body, title, description, name, value string) {
	open, err := b.openFields()
	if err != nil {
		t.Fatal(err)
	}
	version := article("hello", body, "en").Versions[0]
	version.Title, version.Description = title+"x", description
	extra := map[string]any{name: []any{value, true, nil, 0.5}}
	raw, _ := json.Marshal(extra)
	version.Fields = map[string]json.RawMessage{"extra": raw}
	p := page{language: b.settings.Languages[0], key: "hello"}
	content, problems, err := b.compose(p, version, open)
	if problems != nil || err != nil {
		t.Fatal(problems, err)
	}
	var front map[string]any
	if err := yaml.Unmarshal(frontForm.FindSubmatch(content)[2], &front); err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"title": version.Title, "description": version.Description, "date": p.date, "extra": extra}
	if !reflect.DeepEqual(front, want) || string(markForm.FindSubmatch(content)[1]) != p.mark() {
		t.Fatalf("%s\nis read as %#v", content, front)
	}
}

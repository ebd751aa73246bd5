package proposal

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/site"
)

// An article's states, besides Rejected, Dropped and Simulated, which follow its first proposal.
const (
	ArticleProposed = "Proposed"
	ArticleLive     = "Live"
	ArticleRemoved  = "Removed"
)

// maxLineLength is far above a paragraph. Reading one line of Markdown can take time in the square of its length.
const maxLineLength = 10_000

const maxFieldDepth = 20

// ArticleChange is a new article, an update or a removal, with what the site said when it was checked.
type ArticleChange struct {
	// Article is what goes up, or else what comes down.
	Article site.Article `json:"article"`
	// Before is what an update replaces.
	Before *site.Article `json:"before,omitempty"`
	Remove bool          `json:"remove,omitempty"`

	Addresses site.Addresses `json:"addresses"`
	// Over is what the site had under the key; nil if nothing.
	Over *site.Placement `json:"over,omitempty"`
	// Strayed says that this was not what Pendra had left there.
	Strayed bool `json:"strayed,omitempty"`
}

// Texts gives all the words of an article, for checks and for searching.
func Texts(article site.Article) (texts []string) {
	for _, v := range article.Versions {
		texts = append(texts, v.Title, v.Description, FieldLines(v), v.Body)
	}
	return texts
}

// FieldLines writes a version's fields one to a line, with their JSON as people would.
func FieldLines(v site.Version) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(v.Fields)) {
		fmt.Fprintf(&lines, "%s: %s\n", name, PlainJSON(v.Fields[name]))
	}
	return strings.TrimSpace(lines.String())
}

// PlainJSON gives one spelling of a value, in which < and & are themselves.
func PlainJSON(value json.RawMessage) string {
	var read any
	var written strings.Builder
	decoder, encoder := json.NewDecoder(strings.NewReader(string(value))), json.NewEncoder(&written)
	decoder.UseNumber()
	encoder.SetEscapeHTML(false)
	if decoder.Decode(&read) != nil || encoder.Encode(read) != nil {
		return string(value)
	}
	return strings.TrimSpace(written.String())
}

// SameVersion says that two versions read the same.
func SameVersion(a, b site.Version) bool {
	return a.Language == b.Language && a.Title == b.Title && a.Description == b.Description && a.Body == b.Body && FieldLines(a) == FieldLines(b)
}

// SameArticle says that two articles read the same.
func SameArticle(a, b site.Article) bool {
	return a.Key == b.Key && slices.EqualFunc(a.Versions, b.Versions, SameVersion)
}

// VersionIn finds an article's version in a language, written in any letter case; -1 if it has none.
func VersionIn(article site.Article, language string) int {
	return slices.IndexFunc(article.Versions, func(v site.Version) bool { return strings.EqualFold(v.Language, strings.TrimSpace(language)) })
}

// CheckArticle refuses what is past Pendra's own limits, or could not be shown. fieldOf names a field of a version.
func CheckArticle(article site.Article, fieldOf func(version int, field string) string) error {
	if !site.IsKey(article.Key) {
		return refusal.New(refusal.InvalidParameter, "key", "A key is up to %d small letters from a to z, digits and single hyphens.", site.MaxKey)
	}
	if len(article.Versions) > site.MaxLanguages {
		return refusal.New(refusal.InvalidParameter, "translations", "An article can have at most %d languages.", site.MaxLanguages)
	}
	for i, v := range article.Versions {
		for _, text := range []struct {
			field, label, value string
			limit               int
			oneLine             bool
		}{
			{"title", say.Later("The title"), v.Title, site.MaxTitle, true},
			{"description", say.Later("The description"), v.Description, site.MaxDescription, true},
			{"body", say.Later("The body"), v.Body, site.MaxBody, false},
		} {
			field, label := fieldOf(i, text.field), say.Word(text.label)
			switch length := utf8.RuneCountInString(text.value); {
			case !strings.ContainsFunc(text.value, isVisible):
				return refusal.New(refusal.InvalidParameter, field, "%s is missing in %s.", label, v.Language)
			case length > text.limit:
				return refusal.New(refusal.TooLong, field, "%s has %d characters and the limit is %d.", label, length, text.limit)
			case !utf8.ValidString(text.value) || strings.ContainsFunc(text.value, isUnprintable) || text.oneLine && strings.Contains(text.value, "\n"):
				return refusal.New(refusal.InvalidParameter, field, "%s contains a control character, or is not UTF-8.", label)
			}
		}
		for line := range strings.Lines(v.Body) {
			if length := utf8.RuneCountInString(line); length > maxLineLength {
				return refusal.New(refusal.TooLong, fieldOf(i, "body"), "A line of the body has %d characters, and the limit is %d. Break it into paragraphs.", length, maxLineLength)
			}
		}
		if lines := FieldLines(v); len(v.Fields) > site.MaxFields || strings.Contains(lines, `\u0000`) || strings.ContainsFunc(lines, isUnprintable) {
			return refusal.New(refusal.InvalidParameter, fieldOf(i, "fields"), "There can be at most %d fields, and none may hold a control character.", site.MaxFields)
		}
		for name, value := range v.Fields {
			if name == "" || strings.Contains(name, "\n") || strings.Contains(name, ": ") {
				return refusal.New(refusal.InvalidParameter, fieldOf(i, "fields"), "%.100q cannot be a field’s name.", name)
			} else if hasExponent(value) {
				return refusal.New(refusal.InvalidParameter, fieldOf(i, "fields"), "The field %.100q has a number with an exponent. Write it out, or put it in quotation marks.", name)
			} else if isTooDeep(value) {
				return refusal.New(refusal.TooLong, fieldOf(i, "fields"), "The field %.100q is nested more than %d deep.", name, maxFieldDepth)
			}
		}
	}
	if encoded, err := json.Marshal(article); err != nil || len(encoded) > site.MaxArticle {
		return refusal.New(refusal.TooLong, "body", "The article has %d bytes in all its languages, and Pendra takes at most %d.", len(encoded), site.MaxArticle)
	}
	return nil
}

// hasExponent finds a number such as 1e100000, which the database would write out in full, past every limit.
func hasExponent(value json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if number, is := token.(json.Number); is && strings.ContainsAny(number.String(), "eE") {
			return true
		}
	}
	return false
}

func isTooDeep(value json.RawMessage) bool {
	decoder := jsontext.NewDecoder(bytes.NewReader(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder.StackDepth() <= maxFieldDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// Announce ends a post with an article's address, unless its text has that already.
func (c Content) Announce(address string) Content {
	c.Address, c.Parts = address, slices.Clone(c.Parts)
	if last := len(c.Parts) - 1; !c.keepsAddress() && strings.ContainsFunc(c.Parts[last], isVisible) {
		c.Parts[last] += "\n\n" + address
	}
	return c
}

// Readdress puts another address wherever a post has its article's.
func (c Content) Readdress(address string) Content {
	c.Parts = slices.Clone(c.Parts)
	for i, part := range c.Parts {
		c.Parts[i] = wordForm.ReplaceAllStringFunc(part, func(word string) string {
			if !c.isAddress(word) {
				return word
			}
			return strings.Replace(word, c.Address, address, 1)
		})
	}
	if c.Card != nil && c.Card.URL == c.Address {
		c.Card = new(*c.Card)
		c.Card.URL = address
	}
	c.Address = address
	return c
}

func (c Content) keepsAddress() bool {
	return c.Address == "" || slices.ContainsFunc(wordForm.FindAllString(strings.Join(c.Parts, " "), -1), c.isAddress)
}

var wordForm = regexp.MustCompile(`[^\s\pZ]+`)

// isAddress wants the address as a word of its own, though a sentence may end after it.
func (c Content) isAddress(word string) bool {
	after, found := strings.CutPrefix(strings.TrimLeft(word, "(\"“"), c.Address)
	return found && strings.Trim(after, ".,;:!?)\"”") == ""
}

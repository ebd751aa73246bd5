// Package discord holds Discord's rules for a message.
package discord

import (
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform"
)

// Name identifies Discord.
const Name platform.Name = "discord"

// Rules count the escaped text, as Discord counts the backslashes.
var Rules = platform.Rules{
	Name:      Name,
	Title:     "Discord",
	MaxLength: 2000,
	Unit:      "code points",
	Length:    func(text string) int { return utf8.RuneCountInString(Escape(text)) },
	Counting: "Each Unicode code point counts 1, and links count in full. Outside links, each of \\ * _ ~ ` | [ ] < " +
		"and a #, - or > that starts a line counts 2, because it is sent escaped.",
	MaxParts: platform.MaxThreadParts,
	Conventions: []string{
		"Plain text: Markdown is shown as typed. Do not escape anything yourself.",
		"Nobody is pinged, not even by @everyone.",
		"Links get a preview, which Discord builds.",
	},
}

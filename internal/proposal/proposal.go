// Package proposal holds what drafting and reviewing agree on: the states, and the check on a post's text.
package proposal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pendra/pendra/internal/platform"
	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/internal/refusal"
)

// The states. Published, Simulated, Rejected and Dropped are final.
const (
	Pending     = "Pending"
	Approved    = "Approved"
	Publishing  = "Publishing"
	Published   = "Published"
	Failed      = "Failed"
	Unconfirmed = "Unconfirmed"
	Simulated   = "Simulated"
	Rejected    = "Rejected"
	Dropped     = "Dropped"
)

// These bound a part and a whole thread in code points, whatever the platform counts.
const (
	maxPartLength   = 20000
	maxThreadLength = 110000
)

// Rules gives the rules of an account's platform.
func Rules(platformName string) (platform.Rules, error) {
	rules, ok := catalogue.Lookup(platform.Name(platformName))
	if !ok {
		return platform.Rules{}, refusal.New(refusal.Unsupported, "account", "This version of Pendra does not know the platform %s.", platformName)
	}
	return rules, nil
}

// CheckText refuses a post that its platform would refuse. It runs when a post
// is proposed, edited, approved and sent.
func CheckText(platformName string, parts []string) error {
	rules, err := Rules(platformName)
	if err != nil {
		return err
	}
	for i, part := range parts {
		if length := utf8.RuneCountInString(part); length > maxPartLength {
			return refusal.New(refusal.TooLong, fieldOf(i), "The text has %d characters, and Pendra takes at most %d.", length, maxPartLength)
		}
		if !utf8.ValidString(part) {
			return refusal.New(refusal.InvalidParameter, fieldOf(i), "The text is not valid UTF-8.")
		}
		if !strings.ContainsFunc(part, isVisible) {
			return refusal.New(refusal.InvalidParameter, fieldOf(i), "The text is blank, or has only invisible characters.")
		}
		if at := strings.IndexFunc(part, isUnprintable); at >= 0 {
			found, _ := utf8.DecodeRuneInString(part[at:])
			return refusal.New(refusal.InvalidParameter, fieldOf(i), "The text contains %U, a control character that cannot be shown. Remove it.", found)
		}
	}
	if length := utf8.RuneCountInString(strings.Join(parts, "")); length > maxThreadLength {
		return refusal.New(refusal.TooLong, "thread", "The thread has %d characters in all, and Pendra takes at most %d.", length, maxThreadLength)
	}
	if len(parts) > 1 && rules.MaxParts == 1 {
		return refusal.New(refusal.Unsupported, "thread", "%s has no threads. Make it one post.", rules.Title)
	}
	violation := rules.Check(parts)
	switch {
	case violation == nil:
		return nil
	case violation.TooLong:
		return refusal.New(refusal.TooLong, fieldOf(violation.Part), "%s", violation.Message)
	default:
		return refusal.New(refusal.InvalidParameter, fieldOf(violation.Part), "%s", violation.Message)
	}
}

func isVisible(r rune) bool {
	return !unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// isUnprintable covers what a page or an Atom feed cannot carry, so what could not be sent as approved.
func isUnprintable(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r == 0xFFFE || r == 0xFFFF
}

func fieldOf(part int) string {
	if part == 0 {
		return "text"
	}
	return fmt.Sprintf("thread[%d]", part-1)
}

package letter

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
)

// Reply is what a person wrote, as plain text.
type Reply struct {
	Text string
	// LinksWrittenOut says that Text has, in brackets, addresses that were hidden behind words.
	LinksWrittenOut bool
	// FormattingLost says that it was in part bold, struck through or the like.
	FormattingLost bool
}

// inTheText are the entities that Telegram finds in plain text, so they lose nothing.
var inTheText = []string{"mention", "hashtag", "cashtag", "bot_command", "url", "email", "phone_number", "bank_card_number"}

// Read makes plain text of a message.
func Read(m botapi.Incoming) (reply Reply) {
	units := utf16.Encode([]rune(m.Text))
	after := map[int]string{}
	for _, e := range m.Entities {
		end := e.Offset + e.Length
		switch {
		case slices.Contains(inTheText, e.Type):
		case e.Type != "text_link" || e.Offset < 0 || e.Length <= 0 || e.Length > len(units)-e.Offset:
			reply.FormattingLost = true
		default:
			words := string(utf16.Decode(units[e.Offset:end]))
			if strings.TrimSuffix(strings.TrimSpace(words), "/") != strings.TrimSuffix(e.URL, "/") {
				after[end-Length(words)+Length(strings.TrimRight(words, " \n"))] += " (" + e.URL + ")"
				reply.LinksWrittenOut = true
			}
		}
	}
	var text strings.Builder
	at := 0
	for _, r := range m.Text {
		at += utf16.RuneLen(r)
		text.WriteRune(r)
		text.WriteString(after[at])
	}
	reply.Text = text.String()
	return reply
}

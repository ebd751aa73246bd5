package letter

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
)

// Wherever Telegram says that a link is, the reply keeps every character, and adds only that link's address.
func FuzzRead(f *testing.F) {
	f.Add("see 😀 this \n", 4, 9)
	f.Add("😀", 1, 1)
	f.Add("a", 1<<62, 1<<62)
	f.Fuzz(func(t *testing.T, text string, offset, length int) {
		const address = "https://example.com/a"
		if !utf8.ValidString(text) || strings.Contains(text, address) {
			t.Skip("JSON has no such text, or the address could not be told from it")
		}
		reply := Read(botapi.Incoming{Text: text, Entities: []botapi.Entity{{Type: "text_link", Offset: offset, Length: length, URL: address}}})
		if strings.Replace(reply.Text, " ("+address+")", "", 1) != text {
			t.Fatalf("read as %q", reply.Text)
		}
	})
}

package outside

import (
	"strings"

	"github.com/pendra/pendra/internal/netguard"
	"github.com/pendra/pendra/internal/say"
)

// troubles are how the text of the usual network errors ends.
var troubles = []string{
	netguard.ErrPrivate.Error(),
	say.Later("connection refused"),
	say.Later("connection reset by peer"),
	say.Later("context deadline exceeded"),
	say.Later("i/o timeout"),
	say.Later("network is unreachable"),
	say.Later("no route to host"),
	say.Later("no such host"),
}

// Trouble quotes why no answer came. The technical details stay as they are, and a usual ending can be translated.
func Trouble(cause error, secrets ...string) say.Phrase {
	text := Quote(cause.Error(), secrets...)
	for _, ending := range troubles {
		if details, found := strings.CutSuffix(text, ending); found {
			return say.F("%s%s", details, say.Word(ending))
		}
	}
	return say.Verbatim(text)
}

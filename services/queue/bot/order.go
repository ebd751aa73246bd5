package bot

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"uuid"

	"github.com/pendra/pendra/services/queue/delivery/telegram/botapi"
	"github.com/pendra/pendra/services/queue/review"
)

// verb is what a button asks for.
type verb string

const (
	approve          verb = "approve"
	approveSlot      verb = "slot"
	approveSuggested verb = "suggested"
	reject           verb = "reject"
	undo             verb = "undo"
	confirm          verb = "confirm"
	sendAgain        verb = "again"
	stop             verb = "stop"

	openMenu verb = "menu"
	askTime  verb = "time"
	askText  verb = "text"
	askNote  verb = "note"

	// The subject of fetch is a proposal, and fetchBacklog has none. That of every other verb is a showing.
	fetch        verb = "fetch"
	fetchBacklog verb = "backlog"
)

// order is a button's data, which must fit in 64 bytes.
type order struct {
	verb      verb
	subject   uuid.UUID
	signature string
	// detail is a menu, a reason or a part's index.
	detail string
}

var compact = base64.RawURLEncoding

func (o order) String() string {
	return strings.Join([]string{string(o.verb), compact.EncodeToString(o.subject[:]), o.signature, o.detail}, ":")
}

func (o order) button(label string) botapi.Button {
	return botapi.Button{Text: label, Data: o.String()}
}

func row(buttons ...botapi.Button) []botapi.Button { return buttons }

// readOrder gives the zero order for what is not one.
func readOrder(data string) order {
	fields := strings.Split(data, ":")
	if len(fields) != 4 {
		return order{}
	}
	id, err := compact.DecodeString(fields[1])
	if err != nil || len(id) != len(uuid.Nil()) {
		return order{}
	}
	return order{verb(fields[0]), uuid.UUID(id), fields[2], fields[3]}
}

// stampOf stands for the review.Seen that a button was drawn for. It also has the time at which the state began,
// so that an old Approve does not fit again after an undo.
func stampOf(p review.Proposal) string {
	sum := sha256.Sum256(fmt.Append(nil, p.Seen(), p.StateChangedAt.UnixMicro()))
	return compact.EncodeToString(sum[:9])
}

// order gives a signed order. It is good only for this showing, and only while the proposal stays as it now is.
func (s showing) order(v verb, detail string) order {
	mac := hmac.New(sha256.New, s.Secret[:])
	fmt.Fprintln(mac, stampOf(s.now), v, detail)
	return order{v, s.ID, compact.EncodeToString(mac.Sum(nil)[:12]), detail}
}

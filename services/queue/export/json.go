package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/review"
)

type jsonProposal struct {
	ID                  uuid.UUID          `json:"proposalId"`
	Kind                string             `json:"kind"`
	Account             string             `json:"account,omitempty"`
	AccountID           *uuid.UUID         `json:"accountId,omitempty"`
	Platform            string             `json:"platform,omitempty"`
	Mode                string             `json:"mode,omitempty"`
	State               string             `json:"state"`
	StateChangedAt      time.Time          `json:"stateChangedAt"`
	Explanation         string             `json:"explanation,omitempty"`
	Language            string             `json:"language"`
	Parts               []string           `json:"parts"`
	Images              []proposal.Image   `json:"images,omitempty"`
	Card                *proposal.Card     `json:"card,omitempty"`
	Document            *proposal.Document `json:"document,omitempty"`
	URL                 string             `json:"url,omitempty"`
	RemoteID            string             `json:"remoteId,omitempty"`
	ExternalContentRead bool               `json:"externalContentRead"`
	Proposed            jsonDraft          `json:"proposed"`
	Decision            *jsonDecision      `json:"decision,omitempty"`
}

type jsonDraft struct {
	At     time.Time `json:"at"`
	Member string    `json:"member"`
	Agent  string    `json:"agent,omitempty"`
	Key    string    `json:"key,omitempty"`
	Note   string    `json:"note,omitempty"`
	Parts  []string  `json:"parts"`
}

type jsonDecision struct {
	At      time.Time `json:"at"`
	Member  string    `json:"member"`
	Via     string    `json:"via"`
	Verdict string    `json:"verdict"`
	Reason  string    `json:"reason,omitempty"`
	Note    string    `json:"note,omitempty"`
}

func jsonOf(r review.Record) jsonProposal {
	p := jsonProposal{
		ID: r.ID, Kind: r.Kind, Account: r.AccountName, AccountID: r.AccountID, Platform: r.Platform, Mode: r.Mode,
		State: r.State, StateChangedAt: r.StateChangedAt.UTC(), Explanation: say.English.Say(r.StateReason),
		Language: r.Language, Parts: r.Parts, Images: r.Images, Card: r.Card, Document: r.Document,
		URL: r.RemoteURL, RemoteID: r.RemoteID, ExternalContentRead: r.ExternalContentRead,
		Proposed: jsonDraft{r.CreatedAt.UTC(), r.Proposer, r.AgentRole, r.KeyName, r.Note, r.ProposedParts},
	}
	if r.DecidedAt != nil {
		p.Decision = &jsonDecision{r.DecidedAt.UTC(), r.Decider, r.Via, r.Verdict, r.Rejection, r.DecisionNote}
	}
	return p
}

// jsonFile leaves errors of writing to Flush, which reports the first.
type jsonFile struct {
	out   *bufio.Writer
	count int
}

// JSON writes nothing before the first Add.
func JSON(w io.Writer) File {
	f := &jsonFile{out: bufio.NewWriter(w)}
	fmt.Fprint(f.out, `{"proposals":[`)
	return f
}

func (f *jsonFile) Add(records []review.Record) error {
	for _, r := range records {
		encoded, err := json.Marshal(jsonOf(r))
		if err != nil {
			return err
		}
		if f.count++; f.count > 1 {
			fmt.Fprint(f.out, ",")
		}
		fmt.Fprintf(f.out, "\n%s", encoded)
	}
	return f.out.Flush()
}

func (f *jsonFile) Finish() error {
	fmt.Fprintf(f.out, "\n],\"count\":%d}\n", f.count)
	return f.out.Flush()
}

// Abandon leaves the brackets open, so that no parser accepts the file.
func (f *jsonFile) Abandon() {}

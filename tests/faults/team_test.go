//go:build faults

package faults

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/rig"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/tests/fakes"
	"github.com/pendra/pendra/tests/instance"
)

// team is an agent that proposes over MCP and a person who decides in the panel. Both try again whenever a call fails.
type team struct {
	t     *testing.T
	site  *site
	world *fakes.World
	tally *tally

	key      string
	person   *instance.Person
	accounts []*account
}

func newTeam(t *testing.T, s *site, world *fakes.World, counts *tally) *team {
	created, person := s.NewTeam(t), s.Visitor()
	person.Client.Transport = s.browser
	person.Submit(t, strings.TrimPrefix(created.Link, s.Panel), url.Values{"username": {created.Name}, "password": {instance.Password}})
	return &team{t: t, site: s, world: world, tally: counts, key: created.Key(t, "--role", "writer"), person: person}
}

// play takes a post from the agent's draft to the person's last decision.
func (team *team) play(p *post) {
	if !rig.Pause(team.t.Context(), p.startAfter) || !team.propose(p) {
		return
	}
	edit := url.Values{"text": p.edited}
	switch p.fate {
	case approve:
		team.approve(p, p.draft, nil)
	case editThenApprove:
		team.decide(p, "edit", edit, proposal.Pending)
		team.approve(p, p.edited, nil)
	case approveEdited:
		team.approve(p, p.edited, edit)
	case undoEditApprove:
		if team.approveAndUndo(p) {
			text := slices.Concat(p.approved, p.edited[len(p.approved):])
			team.approve(p, text, url.Values{"text": text})
		}
	case undo:
		team.approveAndUndo(p)
	case undoThenReject:
		if team.approveAndUndo(p) && len(p.approved) == 0 {
			team.reject(p)
		}
	case reject:
		team.reject(p)
	case ignore:
	}
	if p.lapse != "" && rig.Pause(team.t.Context(), p.lapseAfter) {
		team.endTokens(p.account, p.lapse)
	}
}

func (team *team) asAgent(what string, action func(testing.TB, *instance.Agent)) bool {
	return rig.Retry(team.t, what, func(t testing.TB) {
		agent := team.site.Connect(t, map[string]string{"X-Pendra-Mcp-Key": team.key})
		defer agent.Close()
		action(t, agent)
	})
}

func (team *team) propose(p *post) bool {
	images := []instance.Args{}
	for _, image := range p.images {
		image.upload.Do(func() { team.upload(image.file) })
		images = append(images, instance.Args{"uploadId": image.uploadID, "altText": image.alt, "part": image.part + 1})
	}
	args := instance.Args{"account": p.account.id, "text": p.draft[0], "thread": p.draft[1:], "images": images}
	return team.asAgent("propose a post", func(t testing.TB, agent *instance.Agent) {
		p.id = agent.Call(t, "propose_post", args).Text("proposalId")
	})
}

// upload names its file, since uploads of one name share an address.
func (team *team) upload(f *file) {
	team.asAgent("upload an image", func(t testing.TB, agent *instance.Agent) {
		created := agent.Call(t, "create_upload", instance.Args{"fileName": f.name})
		if address := created.Text("uploadUrl"); address != "" {
			if answer := instance.Put(t, address, f.original); answer.Status != http.StatusOK {
				t.Fatalf("the upload gave %d: %s", answer.Status, answer.Body)
			}
		}
		f.uploadID = created.Text("uploadId")
	})
}

//go:build compose

package compose

import (
	"encoding/json"
	"encoding/xml"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/pendra/pendra/tests/instance"
)

const (
	panelURL = "http://127.0.0.1:7411"
	postText = "Walls hold, çünkü each has a test."
)

var published = &instance.Instance{MCP: "http://127.0.0.1:7410/mcp", Panel: panelURL}

type args = instance.Args

// user is what a person has after setting Pendra up.
type user struct {
	scoutKey, key string
	person        *instance.Person
	atomPath      string
	proposalID    string
}

func newKey(t *testing.T, flags ...string) string {
	t.Helper()
	var created struct{ Key, MCPURL string }
	must(t, json.Unmarshal([]byte(pendra(t, append([]string{"key", "create", "--json"}, flags...)...)), &created))
	same(t, "the address given with a key", created.MCPURL, published.MCP)
	return created.Key
}

func as(key, role string) map[string]string {
	return map[string]string{"X-Pendra-Mcp-Key": key, "X-Pendra-Agent": role}
}

func ownerLink(t *testing.T) string {
	t.Helper()
	return regexp.MustCompile(`http\S+/setup/\S+`).FindString(compose(t, "logs", "queue"))
}

func (u *user) doTheMainJob(t *testing.T) {
	instance.WaitFor(t, "the owner's link", func() bool { return ownerLink(t) != "" })
	team := &instance.Team{Instance: published, Name: "main", Link: ownerLink(t)}
	u.person = team.Owner(t)
	u.scoutKey, u.key = newKey(t, "--name", "scout", "--role", "scout"), newKey(t, "--name", "others")
	pendra(t, "source", "add", feedURL)
	u.atomPath = "/feed/" + regexp.MustCompile(`[0-9a-f-]{36}`).FindString(pendra(t, "account", "list")) + "/atom.xml"

	scout := published.Connect(t, as(u.scoutKey, "scout"))
	item := scout.Call(t, "fetch_feed", args{"url": feedURL}).Rows("items")[0]
	same(t, "the story", item.Text("title"), "Walls hold")
	scout.Call(t, "save_finding", args{"url": item["url"], "title": item["title"], "summary": item["summary"]})

	curator := published.Connect(t, as(u.key, "curator"))
	finding := curator.Call(t, "list_findings", args{"days": 2}).Rows("findings")[0].Text("findingId")
	curator.Call(t, "score_finding", args{"findingId": finding, "score": 90, "reason": "On topic."})

	writer := published.Connect(t, as(u.key, "writer"))
	proposal := writer.Call(t, "propose_post", args{"text": postText, "findingId": finding})
	u.proposalID = proposal.Text("proposalId")
	same(t, "the link for the person", proposal.Text("approvalUrl"), panelURL+"/proposals/"+u.proposalID)
	same(t, "posts before the decision", u.posts(t, u.person), nil)

	u.person.Decide(t, u.proposalID, "approve", nil)
	writer.WaitForState(t, u.proposalID, "Published")
	u.checkThePost(t, published.Visitor())
}

func (u *user) posts(t *testing.T, reader *instance.Person) []string {
	t.Helper()
	var atom struct {
		XMLName  xml.Name `xml:"feed"`
		Contents []string `xml:"entry>content"`
	}
	must(t, xml.Unmarshal([]byte(reader.Get(t, u.atomPath).Body), &atom))
	return atom.Contents
}

func (u *user) checkThePost(t *testing.T, reader *instance.Person) {
	t.Helper()
	if posts := u.posts(t, reader); len(posts) != 1 || !strings.Contains(posts[0], postText) {
		t.Errorf("the feed has %q; want only %q", posts, postText)
	}
}

func (u *user) restart(t *testing.T) {
	before := storedSecrets(t)
	compose(t, "down")
	same(t, "containers after down", run(t, "docker", "ps", "--all", "--quiet"), "")
	up(t)

	same(t, "the secrets", storedSecrets(t), before)
	same(t, "a page for the person who had signed in", u.person.Get(t, "/proposals/"+u.proposalID).Status, http.StatusOK)
	published.Visitor().Submit(t, "/sign-in", url.Values{"username": {"main"}, "password": {instance.Password}})
	same(t, "the proposal", published.Connect(t, as(u.key, "writer")).Proposal(t, u.proposalID).Text("state"), "Published")
	same(t, "the source's stories", len(published.Connect(t, as(u.scoutKey, "scout")).Call(t, "fetch_feed", args{"url": feedURL}).Rows("items")), 1)
	u.checkThePost(t, published.Visitor())
	same(t, "a link for an owner who has a password", ownerLink(t), "")
}

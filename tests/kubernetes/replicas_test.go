//go:build kubernetes

package kubernetes

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/tests/instance"
	"github.com/pendra/pendra/tests/rig"
)

var silent = flag.Bool("silent", false, "lose hosts without a sound instead, which takes minutes")

func TestNothingAcknowledgedIsLost(t *testing.T) {
	began := time.Now()
	progress := func(what string) { t.Logf("%3.0f s: %s", time.Since(began).Seconds(), what) }
	c := startCluster(t, render(t, "PENDRA_RATE_LIMIT=0", "PENDRA_MAX_PENDING=0"))
	tr := trial{c, newLoad(c), c.openDatabase()}
	_, err := tr.db.Exec(t.Context(), "UPDATE teams SET undo_seconds = 0")
	must(t, err)
	progress("the pods are up")
	c.checkDoctor()
	tr.checkAcrossReplicas()
	c.pendra("demo")
	c.checkBackup()

	stop := rig.InBackground(t, tr.run)
	tr.awaitCalm("nothing was wrong")
	// Those whose loss stalls a call longest come first, so that little is left to wait for at the end.
	apps := []string{"queue", "nats", "curator", "inbox", "scout", "gateway", "writer", "responder", "analyst", "studio"}
	same(t, "the pods that are spared", len(c.pods)-len(c.of(apps...)), len(c.of("postgres", "init", "admin")))
	if *silent {
		tr.cutOffDatabase()
		progress("PostgreSQL has been cut off")
		for _, app := range apps {
			tr.vanish(c.of(app)[0])
			progress("a pod of " + app + " has vanished")
		}
	} else {
		for _, victim := range c.of(apps...) {
			tr.kill(victim)
		}
		progress("each pod has been killed")
		tr.stopDatabase(syscall.SIGKILL)
		tr.stopDatabase(syscall.SIGINT)
		progress("PostgreSQL has crashed, and been shut down")
		tr.fillDisk()
		progress("its disk has been full")
	}
	stop()
	tr.judge()
	progress("everything approved is published\n" + tr.report())
	if !*silent && tr.counted(repeatedWrite) == 0 {
		t.Error("no answer to a write was lost, so the run shows nothing about duplicates")
	}
}

func (c *cluster) openDatabase() *pgxpool.Pool {
	postgres := c.of("postgres")[0]
	address := url.URL{Scheme: "postgres", User: url.UserPassword("pendra", contentOf(c.t, postgres.path("/secrets/password"))), Host: postgres.address(5432), Path: "/pendra"}
	db, err := pgxpool.New(context.Background(), address.String())
	must(c.t, err)
	c.t.Cleanup(db.Close)
	return db
}

// checkDoctor has each service try its walls, which here are the policies as firewall rules.
func (c *cluster) checkDoctor() {
	outside, err := net.Listen("tcp", outsideIP+":443")
	must(c.t, err)
	defer outside.Close()
	c.pendra("doctor", "--outside", outside.Addr().String())

	c.setFaults(fmt.Sprintf("-A faults -d %s -j ACCEPT", outsideIP))
	defer c.setFaults()
	if _, err := output(c.of("admin")[0].exec("pendra", "doctor", "--outside", outside.Addr().String())); err == nil || !strings.Contains(err.Error(), "found faults") {
		c.t.Errorf("with the way out open to all, doctor said %v", err)
	}
}

// checkBackup does as docs/kubernetes.md says, with the pod's own address for the forwarded port.
func (c *cluster) checkBackup() {
	data, file := filepath.Join(c.dir, "data"), filepath.Join(c.t.TempDir(), "backup")
	password, address := "PGPASSWORD="+contentOf(c.t, data+"/secrets/postgres/password"), "postgres://pendra@"+c.of("postgres")[0].address(5432)+"/pendra?sslmode=disable"
	for _, args := range [][]string{{"backup", file}, {"restore", "--check", file}} {
		_, err := output(instance.Command(c.t, []string{password}, append(args, "--data", data, "--database-url", address)...))
		must(c.t, err)
	}
}

// checkAcrossReplicas begins things at one replica, and goes on with them at the other.
func (tr trial) checkAcrossReplicas() {
	t, gateways, panels := tr.load.t, tr.of("gateway"), tr.of("queue")
	writer := front(gateways[0].ip.String(), "").Connect(t, map[string]string{"X-Pendra-Mcp-Key": tr.keys["writer"]})
	upload := writer.Call(t, "create_upload", nil)
	address := strings.Replace(upload.Text("uploadUrl"), "127.0.0.1", gateways[1].ip.String(), 1)
	same(t, "an upload to the other gateway", instance.Put(t, address, instance.Noise(20, 20)).Status, http.StatusOK)
	id := writer.Call(t, "propose_post", instance.Args{
		"account": "feed", "text": "With an image.", "images": []instance.Args{{"uploadId": upload.Text("uploadId"), "altText": "Noise."}},
	}).Text("proposalId")

	signedIn := tr.person.Client.Jar.Cookies(&url.URL{Scheme: "http", Host: tr.serviceIP("queue")})
	at := func(panel *pod) *instance.Person {
		person := front("", panel.ip.String()).Visitor()
		person.Client.Jar.SetCookies(&url.URL{Scheme: "http", Host: panel.ip.String()}, signedIn)
		return person
	}
	seen := at(panels[0]).Seen(t, id)
	at(panels[1]).Submit(t, "/proposals/"+id+"/approve", seen)
	writer.WaitForState(t, id, proposal.Published)
}

// judge compares the database with what was acknowledged.
func (tr trial) judge() {
	t := tr.load.t
	instance.WaitUpTo(t, rig.Patience, "the publisher", func() bool {
		var waiting bool
		err := tr.db.QueryRow(t.Context(), "SELECT EXISTS (SELECT FROM proposals WHERE state = ANY ($1))", []string{proposal.Approved, proposal.Publishing}).Scan(&waiting)
		return err == nil && !waiting
	})
	var findings, proposals, decisions, posts []string
	for _, s := range tr.stories {
		state := proposal.Rejected
		if s.verdict() == "approve" {
			state, posts = proposal.Published, append(posts, s.proposalID+" "+s.text())
		}
		findings = append(findings, fmt.Sprint(s.finding, " ", s.url(), " ", s.score()))
		proposals, decisions = append(proposals, s.proposalID+" "+s.text()+" "+state), append(decisions, s.proposalID+" "+s.verdict())
	}
	same(t, "stories finished", len(tr.stories), int(tr.begun.Load()))
	stored := func(columns, from string) []string {
		rows, _ := tr.db.Query(t.Context(), "SELECT concat_ws(' ', "+columns+") FROM "+from) // CollectRows gives its error.
		found, err := pgx.CollectRows(rows, pgx.RowTo[string])
		must(t, err)
		return found
	}
	const ofStories = " JOIN revisions r ON r.proposal_id = %s AND r.parts[1] LIKE 'Story %%'"
	same(t, "findings", stored("id, url, score", "findings WHERE title LIKE 'Story %'"), findings)
	same(t, "proposals", stored("p.id, parts[1], state", "proposals p"+fmt.Sprintf(ofStories, "p.id")), proposals)
	same(t, "decisions", stored("d.proposal_id, verdict", "decisions d"+fmt.Sprintf(ofStories, "d.proposal_id")), decisions)
	same(t, "posts", stored("proposal_id, text", "posts WHERE text LIKE 'Story %'"), posts)
}

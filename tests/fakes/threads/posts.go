package threads

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pendra/pendra/tests/fakes"
)

const (
	dailyPosts   = 250
	dailyReplies = 1000
	launch       = 1688540400
	maxPage      = 100
)

var topic = regexp.MustCompile(` ?#\pL+`)

type post struct {
	fakes.Post
	made    time.Time
	root    string
	figures fakes.Figures
	// stranger is set where someone else wrote it.
	stranger *stranger
}

func (a *account) post(id string) *post {
	if at := slices.IndexFunc(a.posts, func(p *post) bool { return p.ID == id }); at >= 0 {
		return a.posts[at]
	}
	return nil
}

// place orders the listings, and is their cursor.
func (p *post) place() string { return fmt.Sprintf("%020d-%s", p.made.UnixNano(), p.ID) }

func (a *account) add(p *post) {
	at, _ := slices.BinarySearchFunc(a.posts, p.place(), func(other *post, place string) int { return cmp.Compare(other.place(), place) })
	a.posts = slices.Insert(a.posts, at, p)
}

func (a *account) usage(ofReplies bool) (count int) {
	for _, p := range a.posts {
		if p.stranger == nil && (p.Parent != "") == ofReplies && a.now().Sub(p.made) < day {
			count++
		}
	}
	return count
}

func (f *Fake) publish(c call) (object, *Error) {
	k, planted := c.containers[c.params.Get("creation_id")], c.NextPublish
	c.NextPublish = nil
	switch {
	case planted != nil && !c.PublishAnyway:
		return nil, planted
	case k == nil || !k.isPublished && k.status(c.now()) != "FINISHED":
		return nil, &Error{Code: 24, Subcode: 4279009, Message: "The requested resource does not exist"}
	case k.isItem:
		return nil, invalid("A carousel's item cannot be published by itself.")
	case k.parent == "" && c.usage(false) >= dailyPosts, k.parent != "" && c.usage(true) >= dailyReplies:
		return nil, &Error{Code: 9, Subcode: 2207042, Message: "The maximum number of posts has been reached."}
	}
	k.isPublished = true
	return object{"id": f.show(c.account, k).ID}, planted
}

func (f *Fake) show(a *account, k *container) *post {
	p := &post{made: a.now(),
		ID: f.newID(), URL: "https://www.threads.com/@" + a.username + "/post/" + rand.Text()[:11], Text: k.text, Parent: k.parent, Images: k.images}
	p.root = a.rootOf(p)
	a.add(p)
	f.world.Show(a.id, p.Post)
	return p
}

func (c call) fieldsOf(p *post) object {
	fields := object{"id": p.ID, "text": p.Text, "permalink": p.URL, "timestamp": c.outside(p.made).UTC().Format("2006-01-02T15:04:05-0700")}
	if c.LiftsTopic {
		fields["text"] = strings.Replace(p.Text, topic.FindString(p.Text), "", 1)
	}
	if p.Parent != "" {
		c.addReplyFields(fields, p)
	}
	return fields
}

func (c call) node(id string) (object, *Error) {
	if p := c.post(id); p != nil {
		return c.pick(c.fieldsOf(p))
	}
	k := c.containers[id]
	if k == nil {
		return nil, noSuchObject(id)
	}
	k.pollsLeft--
	fields := object{"id": id, "status": k.status(c.now()), "error_message": nil}
	if fields["status"] == "ERROR" {
		fields["error_message"] = k.cause
	}
	return c.pick(fields)
}

func (c call) list(ofReplies bool) (object, *Error) {
	return c.page(func(p *post) bool { return p.stranger == nil && (p.Parent != "") == ofReplies })
}

// page is newest first. Even the last page has a cursor, which leads to an empty one.
func (c call) page(isListed func(*post) bool) (object, *Error) {
	since, badSince := strconv.ParseInt(cmp.Or(c.params.Get("since"), strconv.Itoa(launch)), 10, 64)
	limit, badLimit := strconv.Atoi(cmp.Or(c.params.Get("limit"), "25"))
	if badSince != nil || badLimit != nil || since < launch || limit < 1 || limit > maxPage {
		return nil, invalid("Invalid since or limit")
	}
	after, data, last := c.params.Get("after"), []object{}, ""
	limit = min(limit, cmp.Or(c.PageLimit, limit))
	for _, p := range slices.Backward(c.posts) {
		if len(data) == limit {
			break
		}
		if after != "" && p.place() >= after || c.ListingLags || !isListed(p) || c.outside(p.made).Unix() < since {
			continue
		}
		picked, refusal := c.pick(c.fieldsOf(p))
		if refusal != nil {
			return nil, refusal
		}
		data, last = append(data, picked), p.place()
	}
	if len(data) == 0 {
		return object{"data": data}, nil
	}
	return object{"data": data, "paging": object{"cursors": object{"before": data[0]["id"], "after": last}}}, nil
}

func (*Fake) me(c call) (object, *Error) {
	return c.pick(object{"id": c.id, "username": c.username})
}

func (*Fake) quota(c call) (object, *Error) {
	if refusal := c.needs(ManageReplies); refusal != nil && strings.Contains(c.params.Get("fields"), "reply_") {
		return nil, refusal
	}
	picked, refusal := c.pick(object{"id": c.id, "quota_usage": c.usage(false), "reply_quota_usage": c.usage(true)})
	return object{"data": []object{picked}}, refusal
}

func (*Fake) insights(c call) (object, *Error) {
	if c.params.Get("metric") != "views" {
		return nil, invalid("The parameter metric is missing or unknown")
	}
	return object{"data": []object{}}, nil
}

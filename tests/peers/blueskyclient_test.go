//go:build peers

package peers

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/bluesky"
)

func TestBlueskyClient(t *testing.T) {
	server := startBluesky(t)

	t.Run("connects by handle, profile address or e-mail", func(t *testing.T) {
		account := server.newAccount(t, "connects.test")
		for _, typed := range []string{" @Connects.test", "https://bsky.app/profile/" + account.DID, "connects.test@example.com"} {
			connection, err := bluesky.Connect(t.Context(), http.DefaultClient, server.URL+"/", typed, account.AppPassword)
			if err != nil || connection.Identity != account.DID || connection.Handle != account.Handle {
				t.Errorf("%q connected as %s, %s (error: %v)", typed, connection.Identity, connection.Handle, err)
			}
		}
		_, err := bluesky.Connect(t.Context(), http.DefaultClient, server.URL, account.Handle, "aaaa-bbbb-cccc-dddd")
		wantBlueskyFailure(t, err, delivery.SignedOut)
	})

	t.Run("the same intent twice is one post, which lookup finds", func(t *testing.T) {
		author := newBlueskyAuthor(t, server, "once.test")
		intent := author.prepare(t, delivery.Part{Text: "a < b & c", Language: "en"})
		if _, found, err := author.Lookup(t.Context(), intent); found || err != nil {
			t.Fatalf("before sending, lookup gave %t, %v", found, err)
		}
		first, second := author.send(t, intent), author.send(t, intent)
		looked, found, err := author.Lookup(t.Context(), intent)
		if err != nil || !found || looked != first || second != first {
			t.Errorf("sent %+v, then %+v; lookup gave %+v, %t, %v", first, second, looked, found, err)
		}
		author.wantPosts(t, blueskyPost{first.ID, first.Version, blueskyRecord{Text: "a < b & c", Langs: []string{"en"}}})
	})

	t.Run("a key that is taken is never written over", func(t *testing.T) {
		author := newBlueskyAuthor(t, server, "taken.test")
		intent := author.prepare(t, delivery.Part{Text: "first"})
		receipt := author.send(t, intent)

		again := author.prepare(t, delivery.Part{Text: "first", Language: "en", Key: intent.Key})
		_, err := author.Send(t.Context(), again)
		wantBlueskyFailure(t, err, delivery.Unknown)
		if looked, found, err := author.Lookup(t.Context(), again); err != nil || !found || looked != receipt {
			t.Errorf("lookup of the same text gave %+v, %t, %v", looked, found, err)
		}
		_, _, err = author.Lookup(t.Context(), author.prepare(t, delivery.Part{Text: "other", Key: intent.Key}))
		wantBlueskyFailure(t, err, delivery.Refused)
		author.wantPosts(t, blueskyPost{receipt.ID, receipt.Version, blueskyRecord{Text: "first"}})
	})

	t.Run("thread", func(t *testing.T) {
		author := newBlueskyAuthor(t, server, "chain.test")
		one := author.send(t, author.prepare(t, delivery.Part{Text: "one"}))
		two := author.send(t, author.prepare(t, delivery.Part{Text: "two", Root: &one, Parent: &one}))
		three := author.send(t, author.prepare(t, delivery.Part{Text: "three", Root: &one, Parent: &two}))
		root, middle := blueskyRef{one.ID, one.Version}, blueskyRef{two.ID, two.Version}
		author.wantPosts(t,
			blueskyPost{one.ID, one.Version, blueskyRecord{Text: "one"}},
			blueskyPost{two.ID, two.Version, blueskyRecord{Text: "two", Reply: &blueskyReply{root, root}}},
			blueskyPost{three.ID, three.Version, blueskyRecord{Text: "three", Reply: &blueskyReply{root, middle}}})
	})

	t.Run("links, tags and mentions", func(t *testing.T) {
		author, friend := newBlueskyAuthor(t, server, "facets.test"), server.newAccount(t, "maviye.test")
		const text, kind = "Çay ☕ https://example.com #çay @Maviye.test @nobody.test", "app.bsky.richtext.facet#"
		receipt := author.send(t, author.prepare(t, delivery.Part{Text: text}))
		author.wantPosts(t, blueskyPost{receipt.ID, receipt.Version, blueskyRecord{Text: text, Facets: []blueskyFacet{
			{blueskyRange{9, 28}, []blueskyFeature{{Type: kind + "link", URI: "https://example.com"}}},
			{blueskyRange{29, 34}, []blueskyFeature{{Type: kind + "tag", Tag: "çay"}}},
			{blueskyRange{35, 47}, []blueskyFeature{{Type: kind + "mention", DID: friend.DID}}},
		}}})
	})

	t.Run("the server takes what the rules allow", func(t *testing.T) {
		author := newBlueskyAuthor(t, server, "limits.test")
		const family = "👨\u200D👩\u200D👧\u200D👦"
		texts := []string{
			strings.Repeat("क्षत्रिय", 100),
			strings.Repeat(family, 120),
			"#" + strings.Repeat("é", 64) + " #" + strings.Repeat("e\u0301\u0302\u0303\u0304\u0305", 64),
			"https:// https://. http:///a HTTP://A.CO https://? https://例え.jp/東京 a.co\"<b> $acme",
		}
		for _, text := range texts {
			author.send(t, author.prepare(t, delivery.Part{Text: text, Language: "pt-BR"}))
		}
		if got := len(server.posts(t, author.account.DID)); got != len(texts) {
			t.Errorf("the server has %d posts, want %d", got, len(texts))
		}
	})

	t.Run("a record that the server finds invalid is refused", func(t *testing.T) {
		author := newBlueskyAuthor(t, server, "invalid.test")
		_, err := author.Send(t.Context(), author.prepare(t, delivery.Part{Text: "hello", Key: "not-a-tid"}))
		wantBlueskyFailure(t, err, delivery.Refused)
		author.wantPosts(t)
	})

	t.Run("renewal", func(t *testing.T) {
		author := newBlueskyAuthor(t, server, "renews.test")
		const put, refresh, login = "putRecord", "refreshSession", "createSession"
		for _, step := range []struct {
			expiredTokens int
			wantCalls     []string
		}{
			{1, []string{put, refresh, put}},
			{2, []string{put, refresh, login, put}},
			{0, []string{put}},
		} {
			author.expiredTokens, author.calls = step.expiredTokens, nil
			author.send(t, author.prepare(t, delivery.Part{Text: "hello"}))
			if !slices.Equal(author.calls, step.wantCalls) {
				t.Errorf("with %d expired tokens the calls were %v, want %v", step.expiredTokens, author.calls, step.wantCalls)
			}
		}

		server.revokeAppPassword(t, author.account)
		author.expiredTokens = 1
		_, err := author.Send(t.Context(), author.prepare(t, delivery.Part{Text: "too late"}))
		wantBlueskyFailure(t, err, delivery.SignedOut)
		if got := len(server.posts(t, author.account.DID)); got != 3 {
			t.Errorf("the server has %d posts, want 3", got)
		}
	})
}

// blueskyAuthor is a connected client. It is also that client's vault and transport.
type blueskyAuthor struct {
	delivery.Client
	server  *blueskyServer
	account blueskyAccount
	secret  []byte
	// expiredTokens is how many of the next tokens reach the server expired.
	expiredTokens int
	calls         []string
}

func newBlueskyAuthor(t *testing.T, server *blueskyServer, handle string) *blueskyAuthor {
	t.Helper()
	account := server.newAccount(t, handle)
	connection, err := bluesky.Connect(t.Context(), http.DefaultClient, server.URL, handle, account.AppPassword)
	if err != nil {
		t.Fatal(err)
	}
	author := &blueskyAuthor{server: server, account: account, secret: connection.Secret}
	author.Client = bluesky.New(&http.Client{Transport: author}, author)
	return author
}

func (a *blueskyAuthor) Load(context.Context) ([]byte, error) { return a.secret, nil }

func (a *blueskyAuthor) Renew(_ context.Context, _ []byte, renew func() ([]byte, error)) ([]byte, error) {
	renewed, err := renew()
	if err == nil {
		a.secret = renewed
	}
	return renewed, err
}

func (a *blueskyAuthor) RoundTrip(request *http.Request) (*http.Response, error) {
	a.calls = append(a.calls, strings.TrimPrefix(path.Ext(request.URL.Path), "."))
	if token, found := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer "); found && a.expiredTokens > 0 {
		a.expiredTokens--
		expired, err := a.server.expire(token)
		if err != nil {
			return nil, err
		}
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+expired)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (a *blueskyAuthor) prepare(t *testing.T, part delivery.Part) delivery.Intent {
	t.Helper()
	part.Identity = a.account.DID
	intent, err := a.Prepare(t.Context(), part)
	if err != nil {
		t.Fatal(err)
	}
	return intent
}

func (a *blueskyAuthor) send(t *testing.T, intent delivery.Intent) delivery.Receipt {
	t.Helper()
	receipt, err := a.Send(t.Context(), intent)
	if err != nil {
		t.Fatalf("sending %s: %v", intent.Record, err)
	}
	return receipt
}

func (a *blueskyAuthor) wantPosts(t *testing.T, want ...blueskyPost) {
	t.Helper()
	if diff := cmp.Diff(want, a.server.posts(t, a.account.DID), cmp.AllowUnexported(blueskyPost{})); diff != "" {
		t.Errorf("posts (-want +got):\n%s", diff)
	}
}

func wantBlueskyFailure(t *testing.T, err error, outcome delivery.Outcome) {
	t.Helper()
	if failure, ok := errors.AsType[*delivery.Failure](err); !ok || failure.Outcome != outcome {
		t.Errorf("got %#v, want a failure that is %s", err, outcome)
	}
}

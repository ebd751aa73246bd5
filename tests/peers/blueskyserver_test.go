//go:build peers

package peers

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pendra/pendra/internal/pgcluster/pgtest"
)

// blueskyServer is Bluesky's reference PDS, with a PLC directory and an AppView of its own.
type blueskyServer struct {
	// URL is http://localhost:PORT, as in the accounts' DID documents.
	URL        string
	signingKey string
	handles    atomic.Int32

	// indexing guards the process's pipes.
	indexing sync.Mutex
	requests io.Writer
	answers  *json.Decoder

	// strangers are those who comment and like, by name.
	joining   sync.Mutex
	strangers map[string]blueskyAccount
}

type blueskyAccount struct {
	Handle, DID, AppPassword string
	// ownerToken comes from the main password, and so may manage app passwords.
	ownerToken string
}

// startBluesky runs a server until the test ends. It takes some seconds to start.
func startBluesky(t *testing.T) *blueskyServer {
	t.Helper()
	database, stop, err := pgtest.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	server := &blueskyServer{signingKey: rand.Text(), strangers: map[string]blueskyAccount{}}
	node := exec.Command("node", "node/bluesky.mjs")
	node.Env = append(os.Environ(), "TMPDIR="+t.TempDir(), "PDS_JWT_SECRET="+server.signingKey, "DB_POSTGRES_URL="+strings.Replace(database, "@/", "@localhost/", 1))
	node.Stderr = t.Output()
	stdin, err := node.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	stdout, err := node.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Start(); err != nil {
		t.Fatalf("the Bluesky server needs Node 26 on PATH: %v", err)
	}
	t.Cleanup(func() {
		stdin.Close()
		if err := node.Wait(); err != nil {
			t.Errorf("the Bluesky server: %v", err)
		}
	})
	server.requests, server.answers = stdin, json.NewDecoder(stdout)
	if err := server.answers.Decode(server); err != nil {
		t.Fatalf("the Bluesky server did not start; are the packages in tests/peers/node installed? %v", err)
	}
	return server
}

// newAccount wants a handle that ends in .test, as the server looks others up in DNS.
// The server reserves many common words, such as "friend".
func (s *blueskyServer) newAccount(t *testing.T, handle string) blueskyAccount {
	t.Helper()
	if !strings.HasSuffix(handle, ".test") {
		t.Fatalf("the handle %s does not end in .test", handle)
	}
	var owner struct{ DID, AccessJwt string }
	s.call(t, "com.atproto.server.createAccount", "",
		map[string]string{"handle": handle, "email": handle + "@example.com", "password": rand.Text()}, &owner)
	var app struct{ Password string }
	s.call(t, "com.atproto.server.createAppPassword", owner.AccessJwt, map[string]string{"name": "pendra"}, &app)
	return blueskyAccount{Handle: handle, DID: owner.DID, AppPassword: app.Password, ownerToken: owner.AccessJwt}
}

// revokeAppPassword ends the refresh tokens too, but access tokens last until they expire.
func (s *blueskyServer) revokeAppPassword(t *testing.T, account blueskyAccount) {
	t.Helper()
	s.call(t, "com.atproto.server.revokeAppPassword", account.ownerToken, map[string]string{"name": "pendra"}, nil)
}

// posts returns all of an account's posts, oldest first.
func (s *blueskyServer) posts(t *testing.T, did string) []blueskyPost {
	t.Helper()
	var posts []blueskyPost
	query := url.Values{"repo": {did}, "collection": {"app.bsky.feed.post"}, "reverse": {"true"}}
	for {
		var page struct {
			Records []blueskyPost
			Cursor  string
		}
		s.call(t, "com.atproto.repo.listRecords?"+query.Encode(), "", nil, &page)
		posts = append(posts, page.Records...)
		if page.Cursor == "" {
			return posts
		}
		query.Set("cursor", page.Cursor)
	}
}

func (s *blueskyServer) blob(t *testing.T, did string, blob blueskyBlob) []byte {
	t.Helper()
	return s.call(t, "com.atproto.sync.getBlob?"+url.Values{"did": {did}, "cid": {blob.Ref.Link}}.Encode(), "", nil, nil)
}

// expire returns one of this server's tokens as it would be with its lifetime over.
func (s *blueskyServer) expire(token string) (string, error) {
	encoding := base64.RawURLEncoding
	header, rest, _ := strings.Cut(token, ".")
	payload, _, _ := strings.Cut(rest, ".")
	var claims map[string]any
	if err := json.NewDecoder(base64.NewDecoder(encoding, strings.NewReader(payload))).Decode(&claims); err != nil {
		return "", err
	}
	claims["exp"] = 1
	changed, err := json.Marshal(claims)
	signed := header + "." + encoding.EncodeToString(changed)
	signature := hmac.New(sha256.New, []byte(s.signingKey))
	signature.Write([]byte(signed))
	return signed + "." + encoding.EncodeToString(signature.Sum(nil)), err
}

// call is a POST if there is an input, and otherwise a GET.
func (s *blueskyServer) call(t *testing.T, path, token string, input, output any) []byte {
	t.Helper()
	method, body := http.MethodGet, &bytes.Buffer{}
	if input != nil {
		method = http.MethodPost
		if err := json.NewEncoder(body).Encode(input); err != nil {
			t.Fatal(err)
		}
	}
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/xrpc/"+path, body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && output != nil {
		err = json.Unmarshal(answer, output)
	}
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s answered %s: %s (error: %v)", path, response.Status, answer, err)
	}
	return answer
}

// Package delivery is the contract between the publisher and a platform's client.
//
// A client never repeats a send by itself. It says what it knows of each one,
// and the publisher, which has the record of attempts, decides what follows.
package delivery

import (
	"context"
	"time"

	"github.com/google/uuid"
)

// Client publishes to one account.
type Client interface {
	// Prepare builds what will be sent. It changes nothing on the platform.
	Prepare(ctx context.Context, part Part) (Intent, error)
	// Send makes one attempt. An error that is not a *Failure counts as Unknown.
	Send(ctx context.Context, intent Intent) (Receipt, error)
	// Lookup says whether the intent is on the platform. It reports "not found"
	// only where sending the same intent again cannot make a second post. A
	// Refused failure means that neither looking nor sending again can help.
	Lookup(ctx context.Context, intent Intent) (receipt Receipt, found bool, err error)
}

// Part is one post of an approved revision; a thread has several.
type Part struct {
	Proposal uuid.UUID
	Text     string
	Language string
	// Identity is the remote account that the person approved this for.
	Identity string
	// Root and Parent are the thread's first and previous parts, nil for the first.
	Root, Parent *Receipt
	// Key is an earlier attempt's Intent.Key. Using it again keeps a request
	// that is still in flight from becoming a second post.
	Key string
}

// Intent is stored before it is sent, and is all that Send and Lookup get.
type Intent struct {
	Key    string
	Record []byte
}

// Receipt identifies a post on its platform.
type Receipt struct {
	ID  string
	URL string
	// Version is whatever else a reply must quote, such as Bluesky's CID.
	Version string
}

// Outcome is what is known about a call that did not succeed.
type Outcome string

// The outcomes of a failed call.
const (
	// NotSent: the platform did not take it, and may later.
	NotSent Outcome = "not_sent"
	// Refused: the platform did not take it, and will not.
	Refused Outcome = "refused"
	// SignedOut: the platform did not take it, and the person must reconnect.
	SignedOut Outcome = "signed_out"
	// Unknown: the platform may have taken it.
	Unknown Outcome = "unknown"
)

// Failure is a failed call. Message is shown to people and holds no secret.
type Failure struct {
	Outcome    Outcome
	Message    string
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Message }

// Connection is the result of checking a person's credentials with a platform.
type Connection struct {
	// Identity never changes for a remote account; Handle is what people call it.
	Identity, Handle string
	// Host is the server that the credentials are for.
	Host string
	// Secret is the client's own encoding of its credentials. It is stored sealed.
	Secret []byte
}

// Vault holds one account's Connection.Secret.
type Vault interface {
	Load(ctx context.Context) ([]byte, error)
	// Renew replaces a secret that stopped working and returns the stored result.
	// Renewals of an account run one at a time, across replicas too; if the
	// secret is no longer stale when its turn comes, renew is not called.
	Renew(ctx context.Context, stale []byte, renew func() ([]byte, error)) ([]byte, error)
}

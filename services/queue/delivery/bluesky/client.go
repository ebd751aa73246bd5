// Package bluesky publishes to one Bluesky account.
//
// It holds the account's app password and tokens. It reaches only the server
// that the person named and the data server (PDS) that this one names in turn.
//
// A post's record key is chosen before it is sent and a taken key is never
// written over, so sending one intent twice cannot make two posts.
package bluesky

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/pendra/pendra/services/queue/delivery"
)

type client struct {
	xrpc  xrpc
	vault delivery.Vault
}

// New returns the client of the account whose secret, made by Connect, is in vault.
func New(httpClient *http.Client, vault delivery.Vault) delivery.Client {
	return &client{xrpc: newXRPC(httpClient), vault: vault}
}

// Send tries a second time only after the server turned the token away, which
// it does before it writes anything.
func (c *client) Send(ctx context.Context, intent delivery.Intent) (delivery.Receipt, error) {
	put, err := decodeIntent(intent)
	if err != nil {
		return delivery.Receipt{}, err
	}
	current, err := c.loadSession(ctx, put.Repo)
	if err != nil {
		return delivery.Receipt{}, err
	}
	stored, failed := c.putRecord(ctx, current, intent.Record)
	if failed != nil && failed.tokenRejected() {
		if current, err = c.renewSession(ctx, current); err != nil {
			return delivery.Receipt{}, err
		}
		stored, failed = c.putRecord(ctx, current, intent.Record)
	}
	if failed != nil {
		return delivery.Receipt{}, failed.ofSend()
	}
	return put.receipt(stored)
}

func (c *client) putRecord(ctx context.Context, s session, request json.RawMessage) (stored recordRef, failed *callError) {
	failed = c.xrpc.do(ctx, call{
		server: s.PDS, method: "com.atproto.repo.putRecord", bearer: s.AccessToken, input: request,
	}, &stored)
	return stored, failed
}

// Lookup asks the account's own server, since Bluesky's index lags behind it.
// A failure to ask is Unknown, as it says nothing of what became of the post.
// Other text under the post's key is Refused.
func (c *client) Lookup(ctx context.Context, intent delivery.Intent) (delivery.Receipt, bool, error) {
	put, err := decodeIntent(intent)
	if err != nil {
		return delivery.Receipt{}, false, asUnknown(err)
	}
	current, err := c.loadSession(ctx, put.Repo)
	if err != nil {
		return delivery.Receipt{}, false, asUnknown(err)
	}
	var stored struct {
		recordRef
		Value struct {
			Text string `json:"text"`
		} `json:"value"`
	}
	failed := c.xrpc.do(ctx, call{
		server: current.PDS, method: "com.atproto.repo.getRecord",
		query: url.Values{"repo": {put.Repo}, "collection": {put.Collection}, "rkey": {put.Key}},
	}, &stored)
	if failed != nil {
		if failed.status == http.StatusBadRequest && failed.name == "RecordNotFound" {
			return delivery.Receipt{}, false, nil
		}
		return delivery.Receipt{}, false, asUnknown(failed.ofSend())
	}
	receipt, err := put.receipt(stored.recordRef)
	if err != nil {
		return delivery.Receipt{}, false, err
	}
	if stored.Value.Text != put.Record.Text {
		return delivery.Receipt{}, false, failure(delivery.Refused,
			"Bluesky has a post with other text where this one should be, at %s. To send this text, delete that post first.", receipt.URL)
	}
	return receipt, true, nil
}

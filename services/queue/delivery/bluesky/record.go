package bluesky

import (
	"encoding/json"

	"github.com/pendra/pendra/services/queue/delivery"
)

const postCollection = "app.bsky.feed.post"

// putRequest is the input of putRecord, and what an Intent's Record holds.
type putRequest struct {
	Repo       string `json:"repo"`
	Collection string `json:"collection"`
	Key        string `json:"rkey"`
	Record     post   `json:"record"`
	// SwapRecord is always sent as null, which means "only if the key is free".
	// Were it left out, the server would write over a post.
	SwapRecord *string `json:"swapRecord"`
}

type post struct {
	Type      string    `json:"$type"`
	Text      string    `json:"text"`
	CreatedAt string    `json:"createdAt"`
	Langs     []string  `json:"langs,omitempty"`
	Facets    []facet   `json:"facets,omitempty"`
	Reply     *replyRef `json:"reply,omitempty"`
}

type facet struct {
	Index    byteRange `json:"index"`
	Features []feature `json:"features"`
}

type byteRange struct {
	Start int `json:"byteStart"`
	End   int `json:"byteEnd"`
}

type feature struct {
	Type string `json:"$type"`
	URI  string `json:"uri,omitempty"`
	DID  string `json:"did,omitempty"`
	Tag  string `json:"tag,omitempty"`
}

type replyRef struct {
	Root   recordRef `json:"root"`
	Parent recordRef `json:"parent"`
}

type recordRef struct {
	URI string `json:"uri"`
	CID string `json:"cid"`
}

func decodeIntent(intent delivery.Intent) (putRequest, error) {
	var put putRequest
	if err := json.Unmarshal(intent.Record, &put); err != nil || put.Key == "" || put.Key != intent.Key {
		return put, failure(delivery.Refused, "The stored request for Bluesky is damaged. Approve the post again.")
	}
	return put, nil
}

// receipt accepts the server's answer only if it is about the record asked for.
func (p putRequest) receipt(stored recordRef) (delivery.Receipt, error) {
	if stored.URI != "at://"+p.Repo+"/"+p.Collection+"/"+p.Key || stored.CID == "" {
		return delivery.Receipt{}, failure(delivery.Unknown, "Bluesky's answer does not identify the post.")
	}
	return delivery.Receipt{
		ID:      stored.URI,
		URL:     "https://bsky.app/profile/" + p.Repo + "/post/" + p.Key,
		Version: stored.CID,
	}, nil
}

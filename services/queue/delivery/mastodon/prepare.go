package mastodon

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"
	"uuid"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/services/queue/delivery"
	"github.com/pendra/pendra/services/queue/delivery/wire"
)

const (
	firstPoll   = 100 * time.Millisecond
	slowestPoll = 10 * time.Second
)

// record is an intent's Record.
type record struct {
	MediaIDs []string  `json:"mediaIds,omitempty"`
	Prepared time.Time `json:"prepared"`
	// KeyWasUsed says that the server may know the key for other content.
	KeyWasUsed bool `json:"keyWasUsed,omitempty"`
}

type attachment struct {
	ID          string `json:"id"`
	Description string `json:"description"`
}

// Prepare uploads the images. The intent's key is the Idempotency-Key.
func (c client) Prepare(ctx context.Context, part delivery.Part) (delivery.Intent, error) {
	if part.Parent != nil && part.Parent.ID == "" {
		return delivery.Intent{}, delivery.Fail(delivery.Refused, "Pendra does not know the previous part's id on Mastodon, so it cannot continue the thread. Post the rest by hand.")
	}
	a, err := c.open(ctx, part.Identity)
	if err != nil {
		return delivery.Intent{}, err
	}
	prepared := record{Prepared: time.Now().UTC(), KeyWasUsed: part.Key != ""}
	for _, image := range part.Images {
		id, err := a.upload(ctx, image)
		if err != nil {
			return delivery.Intent{}, delivery.BeforeSend(err)
		}
		prepared.MediaIDs = append(prepared.MediaIDs, id)
	}
	encoded, err := json.Marshal(prepared)
	return delivery.Intent{Key: cmp.Or(part.Key, uuid.New().String()), Record: encoded}, err
}

// upload returns once the server has processed the image, since a status cannot take it before.
func (a api) upload(ctx context.Context, image delivery.Image) (string, error) {
	file := wire.File{Field: "file", Name: strings.Replace(image.MediaType, "/", ".", 1), MediaType: image.MediaType, Data: image.Data}
	var media attachment
	answer, ok := a.do(ctx, wire.Request{URL: "/api/v2/media", Form: url.Values{"description": {image.Alt}}, Files: []wire.File{file}}, &media)
	for wait := firstPoll; ok && media.ID != ""; wait = min(2*wait, slowestPoll) {
		if answer.Status != http.StatusAccepted && answer.Status != http.StatusPartialContent {
			return media.ID, nil
		}
		if !wire.Pause(ctx, wait) {
			return "", delivery.Fail(delivery.NotSent, "%s took too long to process an image.", a.host())
		}
		answer, ok = a.get(ctx, mediaPath(media.ID), &media)
	}
	failure := a.judge(answer, scopeWriteMedia)
	if failure.Outcome == delivery.Refused {
		failure.Message = say.F("%s refused an image (%s). Replace it.", a.host(), answer.Summary(wordsOf(answer)))
	}
	return "", failure
}

func mediaPath(id string) string { return "/api/v1/media/" + url.PathEscape(id) }

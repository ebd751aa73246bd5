package gateway

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/gateway/store"
	"github.com/pendra/pendra/internal/database"
	"github.com/pendra/pendra/internal/picture"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/service"
)

const maxUploading = 8

var (
	errNoUpload     = refusal.New(refusal.NotFound, "", "This upload address is not known, or has closed. Get a new one from create_upload.")
	errUploadFilled = refusal.New(refusal.Conflict, "", "This address already has its image, and its uploadId can be used. For another image, call create_upload again.")
	errUploadSize   = refusal.New(refusal.TooLong, "image", "The image is over the limit of %d bytes. Send a smaller one.", picture.MaxInputBytes)

	uploadStatuses = map[refusal.Code]int{
		refusal.NotFound: http.StatusNotFound, refusal.Conflict: http.StatusConflict, refusal.Forbidden: http.StatusForbidden,
		refusal.TooLong: http.StatusRequestEntityTooLarge, refusal.InvalidParameter: http.StatusUnprocessableEntity,
		refusal.Unavailable: http.StatusServiceUnavailable,
	}
)

type uploaded struct {
	UploadID  uuid.UUID `json:"uploadId"`
	MediaType string    `json:"mediaType"`
	Width     int       `json:"width"`
	Height    int       `json:"height"`
	Bytes     int       `json:"bytes"`
}

// receiveUpload needs no key: the address is the credential. It stays open after a refusal.
func (g *gateway) receiveUpload(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPut {
		w.Header().Set("Allow", http.MethodPut)
		writeRefusal(w, http.StatusMethodNotAllowed, refusal.New(refusal.InvalidParameter, "", "Send the image's bytes with PUT, as curl -T FILE URL does."))
		return
	}
	stored, err := g.storeUpload(w, r)
	if refused := service.Conclude(r.Context(), g.log, slog.String("route", r.Pattern), err, database.Explain); refused != nil {
		writeRefusal(w, cmp.Or(uploadStatuses[refused.Code], http.StatusInternalServerError), refused)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(stored) // It fails only if the client has gone.
}

func (g *gateway) storeUpload(w http.ResponseWriter, r *http.Request) (uploaded, error) {
	if refused := g.checkAddress(r); refused != nil {
		return uploaded{}, refused
	}
	secret, err := uuid.Parse(r.PathValue("secret"))
	if err != nil {
		return uploaded{}, errNoUpload
	}
	upload, err := g.db.GetUpload(r.Context(), secret)
	switch {
	case err != nil && !errors.Is(err, pgx.ErrNoRows):
		return uploaded{}, err
	case upload.Filled:
		return uploaded{}, errUploadFilled
	case !upload.Open:
		return uploaded{}, errNoUpload
	case r.ContentLength > picture.MaxInputBytes:
		return uploaded{}, errUploadSize
	}
	fitted, err := g.readPicture(w, r)
	if err != nil {
		return uploaded{}, err
	}
	filled, err := g.db.FillUpload(r.Context(), store.FillUploadParams{
		Secret: secret, Data: fitted.Data, MediaType: fitted.MediaType, Width: int32(fitted.Width), Height: int32(fitted.Height),
	})
	if err == nil && !filled {
		err = refusal.New(refusal.Conflict, "", "This address took another image, or closed, meanwhile. Call create_upload again.")
	}
	return uploaded{upload.ID, fitted.MediaType, fitted.Width, fitted.Height, len(fitted.Data)}, err
}

func (g *gateway) readPicture(w http.ResponseWriter, r *http.Request) (picture.Picture, error) {
	if err := service.AllowUpload(w); err != nil {
		return picture.Picture{}, err
	}
	if err := g.uploading.Acquire(r.Context(), 1); err != nil {
		return picture.Picture{}, err
	}
	defer g.uploading.Release(1)
	data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, picture.MaxInputBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return picture.Picture{}, errUploadSize
	} else if err != nil {
		return picture.Picture{}, refusal.New(refusal.InvalidParameter, "image", "The image did not arrive whole. Send it again.")
	}
	return picture.Fit(r.Context(), data, picture.Post)
}

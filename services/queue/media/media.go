// Package media serves approved images to anyone: to a platform that fetches
// them while their post is being sent, and to the readers of a feed account.
package media

import (
	"bytes"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/pendra/pendra/internal/platform/catalogue"
	"github.com/pendra/pendra/internal/proposal"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/services/queue/store"
)

const prefix = "/media/"

// Path is where a post's image is, below the panel's address or PENDRA_MEDIA_URL.
func Path(post uuid.UUID, picture proposal.Picture) string {
	return prefix + post.String() + "/" + picture.Hash + "." + strings.TrimPrefix(picture.MediaType, "image/")
}

// Before serves the images, and leaves other paths to rest. Under a host name that is only for images, it serves nothing else.
func Before(rest http.Handler, db *store.DB, settings service.Settings, log *slog.Logger) http.Handler {
	images := &server{db: db, log: log}
	for _, rules := range catalogue.All() {
		if rules.Images.Fetched {
			images.fetchers = append(images.fetchers, string(rules.Name))
		}
	}
	mux := http.NewServeMux()
	mux.Handle("GET "+prefix+"{post}/{file}", images)
	mediaHost, panelHost := hostOf(settings.MediaURL), hostOf(settings.PanelURL)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if mediaHost != "" && mediaHost != panelHost && hostOf("//"+r.Host) == mediaHost {
			http.NotFound(w, r)
			return
		}
		rest.ServeHTTP(w, r)
	})
	return mux
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
}

type server struct {
	db       *store.DB
	log      *slog.Logger
	fetchers []string
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	hash, _, _ := strings.Cut(r.PathValue("file"), ".")
	post, err := uuid.Parse(r.PathValue("post"))
	if err != nil || !proposal.IsHash(hash) {
		http.NotFound(w, r)
		return
	}
	image, err := s.db.GetPublicImage(r.Context(), store.GetPublicImageParams{ProposalID: post, Hash: hash, Fetchers: s.fetchers})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		http.NotFound(w, r)
	case err != nil:
		s.log.WarnContext(r.Context(), "an image was not served", "error", err)
		http.Error(w, "This image cannot be served just now.", http.StatusServiceUnavailable)
	default:
		w.Header().Set("Cache-Control", "max-age=3600")
		Write(w, r, image.MediaType, image.Data)
	}
}

// Write answers with an image that no browser will take for anything else.
func Write(w http.ResponseWriter, r *http.Request, mediaType string, data []byte) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

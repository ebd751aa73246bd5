package queue

import (
	"net/http"

	"github.com/pendra/pendra/internal/say"
	"github.com/pendra/pendra/internal/throttle"
)

// throttled counts what is open to anyone apart from the panel, since behind some proxies all share one address.
func throttled(web http.Handler, perKey float64) http.Handler {
	return throttle.ByAddress(web, perKey, func(w http.ResponseWriter, r *http.Request) {
		speaks := say.Preferred(r.Header.Get("Accept-Language"))
		http.Error(w, speaks.T("Too many requests came from your address. Try again in a second."), http.StatusTooManyRequests)
	}, "/feed/", "/media/", "/oauth/")
}

package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/pendra/pendra/internal/requestid"
)

// NotReady is a reason that /readyz may tell anyone.
type NotReady string

func (n NotReady) Error() string { return string(n) }

// ServeHTTP serves a handler and /readyz until ctx ends.
func (e Env) ServeHTTP(ctx context.Context, handler http.Handler, ready func(context.Context) error) error {
	e.Readiness.check.Store(&ready)
	mux := http.NewServeMux()
	mux.Handle("/", requestid.Assign(handler))
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		err := ready(ctx)
		if reason, ok := errors.AsType[NotReady](err); ok {
			http.Error(w, "not ready: "+string(reason), http.StatusServiceUnavailable)
		} else if err != nil || !e.AllReady() {
			http.Error(w, "not ready", http.StatusServiceUnavailable)
		} else {
			_, _ = w.Write([]byte("ready\n"))
		}
	})
	return ServeWeb(ctx, e.HTTP, mux, e.Log)
}

// ServeWeb serves until ctx ends, and then lets the requests in flight finish.
func ServeWeb(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), CallGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// AllowUpload gives a known sender time for the largest image, at 35 KB a second.
func AllowUpload(w http.ResponseWriter) error {
	control, deadline := http.NewResponseController(w), time.Now().Add(10*time.Minute)
	return errors.Join(control.SetReadDeadline(deadline), control.SetWriteDeadline(deadline.Add(time.Minute)))
}

// KnownHost says whether a request's Host is the public address's, localhost or
// an IP address. Any other name may be a stranger's that was pointed at this machine.
func KnownHost(requestHost, publicURL string) bool {
	name := strings.ToLower((&url.URL{Host: requestHost}).Hostname())
	if _, err := netip.ParseAddr(name); err == nil || name == "localhost" {
		return true
	}
	public, err := url.Parse(publicURL)
	return err == nil && name == public.Hostname()
}

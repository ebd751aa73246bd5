// Package service holds what every service process is given and how it serves.
package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pendra/pendra/internal/metrics"
	"github.com/pendra/pendra/internal/secrets"
)

// Env is all that a service is handed at its start.
type Env struct {
	Settings
	Secrets secrets.Bundle
	Log     *slog.Logger
	// RPC and HTTP are its listeners; nil where it has none.
	RPC, HTTP net.Listener
	// SocketDir holds the other services' sockets.
	SocketDir string
	// Peers are the services on other hosts, and Replica says that this one is called from there.
	Peers   Peers
	Replica bool
	// Readiness is where the service leaves its own check, for doctor and `pendra health`.
	Readiness *Readiness
	// Metrics is where it adds readings of its own.
	Metrics *metrics.Set
	// AllReady is the supervisor's word on the other processes. It is always true without one.
	AllReady func() bool
}

// Settings are the operator's choices. None is a secret.
type Settings struct {
	// PanelURL and MCPURL are the public addresses. PanelURL has no trailing slash.
	PanelURL, MCPURL string
	// MediaURL is the public address of approved images, and may be empty.
	MediaURL  string
	BrokerURL string
	// GatewayURL is where the gateway is inside the installation, with no path.
	GatewayURL string
	// PlatformRelay takes every call to a platform, if it is set.
	PlatformRelay, LinkedInVersion string
	AllowHosts                     []string
	// DKIMResolver is the ip:port of the DNS server for mail's keys; empty for the system's.
	DKIMResolver string
	// RateLimit is in calls a second per credential, and MaxPending is per account. Zero lifts either.
	RateLimit  float64
	MaxPending int32
}

// ApprovalURL is the panel's page for a proposal.
func (s Settings) ApprovalURL(proposalID string) string {
	return s.PanelURL + "/proposals/" + proposalID
}

// UploadPath begins the gateway's addresses for uploads.
const UploadPath = "/uploads/"

// UploadURL is where a client puts the image of one upload.
func (s Settings) UploadURL(secret string) string {
	return strings.TrimSuffix(s.MCPURL, "/mcp") + UploadPath + secret
}

// ReportPeriod is how often the gateway records which services are ready, while all are.
const ReportPeriod = time.Minute

// Readiness holds a service's check of itself, once it is serving.
type Readiness struct {
	check atomic.Pointer[func(context.Context) error]
}

// Check returns nil if the service is ready.
func (r *Readiness) Check(ctx context.Context) error {
	if check := r.check.Load(); check != nil {
		return (*check)(ctx)
	}
	return errors.New("still starting")
}

package grants

import (
	"context"
	"errors"
	"net/http"

	"github.com/rs/cors"
	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

const (
	metadataPath = "/.well-known/oauth-authorization-server"
	registerPath = "/oauth/register"
	tokenPath    = "/oauth/token"
	revokePath   = "/oauth/revoke"

	maxRequestBytes = 16 << 10
)

var grantTypes = []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken}

// Mount adds the addresses that clients call by themselves. None reads a cookie, so a page of any origin may.
func (s *Server) Mount(web *http.ServeMux) {
	tokens := readForm(op.RegisterServer(&protocol{grants: s},
		op.Endpoints{Token: op.NewEndpoint(tokenPath), Revocation: op.NewEndpoint(revokePath)}, op.WithServerCORSOptions(nil)))
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+metadataPath, s.describeServer)
	mux.HandleFunc("POST "+registerPath, register)
	mux.Handle("POST "+tokenPath, tokens)
	mux.Handle("POST "+revokePath, tokens)
	open := cors.AllowAll().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		// The library would take a secret from the address too, where proxies log it.
		r.URL.RawQuery = ""
		mux.ServeHTTP(w, r)
	}))
	for _, path := range []string{metadataPath, registerPath, tokenPath, revokePath} {
		web.Handle(path, http.MaxBytesHandler(open, maxRequestBytes))
	}
}

// readForm names the limit, where the library would say only that it cannot parse the form.
func readForm(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ParseForm() != nil {
			op.WriteError(w, r, oidc.ErrInvalidRequest().WithDescription("Send a URL-encoded form of at most %d bytes.", maxRequestBytes), nil)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) describeServer(w http.ResponseWriter, _ *http.Request) {
	issuer, public := s.Settings.PanelURL, []oidc.AuthMethod{oidc.AuthMethodNone}
	httphelper.MarshalJSON(w, oidc.DiscoveryConfiguration{
		Issuer:                issuer,
		AuthorizationEndpoint: issuer + AuthorizePath,
		TokenEndpoint:         issuer + tokenPath,
		RegistrationEndpoint:  issuer + registerPath,
		RevocationEndpoint:    issuer + revokePath,

		GrantTypesSupported:                        grantTypes,
		ResponseTypesSupported:                     []string{string(oidc.ResponseTypeCode)},
		ResponseModesSupported:                     []string{string(oidc.ResponseModeQuery)},
		CodeChallengeMethodsSupported:              []oidc.CodeChallengeMethod{oidc.CodeChallengeMethodS256},
		TokenEndpointAuthMethodsSupported:          public,
		RevocationEndpointAuthMethodsSupported:     public,
		ClientIDMetadataDocumentSupported:          true,
		AuthorizationResponseIssParameterSupported: true,
		ResourceIndicatorsSupported:                true,
	})
}

// protocol is what the library calls once it has read a request. It refuses the other grant types itself.
type protocol struct {
	op.UnimplementedServer

	grants *Server
}

// publicClient has the methods that the token and revocation endpoints call. The others are for OpenID Connect.
type publicClient struct {
	op.Client

	id string
}

func (c publicClient) GetID() string              { return c.id }
func (publicClient) GrantTypes() []oidc.GrantType { return grantTypes }
func (publicClient) AuthMethod() oidc.AuthMethod  { return oidc.AuthMethodNone }

// VerifyClient fetches nothing, since anyone may call. A grant names its client.
func (p *protocol) VerifyClient(_ context.Context, r *op.Request[op.ClientCredentials]) (op.Client, error) {
	if _, registered := readRegistration(r.Data.ClientID); !registered && documentHost(r.Data.ClientID) == "" {
		return nil, oidc.ErrInvalidClient().WithDescription("The client_id is neither from a registration here nor the address of a metadata document.")
	}
	return publicClient{id: r.Data.ClientID}, nil
}

func (p *protocol) CodeExchange(ctx context.Context, r *op.ClientRequest[oidc.AccessTokenRequest]) (*op.Response, error) {
	issued, err := p.grants.exchange(ctx, r.Client.GetID(), r.Data)
	return p.respond(ctx, issued, err)
}

func (p *protocol) RefreshToken(ctx context.Context, r *op.ClientRequest[oidc.RefreshTokenRequest]) (*op.Response, error) {
	issued, err := p.grants.refresh(ctx, r.Client.GetID(), r.Data)
	return p.respond(ctx, issued, err)
}

func (p *protocol) Revocation(ctx context.Context, r *op.ClientRequest[oidc.RevocationRequest]) (*op.Response, error) {
	return p.respond(ctx, struct{}{}, p.grants.revoke(ctx, r.Client.GetID(), r.Data.Token))
}

// respond keeps an unforeseen error from the client, to whom the library would send its text.
func (p *protocol) respond(ctx context.Context, body any, err error) (*op.Response, error) {
	if err == nil {
		return op.NewResponse(body), nil
	}
	if _, refused := errors.AsType[*oidc.Error](err); refused {
		return nil, err
	}
	if ctx.Err() == nil {
		p.grants.Log.ErrorContext(ctx, "an OAuth request failed", "error", err)
	}
	return nil, op.NewStatusError(tryAgain("Try again shortly."), http.StatusServiceUnavailable)
}

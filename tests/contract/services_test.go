package contract

import (
	"cmp"
	"crypto/ed25519"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/contract"
	"github.com/pendra/pendra/internal/reach"
	"github.com/pendra/pendra/internal/refusal"
	"github.com/pendra/pendra/internal/role"
	"github.com/pendra/pendra/internal/service"
	"github.com/pendra/pendra/internal/ticket"
	pendrav1 "github.com/pendra/pendra/proto/pendra/v1"
)

func (c toolCase) allows(r role.Role) bool { return strings.Contains(c.roles, role.Name(r)[:1]) }

// rpcCaller stands where the gateway does: at a service's socket, with a ticket.
type rpcCaller struct {
	conn   *grpc.ClientConn
	ticket string
}

func (w *world) dial(t *testing.T, s reach.Service, as role.Role) rpcCaller {
	t.Helper()
	conn, err := service.Dial(s.Name.Socket(w.Instance.SocketDir()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return rpcCaller{conn, w.Ticket(t, as, nil)}
}

func (c rpcCaller) call(t *testing.T, tool *contract.Tool, arguments string) (string, error) {
	t.Helper()
	request, response := tool.Request.New().Interface(), tool.Response.New().Interface()
	if err := protojson.Unmarshal([]byte(arguments), request); err != nil {
		t.Fatal(err)
	}
	if err := c.conn.Invoke(metadata.AppendToOutgoingContext(t.Context(), ticket.Header, c.ticket), tool.Method, request, response); err != nil {
		return "", err
	}
	result, err := tool.WriteResult(response)
	return string(result), err
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func wantCode(t *testing.T, what string, err error, code string) {
	t.Helper()
	if err == nil || refusal.Name(refusal.From(err).Code) != code {
		t.Errorf("%s: got %v; want %s", what, err, code)
	}
}

// TestServices sweeps the whole catalogue over each service's own socket.
func TestServices(t *testing.T) {
	t.Parallel()
	for _, s := range reach.Table {
		if !s.ServesRole() {
			continue
		}
		t.Run(string(s.Name), func(t *testing.T) {
			of(t, s.Name)
			w := newWorld(t).addArticle(t).addDraft(t)
			own, stranger := w.dial(t, s, s.Role), newTeam(t).dial(t, s, s.Role)
			intruders := badTickets(t, w, s)
			for _, tool := range contract.Tools() {
				t.Run(tool.Name, func(t *testing.T) {
					c := cases[tool.Name]
					valid := asJSON(t, c.valid(w))
					if !c.allows(s.Role) {
						if _, err := own.call(t, tool, valid); status.Code(err) != codes.Unimplemented && status.Code(err) != codes.PermissionDenied {
							t.Errorf("%s serves another role's tool: %v", s.Name, err)
						}
						return
					}
					for name, signed := range intruders {
						_, err := rpcCaller{own.conn, signed}.call(t, tool, valid)
						wantCode(t, name, err, "FORBIDDEN")
					}
					checkOwnCalls(t, own, tool, w, valid)

					seen, err := stranger.call(t, tool, valid)
					if c.stranger != "" {
						wantCode(t, "a second team", err, c.stranger)
					} else if err != nil || strings.Contains(seen, w.mark) || strings.Contains(seen, `"applied":false`) {
						t.Errorf("a second team got %s, %v", seen, err)
					}
				})
			}
		})
	}
}

func checkOwnCalls(t *testing.T, own rpcCaller, tool *contract.Tool, w *world, valid string) {
	c := cases[tool.Name]
	first, err := own.call(t, tool, valid)
	if shows := cmp.Or(c.shows, w.mark); err != nil || !strings.Contains(first, shows) {
		t.Errorf("the valid call gave %s, %v; want it to show %s", first, err, shows)
	}
	if tool.Writes() {
		second, err := own.call(t, tool, valid)
		if err != nil || second == first || second != strings.Replace(first, `"applied":true`, `"applied":false`, 1) {
			t.Errorf("the repeat gave %s, %v after %s", second, err, first)
		}
	}
	if c.invalid != "" {
		_, err := own.call(t, tool, c.invalid)
		if wantCode(t, "the invalid call", err, c.code); err != nil {
			want(t, "field", refusal.From(err).Field, c.field)
		}
	}
}

// badTickets are those that a service must refuse for every tool.
func badTickets(t *testing.T, w *world, s reach.Service) map[string]string {
	_, strangersKey, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	var claims *pendrav1.Ticket
	w.Ticket(t, s.Role, func(genuine *pendrav1.Ticket) { claims = genuine })
	forged, err := ticket.Sign(strangersKey, claims)
	if err != nil {
		t.Fatal(err)
	}
	bad := map[string]string{
		"no ticket":         "",
		"a key as a ticket": w.Key(t, "--role", role.Name(s.Role)),
		"a forged ticket":   forged,
		"an expired ticket": w.Ticket(t, s.Role, func(c *pendrav1.Ticket) { c.ExpiresAt = timestamppb.New(time.Now().Add(-time.Second)) }),
	}
	for _, other := range role.All() {
		if other != s.Role {
			bad["a ticket of "+role.Name(other)] = w.Ticket(t, other, nil)
		}
	}
	return bad
}

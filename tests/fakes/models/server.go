// Package models is a model provider that follows a script, in Anthropic's wire format or in OpenAI's two.
// It refuses the requests that the providers' documentation says they refuse. It also reasons before
// each tool call, and refuses a history from which that reasoning is missing.
package models

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/pendra/pendra/internal/provider"
)

// The server lists Small and Large, and answers to any name but Unknown.
const (
	Small   = "scripted-small"
	Large   = "scripted-large"
	Unknown = "no-such-model"
)

// Server is a provider on loopback.
type Server struct {
	// URL is the base address, as provider.BaseURL gives it.
	URL, Key string

	t      testing.TB
	script func(Turn) Answer
	mu     sync.Mutex
	turns  []Turn
}

type object = map[string]any

// maker is what a provider's endpoints have in common.
type maker interface {
	// admit gives the status and message for a request whose headers are refused, or zero.
	admit(header http.Header, key string) (int, string)
	problem(status int, message string) object
	noSuchModel(name string) object
	list() object
}

// endpoint is one wire format.
type endpoint struct {
	read  func(body []byte, into *conversation) error
	write func(Turn, Answer) object
}

// Start serves until the test ends. The script is called concurrently, once for each valid request.
func Start(t testing.TB, kind provider.Kind, script func(Turn) Answer) *Server {
	t.Helper()
	s := &Server{Key: "sk-" + rand.Text(), t: t, script: script}
	var (
		m         maker = openAI{}
		base            = "/v1"
		endpoints       = map[string]endpoint{"/v1/chat/completions": {readChat, writeChat}, "/v1/responses": {readResponses, writeResponses}}
	)
	if kind == provider.Anthropic {
		m, base, endpoints = anthropic{}, "", map[string]endpoint{"/v1/messages": {readMessages, writeMessage}}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e, known := endpoints[r.URL.Path]
		listing := r.Method == http.MethodGet && r.URL.Path == "/v1/models"
		switch status, message := m.admit(r.Header, s.Key); {
		case !listing && (!known || r.Method != http.MethodPost):
			send(w, http.StatusNotFound, m.problem(http.StatusNotFound, "Not found"))
		case status != 0:
			send(w, status, m.problem(status, message))
		case listing:
			send(w, http.StatusOK, m.list())
		default:
			s.takeTurn(w, r, m, e)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + base
	return s
}

// Turns are those that the script was given, in order.
func (s *Server) Turns() []Turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.turns)
}

func (s *Server) takeTurn(w http.ResponseWriter, r *http.Request, m maker, e endpoint) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	c := conversation{Done: r.Context().Done()}
	if err := cmp.Or(e.read(body, &c), c.end()); err != nil {
		s.t.Logf("the model server refused a request: %v", err)
		send(w, http.StatusBadRequest, m.problem(http.StatusBadRequest, err.Error()))
		return
	}
	if c.Model == Unknown {
		send(w, http.StatusNotFound, m.noSuchModel(c.Model))
		return
	}
	s.mu.Lock()
	s.turns = append(s.turns, c.Turn)
	s.mu.Unlock()

	answer := s.script(c.Turn)
	answer.InputTokens = cmp.Or(answer.InputTokens, len(body)/4)
	answer.OutputTokens = cmp.Or(answer.OutputTokens, len(fmt.Sprint(answer.Text, answer.Calls))/4+1)
	if answer.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(math.Ceil(answer.RetryAfter.Seconds())))
	}
	switch {
	case answer.Status != 0:
		send(w, answer.Status, m.problem(answer.Status, cmp.Or(answer.Text, http.StatusText(answer.Status), "Overloaded")))
	case answer.Drop:
		whole, _ := json.Marshal(e.write(c.Turn, answer))
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
		_, _ = w.Write(whole[:len(whole)/2]) // net/http closes a connection whose body falls short.
	default:
		send(w, http.StatusOK, e.write(c.Turn, answer))
	}
}

func send(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

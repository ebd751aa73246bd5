package provider_test

import (
	"strings"
	"testing"

	"github.com/pendra/pendra/internal/provider"
	"github.com/pendra/pendra/internal/refusal"
)

func TestBaseURLReadsWhatPeopleType(t *testing.T) {
	for kind, cases := range map[provider.Kind]map[string]string{
		provider.Anthropic: {
			" \n":                                    "https://api.anthropic.com",
			"API.Anthropic.com/":                     "https://api.anthropic.com",
			"https://api.anthropic.com/v1/":          "https://api.anthropic.com",
			" https://api.anthropic.com/v1/messages": "https://api.anthropic.com",
			"openrouter.ai/api/v1":                   "https://openrouter.ai/api",
			"https://proxy.example/anthropic/v1":     "https://proxy.example/anthropic",
			"localhost:11434":                        "http://localhost:11434",
		},
		provider.OpenAI: {
			"":                                    "https://api.openai.com/v1",
			"api.openai.com":                      "https://api.openai.com/v1",
			"http://api.openai.com/V1//":          "https://api.openai.com/v1",
			"https://api.openai.com/v1/responses": "https://api.openai.com/v1",
			"openrouter.ai":                       "https://openrouter.ai/api/v1",
			"https://openrouter.ai/v1":            "https://openrouter.ai/api/v1",
			"https://openrouter.ai/api/v1/chat/completions\r\n": "https://openrouter.ai/api/v1",
			"localhost:11434":                        "http://localhost:11434/v1",
			"http://localhost:11434/api/chat":        "http://localhost:11434/v1",
			"ollama:11434/v1/models":                 "http://ollama:11434/v1",
			"host.docker.internal:11434":             "http://host.docker.internal:11434/v1",
			"192.168.1.5:8080/chat/completions":      "http://192.168.1.5:8080/v1",
			"[::1]:8080":                             "http://[::1]:8080/v1",
			"http://gpu.lan":                         "http://gpu.lan/v1",
			"https://gpu.lan:8443/#/chat":            "https://gpu.lan:8443/v1",
			"gpu.lan:443":                            "https://gpu.lan/v1",
			"models.example:8080":                    "https://models.example:8080/v1",
			"http://models.example:8080":             "http://models.example:8080/v1",
			"https://models.example/openai":          "https://models.example/openai/v1",
			"https://models.example/v1beta/openai/":  "https://models.example/v1beta/openai",
			"https://models.example/v1/team/gate/v1": "https://models.example/v1/team/gate/v1",
		},
	} {
		for typed, want := range cases {
			// The form shows the stored address, and is saved again.
			for _, given := range []string{typed, want} {
				if got, err := provider.BaseURL(kind, given); got != want || err != nil {
					t.Errorf("%s: %q gives %q, %v; want %q", kind, given, got, err, want)
				}
			}
		}
	}
}

func TestBaseURLRefusesWhatCannotBeOne(t *testing.T) {
	for typed, want := range map[string]string{
		"https://me:sk-secret@models.example":     "user name or password",
		"https://models.example/v1?key=sk-secret": "cannot have a query",
		"ftp://models.example":                    "not ftp",
		"localhost:99999":                         "between 1 and 65535",
		"my model server":                         "malformed",
		"sk-secret-0123456789abcdefghijklmnop":    "looks like a key",
	} {
		_, err := provider.BaseURL(provider.OpenAI, typed)
		if err == nil {
			t.Errorf("%q is taken", typed)
		} else if refused := refusal.From(err); refused.Field != "url" || !strings.Contains(refused.Message, want) || strings.Contains(refused.Message, "sk-secret") {
			t.Errorf("%q is refused with %q in %q, want %q", typed, refused.Message, refused.Field, want)
		}
	}
	if _, err := provider.BaseURL("other", ""); err == nil {
		t.Error("an unknown kind is taken")
	}
}

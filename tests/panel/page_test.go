// Package panel uses a real instance's panel and feed pages as a browser without script does.
package panel

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/pendra/pendra/tests/instance"
)

// page is an answer of the panel, parsed.
type page struct {
	instance.Page
	t      *testing.T
	person *instance.Person
	root   *html.Node
}

func parse(t *testing.T, person *instance.Person, answer instance.Page) page {
	t.Helper()
	root, err := html.Parse(strings.NewReader(answer.Body))
	if err != nil {
		t.Fatal(err)
	}
	return page{answer, t, person, root}
}

func open(t *testing.T, person *instance.Person, path string) page {
	t.Helper()
	return parse(t, person, person.Get(t, path)).is(http.StatusOK)
}

func (p page) is(status int) page {
	p.t.Helper()
	if p.Status != status {
		p.t.Fatalf("the status is %d, want %d:\n%s", p.Status, status, p.words())
	}
	return p
}

// accepted follows the redirect that answers a form.
func (p page) accepted() page {
	p.t.Helper()
	return open(p.t, p.person, p.is(http.StatusSeeOther).Header.Get("Location"))
}

func (p page) refused(status int, message string) page {
	p.t.Helper()
	if alert := textOf(p.is(status).first(`[role="alert"]`)); !strings.Contains(alert, message) {
		p.t.Errorf("the refusal is %q, want it to have %q", alert, message)
	}
	return p
}

func (p page) words() string { return strings.Join(strings.Fields(textOf(p.root)), " ") }

func (p page) says(phrases ...string) page {
	p.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(p.words(), phrase) {
			p.t.Errorf("the page does not say %q:\n%s", phrase, p.words())
		}
	}
	return p
}

// lacks also looks in the markup.
func (p page) lacks(phrases ...string) page {
	p.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.Body, phrase) || strings.Contains(p.words(), phrase) {
			p.t.Errorf("the page has %q:\n%s", phrase, p.words())
		}
	}
	return p
}

func (p page) all(selector string) []*html.Node {
	return cascadia.QueryAll(p.root, cascadia.MustCompile(selector))
}

func (p page) first(selector string) *html.Node {
	p.t.Helper()
	found := p.all(selector)
	if len(found) == 0 {
		p.t.Fatalf("the page has no %s:\n%s", selector, p.words())
	}
	return found[0]
}

func (p page) texts(selector string) (texts []string) {
	for _, node := range p.all(selector) {
		texts = append(texts, textOf(node))
	}
	return texts
}

func (p page) named(selector, words string) *html.Node {
	p.t.Helper()
	for _, node := range p.all(selector) {
		if strings.TrimSpace(textOf(node)) == words {
			return node
		}
	}
	p.t.Fatalf("the page has no %s that reads %q:\n%s", selector, words, p.words())
	return nil
}

func (p page) follow(link string) page {
	p.t.Helper()
	return open(p.t, p.person, attribute(p.named("a", link), "href"))
}

// formOf gives where the first button with these words sends its form, and what the form holds.
func (p page) formOf(button string) (action string, fields url.Values) {
	p.t.Helper()
	pressed, fields := p.named("button", button), url.Values{}
	form := pressed
	for form.Data != "form" {
		form = form.Parent
	}
	for _, control := range cascadia.QueryAll(form, cascadia.MustCompile(`textarea, select, input:not([type="checkbox"], [type="radio"]), input[checked]`)) {
		value := attribute(control, "value")
		switch control.Data {
		case "textarea":
			value = textOf(control)
		case "select":
			chosen := cascadia.Query(control, cascadia.MustCompile("option[selected]"))
			value = attribute(cmp.Or(chosen, cascadia.Query(control, cascadia.MustCompile("option"))), "value")
		}
		fields.Add(attribute(control, "name"), value)
	}
	return cmp.Or(attribute(pressed, "formaction"), attribute(form, "action")), fields
}

// press fills fields that the button's form must have, and sends it.
func (p page) press(button string, typed url.Values) page {
	p.t.Helper()
	action, fields := p.formOf(button)
	for name := range typed {
		p.first(`form [name="` + name + `"]`)
	}
	maps.Copy(fields, typed)
	return parse(p.t, p.person, p.person.Post(p.t, action, fields))
}

// holds checks what the button's form would send.
func (p page) holds(button string, want url.Values) page {
	p.t.Helper()
	_, fields := p.formOf(button)
	for name, values := range want {
		if !slices.Equal(fields[name], values) {
			p.t.Errorf("the field %s holds %q, want %q", name, fields[name], values)
		}
	}
	return p
}

func attribute(node *html.Node, name string) string {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

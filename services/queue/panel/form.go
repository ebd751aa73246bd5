package panel

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/pendra/pendra/services/queue/typed"
)

// submit makes a change. If that is refused, it shows the form's page again with the reason and what was typed.
func submit(change, showAgain step) step {
	return func(v *visit) error {
		err := change(v)
		if err == nil {
			return nil
		}
		v.refuse(err)
		return showAgain(v)
	}
}

// form is one form on a page.
type form struct {
	action string
	// variant tells apart the forms of a page that have one action.
	variant string
	// refused says that this is the form which was just sent. The fields below are set only then.
	refused bool
	typed   url.Values
	atFault string
	// overtaken says that it was refused because what it would replace has changed.
	overtaken bool
}

func (v *visit) form(action string) form {
	if v.problem == nil || v.r.URL.Path != action {
		return form{action: action}
	}
	return form{action: action, refused: true, typed: v.r.PostForm, atFault: v.problem.Field, overtaken: v.problem == typed.ErrOvertaken}
}

func (v *visit) version() typed.Version { return typed.Version(v.posted("version")) }

// beside gives a field a hint of what is saved now, where an overtaken form holds something else.
func (f form) beside(ctx context.Context, c field, saved string) field {
	if f.overtaken && f.typed.Get(c.name) != c.saved {
		c.hint = t(ctx, "Saved now: %s", cmp.Or(saved, t(ctx, "None")))
	}
	return c
}

// value is what was typed into a field, or else what is saved.
func (f form) value(name, saved string) string {
	if f.refused {
		return f.typed.Get(name)
	}
	return saved
}

func (f form) chose(name, option string) bool { return slices.Contains(f.typed[name], option) }

// control gives the attributes that tie a control to its hint and, if it is at fault, to the problem.
func (f form) control(c field) templ.Attributes {
	attributes := templ.Attributes{"id": f.idOf(c), "name": c.name, "required": c.required}
	var describedBy []string
	if f.atFault == c.name {
		attributes["aria-invalid"], attributes["autofocus"] = "true", true
		describedBy = append(describedBy, "problem")
	}
	if c.hint != "" {
		describedBy = append(describedBy, f.idOf(c)+"-hint")
	}
	for name, value := range map[string]string{"aria-describedby": strings.Join(describedBy, " "), "placeholder": c.example} {
		if value != "" {
			attributes[name] = value
		}
	}
	return attributes
}

func (f form) idOf(c field) string {
	return strings.ReplaceAll(strings.TrimPrefix(f.action, "/"), "/", "-") + f.variant + "-" + c.name
}

// field describes a labelled control.
type field struct {
	name, label, hint, example string
	saved                      string
	required                   bool
	// autocomplete is off if empty.
	autocomplete string
}

// proseFields are those that take a person time to fill. None holds a secret.
var proseFields = []string{"text", "note", "sectors", "topics", "audience", "avoid", "brief", "instruction", "wish"}

// unsaved gives what was written in a form that cannot be shown again.
func (v *visit) unsaved() (texts []string) {
	for _, name := range proseFields {
		for _, text := range v.r.PostForm[name] {
			if strings.TrimSpace(text) != "" {
				texts = append(texts, text)
			}
		}
	}
	return append(texts, altTexts(v.r.PostForm, altField, fileAltField, "title", "description", "body")...)
}

// altTexts gives what was written in the fields whose names begin in one of these ways.
func altTexts(fields url.Values, prefixes ...string) (texts []string) {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		isAlt := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if text := fields.Get(name); isAlt && strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

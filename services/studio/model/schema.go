package model

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// withBoundsInWords moves each text's length and pattern into its description. llama.cpp makes a grammar
// of them, which it refuses if they are large or nested, and which otherwise ends a long text in mid-word.
// The gateway still holds a call to the whole schema.
func withBoundsInWords(schema json.RawMessage) json.RawMessage {
	read := gjson.ParseBytes(schema)
	// Every path is a field's name or a keyword, in an object, so no edit fails.
	for _, bound := range [][2]string{{"maxLength", "At most %s characters."}, {"pattern", "It matches %s"}} {
		if found := read.Get(bound[0]); found.Exists() {
			words := gjson.GetBytes(schema, "description").Str + " " + fmt.Sprintf(bound[1], found)
			schema, _ = sjson.DeleteBytes(schema, bound[0])
			schema, _ = sjson.SetBytes(schema, "description", strings.TrimSpace(words))
		}
	}
	inner := map[string]gjson.Result{"items": read.Get("items")}
	for name, property := range read.Get("properties").Map() {
		inner["properties."+gjson.Escape(name)] = property
	}
	for path, part := range inner {
		if part.IsObject() {
			schema, _ = sjson.SetRawBytes(schema, path, withBoundsInWords(json.RawMessage(part.Raw)))
		}
	}
	return schema
}

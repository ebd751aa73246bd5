package mastodon

import (
	"bytes"
	"image"
	_ "image/jpeg" // The formats that Pendra sends.
	_ "image/png"
	"io"
	"net/http"
	"path"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/pendra/pendra/tests/fakes"
)

var extensions = map[string][]string{"png": {".png"}, "jpeg": {".jpg", ".jpeg"}}

type upload struct {
	fakes.Image
	id         string
	made       time.Time
	pollsLeft  int
	isBad      bool
	isAttached bool
}

func (u *upload) json() object {
	entity := object{"id": u.id, "type": "image", "url": nil, "description": nil}
	if u.pollsLeft == 0 {
		entity["url"] = "https://" + Host + "/system/" + u.id
	}
	if u.Alt != "" {
		entity["description"] = u.Alt
	}
	return entity
}

// unattached finds an upload that is neither used nor purged.
func (a *account) unattached(id string) *upload {
	if u := a.uploads[id]; u != nil && !u.isAttached && time.Since(u.made) < 24*time.Hour {
		return u
	}
	return nil
}

func (f *Fake) upload(a *account, r *http.Request) reply {
	file, header, err := r.FormFile("file")
	if err != nil {
		return invalid("Validation failed: File can't be blank")
	}
	defer file.Close()
	for name := range r.MultipartForm.Value {
		if name != "description" {
			f.world.Complain("Mastodon got the unknown upload field %q", name)
		}
	}
	data, _ := io.ReadAll(file) // What is cut short does not decode.
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch alt := r.FormValue("description"); {
	case err != nil || header.Header.Get("Content-Type") != "image/"+format || !slices.Contains(extensions[format], path.Ext(header.Filename)):
		return invalid("Validation failed: File has contents that are not what they are reported to be")
	case len(data) > f.server.ImageBytes || size.Width*size.Height > f.server.ImagePixels:
		return invalid("Validation failed: File is too large")
	case utf8.RuneCountInString(alt) > f.server.MaxAltLength:
		return invalid("Validation failed: Description is too long")
	default:
		u := &upload{id: f.newID(), Data: data, Alt: alt, made: time.Now(), isBad: a.BadMedia}
		a.uploads[u.id] = u
		if a.SlowPolls == 0 && !a.BadMedia {
			return ok(u.json())
		}
		u.pollsLeft = a.SlowPolls + 1
		return reply{status: http.StatusAccepted, body: u.json()}
	}
}

func poll(a *account, r *http.Request) reply {
	u := a.unattached(r.PathValue("id"))
	if u == nil {
		return notFound
	}
	switch u.pollsLeft = max(u.pollsLeft-1, 0); {
	case u.pollsLeft > 0:
		return reply{status: http.StatusPartialContent, body: u.json()}
	case u.isBad:
		return invalid("Error processing thumbnail for uploaded media")
	default:
		return ok(u.json())
	}
}

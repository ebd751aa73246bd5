package platforms

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"net/http/httptest"
	"testing"
	"uuid"

	"github.com/pendra/pendra/services/queue/delivery"
)

const (
	link = "https://example.com/a_b?c=1&d=2"
	// awkward has what some platform reads as markup, and what some rewrites when it lists a post.
	awkward = "Yeni sürüm (v2) çıktı_ #go ☕👍🏽\n\n> a < b &amp; c_d* [x](y) ~~z~~ `q` \\ | {@everyone} “it’s” \"100%\" + " + link
)

// shapes are the kinds of part. Each skips the test where the platform has no such thing.
var shapes = map[string]func(*author) delivery.Part{
	"text":      func(a *author) delivery.Part { return a.part(awkward) },
	"reply":     (*author).reply,
	"one image": func(a *author) delivery.Part { return a.withImages(1) },
	"images":    func(a *author) delivery.Part { return a.withImages(3) },
	"card":      (*author).withCard,
}

func eachShape(t *testing.T, test func(*testing.T, func(*author) delivery.Part)) {
	for name, shape := range shapes {
		parallel(t, name, func(t *testing.T) { test(t, shape) })
	}
}

func (a *author) part(text string) delivery.Part {
	a.t.Helper()
	if violation := a.rules.Check([]string{text}); violation != nil {
		a.t.Fatalf("the suite's text breaks the rules: %s", violation.Message)
	}
	return delivery.Part{Proposal: uuid.New(), Text: text, Language: "tr", Identity: a.account.Identity}
}

func (a *author) needThreads() {
	if a.rules.MaxParts == 1 {
		a.t.Skip("the platform has no threads")
	}
}

// reply publishes a thread's first part, and gives its second.
func (a *author) reply() delivery.Part {
	a.needThreads()
	first := a.part("The first part")
	return following(first, a.publish(first), awkward)
}

func following(previous delivery.Part, receipt delivery.Receipt, text string) delivery.Part {
	next := previous
	next.Text, next.Root, next.Parent = text, cmp.Or(previous.Root, &receipt), &receipt
	return next
}

func (a *author) withImages(count int) delivery.Part {
	if a.rules.Images.Max < count {
		a.t.Skipf("the account takes %d images", a.rules.Images.Max)
	}
	part := a.part(awkward)
	for number := range count {
		picture := a.picture(number)
		// One of several has no alt text, which must not shift the others'.
		if number != 1 {
			picture.Alt = fmt.Sprintf("Çay ☕ <%d> & \"a_b\" (c*)", number)
		}
		part.Images = append(part.Images, picture)
	}
	return part
}

func (a *author) withCard() delivery.Part {
	if !a.rules.OwnCards {
		a.t.Skip("the platform builds its own cards")
	}
	part, picture := a.part(awkward), a.picture(0)
	part.Card = &delivery.Card{URL: link, Title: "Çay (v2) <b> & c_d*", Description: "“Hot” #tea [1]", Picture: &picture}
	return part
}

// picture differs with its number, and is a PNG or a JPEG in turn.
func (a *author) picture(number int) delivery.Image {
	picture := delivery.Image{MediaType: "image/png", Width: 320 + number, Height: 240}
	pixels := image.NewGray(image.Rect(0, 0, picture.Width, picture.Height))
	var file bytes.Buffer
	var err error
	if number%2 == 0 {
		err = png.Encode(&file, pixels)
	} else {
		picture.MediaType, err = "image/jpeg", jpeg.Encode(&file, pixels, nil)
	}
	if err != nil {
		a.t.Fatal(err)
	}
	picture.Data = file.Bytes()
	if a.rules.Images.Fetched {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(file.Bytes()) }))
		a.t.Cleanup(server.Close)
		picture.URL = server.URL + "/image"
	}
	return picture
}

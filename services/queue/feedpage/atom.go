package feedpage

import (
	"encoding/xml"
	"net/http"
	"time"

	"github.com/pendra/pendra/internal/paging"
	"github.com/pendra/pendra/services/queue/delivery/feed"
	"github.com/pendra/pendra/services/queue/media"
)

const atomEntries = 50

type atomFeed struct {
	XMLName  xml.Name    `xml:"http://www.w3.org/2005/Atom feed"`
	Language string      `xml:"xml:lang,attr"`
	ID       string      `xml:"id"`
	Title    string      `xml:"title"`
	Updated  time.Time   `xml:"updated"`
	Author   string      `xml:"author>name"`
	Links    []atomLink  `xml:"link"`
	Entries  []atomEntry `xml:"entry"`
}

type atomEntry struct {
	ID        string     `xml:"id"`
	Title     atomText   `xml:"title"`
	Published time.Time  `xml:"published"`
	Updated   time.Time  `xml:"updated"`
	Links     []atomLink `xml:"link"`
	Content   atomText   `xml:"content"`
}

type atomLink struct {
	Rel  string `xml:"rel,attr"`
	Type string `xml:"type,attr"`
	Href string `xml:"href,attr"`
	// Title is an enclosed image's alt text.
	Title string `xml:"title,attr,omitempty"`
}

type atomText struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

func (s *site) showAtom(w http.ResponseWriter, r *http.Request, by author) error {
	posts, err := s.postsBefore(r.Context(), by, paging.Newest, atomEntries)
	if err != nil {
		return err
	}
	document := atomFeed{
		Language: by.Language, ID: "urn:uuid:" + by.ID.String(), Title: by.Name, Author: by.Name, Updated: by.CreatedAt.UTC(),
		Links: []atomLink{
			{Rel: "self", Type: "application/atom+xml", Href: s.panelURL + feed.AtomPath(by.ID)},
			{Rel: "alternate", Type: "text/html", Href: s.panelURL + feed.Path(by.ID)},
		},
	}
	if len(posts) > 0 {
		document.Updated = posts[0].PublishedAt.UTC()
	}
	for _, p := range posts {
		links := []atomLink{{Rel: "alternate", Type: "text/html", Href: s.panelURL + feed.PostPath(by.ID, p.ProposalID)}}
		for _, image := range p.Images {
			links = append(links, atomLink{"enclosure", image.Picture.MediaType, s.panelURL + media.Path(p.ProposalID, image.Picture), image.Alt})
		}
		document.Entries = append(document.Entries, atomEntry{
			ID: feed.PostID(p.ProposalID), Published: p.PublishedAt.UTC(), Updated: p.PublishedAt.UTC(),
			Links: links,
			Title: atomText{"text", titleOf(p.Text)}, Content: atomText{"text", p.Text},
		})
	}
	body, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	serve(w, r, "application/atom+xml; charset=utf-8", append([]byte(xml.Header), body...))
	return nil
}

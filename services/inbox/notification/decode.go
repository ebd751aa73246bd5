package notification

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // It lets the reader decode more than UTF-8.
	"github.com/emersion/go-message/mail"

	"github.com/pendra/pendra/internal/prose"
)

// Decoded is a mail in UTF-8.
type Decoded struct {
	Header  mail.Header
	Subject string
	// Text and HTML are its first part of each kind.
	Text, HTML string
}

// maxNesting is far above real mail. Each level reads all that lies within it once more.
const maxNesting = 20

// Decode gives what it could read along with any error.
func Decode(raw []byte) (decoded Decoded, err error) {
	whole, err := message.Read(bytes.NewReader(raw))
	if err != nil && !message.IsUnknownCharset(err) {
		return decoded, err
	}
	decoded.Header = mail.Header{Header: whole.Header}
	subject, subjectErr := decoded.Header.Subject()
	decoded.Subject = strings.Join(strings.Fields(subject), " ")
	if err == nil {
		err = whole.Walk(decoded.keep)
	}
	return decoded, errors.Join(err, subjectErr)
}

func (d *Decoded) keep(path []int, part *message.Entity, err error) error {
	if err != nil {
		return err
	} else if len(path) > maxNesting {
		return fmt.Errorf("its parts are nested more than %d deep", maxNesting)
	}
	kind, _, _ := part.Header.ContentType() // A type that cannot be read is neither of the two.
	disposition, _, _ := part.Header.ContentDisposition()
	into := map[string]*string{"text/plain": &d.Text, "text/html": &d.HTML}[kind]
	if into == nil || *into != "" || disposition == "attachment" {
		return nil
	}
	body, err := io.ReadAll(part.Body)
	*into = prose.Storable(string(body))
	return err
}

package notification

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/pendra/pendra/internal/contract"
)

// nested is a mail whose text lies so many parts deep.
func nested(depth int, text string) []byte {
	var opening, closing string
	for level := range depth {
		opening += fmt.Sprintf("Content-Type: multipart/mixed; boundary=b%d.\r\n\r\n--b%[1]d.\r\n", level)
		closing = fmt.Sprintf("\r\n--b%d.--", level) + closing
	}
	return []byte("Subject: =?utf-8?q?=C4=B0pek?= commented\r\n" + opening + "Content-Type: text/plain\r\n\r\n" + text + closing)
}

func TestPartsNestedTooDeepAreNotRead(t *testing.T) {
	if decoded, err := Decode(nested(maxNesting, "Hello")); err != nil || decoded.Text != "Hello" {
		t.Errorf("at the limit: %q, %v", decoded.Text, err)
	}
	if decoded, err := Decode(nested(maxNesting+1, "Hello")); err == nil || !strings.Contains(err.Error(), "nested") || decoded.Subject != "İpek commented" {
		t.Errorf("past the limit: %q, %v", decoded.Subject, err)
	}
}

// Whatever a signed mail holds, the comment that is read from it is one that responder-svc accepts.
func FuzzMail(f *testing.F) {
	text := laidOut("“Nice. https://www.linkedin.com/a?otpToken=b”", "My post…", "1 comment", "Join "+link).Text
	f.Add(nested(0, text))
	f.Add(nested(2, text))
	f.Add([]byte("From: a@linkedin.com\nContent-Type: text/html; charset=iso-2022-jp\nContent-Transfer-Encoding: base64\n\nGyRCJCI="))
	f.Fuzz(func(t *testing.T, raw []byte) {
		MayHoldComment(raw)
		decoded, err := Decode(raw)
		if err != nil {
			return
		}
		if found := readComment(decoded); found != nil {
			found.ReceivedAt = timestamppb.Now()
			if err := contract.Validate(found); err != nil {
				t.Fatalf("%v: %v", found, err)
			}
		}
	})
}

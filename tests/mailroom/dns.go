package mailroom

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/dns/dnsmessage"
)

// DNS answers every question with LinkedIn's key, as a forger's own domain could with theirs.
type DNS struct {
	Address string

	listener net.Listener
	record   []string
	mu       sync.Mutex
	codes    map[string]dnsmessage.RCode
	asked    []string
}

func startDNS(record string) *DNS {
	d := &DNS{listener: must(net.Listen("tcp", "127.0.0.1:0")), codes: map[string]dnsmessage.RCode{}}
	d.Address = d.listener.Addr().String()
	for piece := range slices.Chunk([]byte(record), 255) {
		d.record = append(d.record, string(piece))
	}
	go func() {
		for {
			conn, err := d.listener.Accept()
			if err != nil {
				return
			}
			go d.serve(conn)
		}
	}()
	return d
}

// serve answers one question. Over TCP, a message follows its length.
func (d *DNS) serve(conn net.Conn) {
	defer conn.Close()
	var size uint16
	if binary.Read(conn, binary.BigEndian, &size) != nil {
		return
	}
	var question dnsmessage.Message
	if packet, err := io.ReadAll(io.LimitReader(conn, int64(size))); err == nil && question.Unpack(packet) == nil && len(question.Questions) == 1 {
		answer := must(d.answer(question).Pack())
		_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
	}
}

func (d *DNS) answer(asked dnsmessage.Message) *dnsmessage.Message {
	d.mu.Lock()
	defer d.mu.Unlock()
	name := asked.Questions[0].Name
	d.asked = append(d.asked, name.String())
	selector, _, _ := strings.Cut(name.String(), ".")
	answer := &dnsmessage.Message{
		ID: asked.ID, Response: true, RecursionAvailable: true, RCode: d.codes[selector], Questions: asked.Questions,
	}
	if answer.RCode == dnsmessage.RCodeSuccess {
		answer.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: name, Class: dnsmessage.ClassINET}, Body: &dnsmessage.TXTResource{TXT: d.record}}}
	}
	return answer
}

// Answer sets the code for one selector's keys.
func (d *DNS) Answer(selector string, code dnsmessage.RCode) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.codes[selector] = code
}

// Asked lists the names that were looked up.
func (d *DNS) Asked() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.asked)
}

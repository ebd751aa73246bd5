// Package backup saves the whole database to one file, and loads such a file into an empty database.
//
// The file is gzip, inside age if it has a passphrase. Its text is a Header as one line of JSON, and then the rows of
// each table that the header lists, in the text format of COPY and ended by a line `\.`.
package backup

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"filippo.io/age"

	"github.com/pendra/pendra/internal/database/schema"
	"github.com/pendra/pendra/internal/secrets"
)

const (
	// layout is the version of the file's own structure. Header.Format is that of the tables in it.
	layout    = 1
	opening   = `{"pendraBackup":`
	endOfRows = "\\.\n"

	ageMagic, gzipMagic = "age-encryption.org/", "\x1f\x8b"
	// mostWork is four times age's default for scrypt. A damaged header could otherwise ask for gigabytes.
	mostWork = 20
	// longestHeader is also the size of the buffer through which rows pass.
	longestHeader = 1 << 20
)

// Header says what a backup holds.
type Header struct {
	Layout int   `json:"pendraBackup"`
	Format int64 `json:"format"`
	// MadeAt is the time of the snapshot, or of the move.
	MadeAt time.Time `json:"madeAt"`
	// Move says that the instance stopped publishing before the snapshot.
	Move bool `json:"move,omitempty"`
	// SealKeys open the sealed columns. Only a file with a passphrase has them.
	SealKeys  []secrets.SealKeys `json:"sealKeys,omitempty"`
	Sequences map[string]int64   `json:"sequences"`
	Tables    []Table            `json:"tables"`
}

// Table is a table and its stored columns.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

// write puts a header, and what rows writes, inside the file's envelopes.
func write(to io.Writer, passphrase string, header Header, rows func(io.Writer) error) error {
	finish := func() error { return nil }
	if passphrase != "" {
		recipient, err := age.NewScryptRecipient(passphrase)
		if err != nil {
			return err
		}
		encrypted, err := age.Encrypt(to, recipient)
		if err != nil {
			return err
		}
		to, finish = encrypted, encrypted.Close
	}
	// gzip writes a few hundred bytes at a time.
	buffered := bufio.NewWriterSize(to, 64<<10)
	text, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // The level is valid.
	header.Layout = layout
	// A failure leaves the envelopes open, so that what was written cannot pass for a whole backup.
	for _, step := range []func() error{
		func() error { return json.NewEncoder(text).Encode(header) }, func() error { return rows(text) }, text.Close, buffered.Flush, finish,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// File is a backup that is being read. Its checksum is at its end, so nothing in it is certain before that.
type File struct {
	Header
	text *bufio.Reader
}

// Two of the reasons for which Open fails.
var (
	ErrForeign      = errors.New("the file is not a Pendra backup")
	ErrNoPassphrase = errors.New("the backup has a passphrase; give it in PENDRA_BACKUP_PASSPHRASE")
)

func damaged(cause error) error {
	if _, unreadable := errors.AsType[*fs.PathError](cause); unreadable {
		return cause
	}
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return errors.New("the backup is cut short; copy it again, or use another")
	}
	return fmt.Errorf("the backup is damaged or cut short (%w); copy it again, or use another", cause)
}

// Open reads a backup's header, and refuses a file that this Pendra cannot restore.
func Open(from io.Reader, passphrase string) (*File, error) {
	outer := bufio.NewReader(from)
	start, err := outer.Peek(len(ageMagic))
	var packed io.Reader = outer
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(start) == 0:
		return nil, errors.New("the file is empty")
	case string(start) == ageMagic:
		if packed, err = decrypt(outer, passphrase); err != nil {
			return nil, err
		}
	case !strings.HasPrefix(string(start), gzipMagic):
		return nil, ErrForeign
	}
	text, err := gzip.NewReader(packed)
	if errors.Is(err, gzip.ErrHeader) {
		return nil, ErrForeign
	} else if err != nil {
		return nil, damaged(err)
	}
	f := &File{text: bufio.NewReaderSize(text, longestHeader)}
	if err := f.readHeader(); err != nil {
		// What looks foreign or newer may only be damaged.
		return nil, f.blame(err)
	}
	return f, nil
}

func decrypt(from io.Reader, passphrase string) (io.Reader, error) {
	if passphrase == "" {
		return nil, ErrNoPassphrase
	}
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, err
	}
	identity.SetMaxWorkFactor(mostWork)
	plain, err := age.Decrypt(from, identity)
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, errors.New("PENDRA_BACKUP_PASSPHRASE is not this backup's passphrase")
	} else if err != nil {
		return nil, damaged(err)
	}
	return plain, nil
}

func (f *File) readHeader() error {
	line, _ := f.text.ReadSlice('\n') // blame finds a failure again.
	var version struct {
		Layout int `json:"pendraBackup"`
	}
	switch {
	case !bytes.HasPrefix(line, []byte(opening)) || json.Unmarshal(line, &version) != nil:
		return ErrForeign
	case version.Layout > layout:
		return errors.New("the backup is from a newer Pendra; restore it with that one")
	case json.Unmarshal(line, &f.Header) != nil || f.Format < 1:
		return ErrForeign
	case f.Format > schema.Latest():
		return fmt.Errorf("the backup is from a newer Pendra: it has format %d, and this one knows formats up to %d; restore it with the newer one",
			f.Format, schema.Latest())
	}
	return nil
}

// blame reads the rest of the file, and gives its damage if it has any, since that would be the cause of err.
func (f *File) blame(err error) error {
	if _, unread := io.Copy(io.Discard, f.text); unread != nil {
		return damaged(unread)
	}
	return err
}

// Check reads the whole file, and fails if any of it is missing or damaged.
func (f *File) Check() error {
	return f.eachTable(func(_ Table, rows io.Reader) error {
		_, err := io.Copy(io.Discard, rows)
		return err
	})
}

// eachTable passes on each table's rows, which take must read to their end. It returns nil only for a whole file.
func (f *File) eachTable(take func(t Table, rows io.Reader) error) error {
	for _, table := range f.Tables {
		if err := take(table, &rowReader{text: f.text}); err != nil {
			return f.blame(err)
		}
	}
	if _, err := f.text.ReadByte(); err == nil {
		return damaged(errors.New("it goes on past its last table"))
	} else if !errors.Is(err, io.EOF) {
		return damaged(err)
	}
	return nil
}

// rowReader reads up to the end of one table. No row can be taken for that, since COPY doubles every backslash.
type rowReader struct {
	text          *bufio.Reader
	piece         []byte
	inRow, isDone bool
}

func (r *rowReader) Read(into []byte) (n int, err error) {
	for n < len(into) && !r.isDone {
		if len(r.piece) == 0 {
			if r.piece, err = r.text.ReadSlice('\n'); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return n, damaged(err)
			}
			if r.isDone = !r.inRow && string(r.piece) == endOfRows; r.isDone {
				break
			}
			r.inRow = err != nil
		}
		copied := copy(into[n:], r.piece)
		n, r.piece = n+copied, r.piece[copied:]
	}
	if r.isDone {
		return n, io.EOF
	}
	return n, nil
}

package picture

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"image"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/pendra/pendra/internal/refusal"
)

func samples() [][]byte {
	m, exif := photo(24, 16, 10), exifOf(binary.BigEndian, 6)
	return [][]byte{
		jpegOf(m, segment(0xe1, exifPrefix, exif), profileSegments(displayP3)),
		progressiveJPEG(8, []byte{0, 255, 255, 255}, 2, adobeCMYK, profileSegments(greyPress())),
		pngOf(m, chunk("eXIf", exif), profileChunk(adobeRGB)),
		gifOf(m.Rect.Max, m.Rect),
		webpOf(1<<5, riff("ICCP", displayP3), losslessFlat(red)),
		webpOf(0, lossyHalves),
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	frame := image.Rect(0, 0, 8, 8)
	twoFrames := gifOf(frame.Max, frame, frame)
	for code, cases := range map[refusal.Code]map[string][]byte{
		refusal.TooLong: {
			"20971521 bytes, and the limit is 20971520":                 make([]byte, MaxInputBytes+1),
			"52008000 pixels (8000 by 6501), and the limit is 52000000": pngHeader(8000, 6501),
			"4294836225 pixels":                        progressiveJPEG(65535, []byte{0}, 1),
			"the limit for a side is 65535":            pngHeader(50_000_000, 1),
			"progressive JPEG of its kind is 19500000": progressiveJPEG(5000, []byte{0, 0, 0, 0}, 1, adobeCMYK),
		},
		refusal.InvalidParameter: {
			"empty":                nil,
			"animated GIF":         twoFrames[:len(twoFrames)-4], // so the second was not decoded
			"animated PNG":         pngOf(flat(red), chunk("acTL", uint32(2), uint32(0))),
			"animated WebP":        webpOf(1<<1, riff("ANIM", make([]byte, 6))),
			"more than 48 passes":  progressiveJPEG(8, []byte{0}, maxScans+1),
			"rare kind of JPEG":    bytes.Replace(progressiveJPEG(8, []byte{0}, 1), []byte{0xff, 0xc2}, []byte{0xff, 0xca}, 1),
			"HEIC":                 []byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"),
			"AVIF":                 []byte("\x00\x00\x00\x1cftypmif1\x00\x00\x00\x00mif1avifmiaf"),
			"TIFF":                 []byte("II*\x00\x08"),
			"SVG":                  []byte(`<?xml version="1.0"?><!-- drawing --><svg/>`),
			"PDF":                  []byte("%PDF-1.7"),
			"HTML":                 []byte("\n<!DOCTYPE html><HTML><svg/>"),
			"multipart form":       be("--x\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n", pngOf(flat(red))),
			"base64":               []byte(base64.StdEncoding.EncodeToString(pngOf(flat(red)))),
			"not a JPEG, PNG, Web": []byte("photo.jpg"),
		},
	} {
		for cause, data := range cases {
			wantRefusal(t, data, code, cause)
		}
	}
	for _, whole := range samples() {
		for length := 12; length < len(whole); length += 1 + (len(whole)-length)/20 {
			wantRefusal(t, whole[:length], refusal.InvalidParameter, "cut short")
		}
	}
}

func wantRefusal(t *testing.T, data []byte, code refusal.Code, cause string) {
	t.Helper()
	_, err := Fit(t.Context(), data, Post)
	if refused, ok := errors.AsType[*refusal.Error](err); !ok || refused.Code != code || refused.Field != "image" || !strings.Contains(refused.Message, cause) {
		t.Errorf("%d bytes of %.12q gave %#v; want %s with %q", len(data), data, err, code, cause)
	}
}

func TestStatedLengthsAreNotBelieved(t *testing.T) {
	const huge = uint32(1 << 30)
	overwritten := func(data []byte, at int) []byte { return slices.Concat(data[:at], be(huge), data[at+4:]) }
	var records []byte
	for range 5000 {
		records = append(records, be("enUS", uint32(60_000), uint32(16))...)
	}
	for name, metadata := range map[string][]byte{
		"tag count":    profileChunk(overwritten(displayP3, 128)[:200]),
		"tag size":     profileChunk(overwritten(displayP3, 140)),
		"curve points": profileChunk(p3With(be("curv", uint32(0), huge))),
		"text records": profileChunk(p3With(be("mluc", uint32(0), uint32(5000), uint32(12), records))),
		"packed zeros": profileChunk(make([]byte, 64<<20)),
		"EXIF offset":  chunk("eXIf", overwritten(exifOf(binary.BigEndian, 6), 4)),
	} {
		data := pngOf(flat(red), metadata)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, decoded := fit(t, data, Post)
		runtime.ReadMemStats(&after)
		wantColour(t, decoded, 0, 0, red)
		if used := after.TotalAlloc - before.TotalAlloc; used > 32<<20 {
			t.Errorf("%s: a file of %d bytes took %d", name, len(data), used)
		}
	}
}

func TestAlteredFilesGiveAPictureOrARefusal(t *testing.T) {
	files := samples()
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Clone(files[rapid.IntRange(0, len(files)-1).Draw(t, "file")])
		for range rapid.IntRange(1, 4).Draw(t, "changes") {
			data[rapid.IntRange(0, len(data)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		}
		wantFittedOrRefused(t, data)
	})
}

func TestFitWaitsItsTurn(t *testing.T) {
	if !working.TryAcquire(MaxInputPixels - leastWeight + 1) {
		t.Fatal("an earlier call kept its turn")
	}
	defer working.Release(MaxInputPixels - leastWeight + 1)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if _, err := Fit(ctx, pngOf(flat(red)), Post); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v while others held the memory", err)
		}
	})
}

// The linker keeps the name of each function that can be called.
func TestImageMagickIsNotLinked(t *testing.T) {
	program := must(os.ReadFile(must(os.Executable())))
	linked := func(name ...string) bool { return bytes.Contains(program, []byte(strings.Join(name, "."))) }
	if !linked("kovidgoyal/imaging", "ResizeWithOpacity") {
		t.Fatal("the program does not name its functions")
	}
	if linked("imaging/magick", "OpenAll") || linked("imaging/magick", "RunMagick") {
		t.Error("something calls a loader of the imaging library, which can start ImageMagick")
	}
}

func wantFittedOrRefused(t rapid.TB, data []byte) {
	size := Size{10_000, 20, 400}
	if _, err := Fit(context.Background(), data, size); err == nil {
		fit(t, data, size)
	} else if refusal.From(err).Field != "image" {
		t.Fatalf("got %#v", err)
	}
}

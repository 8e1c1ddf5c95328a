package stream_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/asset/stream"
)

var note = stream.Format{Kind: "note", Version: 2}

func TestTheSampleStillOpens(t *testing.T) {
	payload, err := note.Read(t.Context(), nil, "testdata/sample.note")
	if err != nil || string(payload) != "hello" {
		t.Fatalf("got %q, %v", payload, err)
	}
	if file, _ := os.ReadFile("testdata/sample.note"); !bytes.Equal(note.Encode(payload), file) {
		t.Error("the same payload no longer gives the same file")
	}
}

func TestDamagedFilesAreRefusedByName(t *testing.T) {
	good := note.Encode([]byte("hello"))
	refused := func(file []byte, want error, words string) {
		t.Helper()
		_, err := note.Decode("a.note", file)
		if err == nil || want != nil && !errors.Is(err, want) || !strings.HasPrefix(err.Error(), "a.note: ") || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: got %v, want %v with %q", file, err, want, words)
		}
	}
	for n := range good {
		refused(good[:n], stream.ErrCutShort, "")
	}
	for bit := range 8 * len(good) {
		file := slices.Clone(good)
		file[bit/8] ^= 1 << (bit % 8)
		if bit/8 < 8 || bit/8 >= 32 && bit/8 < 40 { // The magic and the length.
			refused(file, nil, "")
		} else {
			refused(file, stream.ErrCorrupt, "checksum")
		}
	}
	refused(append(slices.Clone(good), 0), stream.ErrCorrupt, "")
	refused(stream.Format{Kind: "note", Version: 3}.Encode(nil), stream.ErrVersion, "newer")
	refused(stream.Format{Kind: "note", Version: 1}.Encode(nil), stream.ErrVersion, "older")
	refused(stream.Format{Kind: "song", Version: 2}.Encode(nil), stream.ErrKind, `"song"`)
	refused([]byte("RIFF"), stream.ErrKind, "did not cook")
}

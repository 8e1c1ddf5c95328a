package stream_test

import (
	"bytes"
	"testing"

	"github.com/keel/keel/asset/stream"
	"github.com/keel/keel/internal/test/assettest"
)

func FuzzDecode(f *testing.F) {
	format := stream.Format{Kind: "note", Version: 2}
	f.Add(format.Encode([]byte("hello")), "note", uint32(2))
	f.Add(format.Encode(nil)[:20], "a kind whose name is too long", uint32(3))
	f.Fuzz(func(t *testing.T, file []byte, kind string, version uint32) {
		if payload, err := format.Decode("a", file); !assettest.Refused(t, err) && !bytes.Equal(format.Encode(payload), file) {
			t.Fatalf("%q is accepted, and is not how %q is written", file, payload)
		}
		// With the right checksum, only the kind and the version decide.
		payload, err := format.Decode("a", stream.Format{Kind: kind, Version: version}.Encode(file))
		if refused := assettest.Refused(t, err); refused && kind == "note" && version == 2 || !refused && (version != 2 || !bytes.Equal(payload, file)) {
			t.Fatalf("version %d of %q gave %q, %v", version, kind, payload, err)
		}
	})
}

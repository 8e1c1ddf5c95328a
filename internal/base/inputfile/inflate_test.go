package inputfile

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestInflateMeasuresALongStreamFirst(t *testing.T) {
	const limit = trustedBytes + 1<<20
	want := bytes.Repeat([]byte("0123456789abcdef"), limit/16)
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	if _, err := w.Write(want); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot deflate")
	}
	if got, err := Inflate(t.Context(), packed.Bytes(), limit); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
	if _, err := Inflate(t.Context(), packed.Bytes(), trustedBytes); fmt.Sprint(err) != "it is over 32 MiB" {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := Inflate(t.Context(), packed.Bytes()[:100], limit); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("cut off: %v", err)
	}
}

package stream_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/keel/keel/asset/stream"
)

func text(payload []byte) (string, error) { return string(payload), nil }

type slow struct{ files fstest.MapFS }

func (s slow) Open(name string) (fs.File, error) {
	time.Sleep(time.Second)
	return s.files.Open(name)
}

func TestAFileIsSharedAndLeavesWithItsLastHolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := stream.NewCache(slow{fstest.MapFS{"a": {Data: note.Encode([]byte("hello"))}}}, note, text)
		start := time.Now()
		a, b := cache.Acquire("a"), cache.Acquire("a")
		if _, err := a.Get(); !errors.Is(err, stream.ErrLoading) || time.Since(start) != 0 {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		a.Release()
		a.Release()
		if got, err := b.Wait(t.Context()); got != "hello" || cache.Stats() != (stream.Stats{Files: 1, Bytes: 5, PeakBytes: 5, Loads: 1}) {
			t.Errorf("got %q, %v and %+v", got, err, cache.Stats())
		}
		b.Release()
		if _, err := b.Wait(t.Context()); !errors.Is(err, stream.ErrReleased) {
			t.Errorf("once released, got %v", err)
		}
		late := cache.Acquire("a")
		time.Sleep(time.Millisecond)
		late.Release() // While it loads.
		time.Sleep(time.Minute)
		if got := cache.Stats(); got != (stream.Stats{PeakBytes: 5, Loads: 2}) {
			t.Errorf("at the end: %+v", got)
		}
	})
}

func TestAFailedFileIsReadAgain(t *testing.T) {
	good := note.Encode([]byte("hello"))
	files := fstest.MapFS{"a": {Data: good[:42]}}
	cache := stream.NewCache(files, note, text)
	failed := cache.Acquire("a")
	if _, err := failed.Wait(t.Context()); !errors.Is(err, stream.ErrCutShort) {
		t.Fatalf("got %v", err)
	}
	files["a"].Data = good
	got, err := cache.Acquire("a").Wait(t.Context())
	failed.Release()
	if got != "hello" || cache.Stats().Files != 1 {
		t.Errorf("got %q, %v and %+v", got, err, cache.Stats())
	}
}

func ExampleCache() {
	format := stream.Format{Kind: "note", Version: 2}
	notes := stream.NewCache(nil, format, func(payload []byte) (string, error) { return string(payload), nil })
	handle := notes.Acquire("testdata/sample.note")
	defer handle.Release()
	fmt.Println(handle.Wait(context.Background())) // A frame calls Get instead.
	// Output: hello <nil>
}

package dialog

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/keel/keel/internal/test/assettest"
)

// FuzzSource cooks a package and a face's table.
func FuzzSource(f *testing.F) {
	f.Add("[character]\nbanks = 2\nrate = 2000\nline = [{event = 'e', wav = 'a.wav', face = 'a.csv', subtitle = 'Hi'}]", "time,jaw\n0,0\n0.5,1\n")
	f.Add("[script]\nbatch_seconds = 0.1\n[[script.line]]\nspeaker = 'a'\nwav = 'a.wav'\npause = 0.5", "time;jaw\n0;0,5\n")
	f.Fuzz(func(t *testing.T, text, table string) {
		if face, err := parseFace([]byte(table)); !assettest.Refused(t, err) && (!face.valid() || !slices.IsSorted(face.Times)) {
			t.Fatalf("the face is %+v", face)
		}
		if assettest.LeavesFolder(text) {
			return
		}
		files, err := cooked(t, map[string]string{"a.toml": text, "a.csv": table, "a.wav": level(1, 4)})
		if !assettest.Refused(t, err) && bankBytes(files) > 0 {
			open(t, files)
		}
	})
}

// FuzzCooked plays a table of contents and a bank, whose checksums are right.
func FuzzCooked(f *testing.F) {
	f.Add(`{"rate":1000,"events":{"e":2},"banks":["a","b"]}`,
		`[{"number":0,"event":"e","samples":2,"pause":3,"face":{"targets":["jaw"],"times":[0,1],"weights":[0,1]}},{"number":1,"event":"e","samples":1}]`, []byte("aabbcc"))
	f.Fuzz(func(t *testing.T, table, index string, pcm []byte) {
		contents := &fstest.MapFile{Data: contentsFormat.Encode([]byte(table))}
		bank := &fstest.MapFile{Data: bankFormat.Encode(slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(index))), []byte(index), pcm))}
		m, err := Open(fstest.MapFS{charactersFolder + "/c.toc": contents, scriptsFolder + "/s.toc": contents, "a": bank, "b": bank}, Options{})
		if assettest.Refused(t, err) {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond) // A bad bank is tried again.
		defer cancel()
		s, err := m.Speaker("c")
		must(t, err)
		defer s.Close()
		script, err := m.Script("s")
		must(t, err)
		defer script.Close()
		if assettest.Refused(t, s.Wait(ctx)) || assettest.Refused(t, script.Wait(ctx)) {
			return
		}
		for _, v := range []*Voice{s.Say("e"), s.Say("e"), s.Say("e"), script.Play()} {
			for i := 0; v != nil && i < 8; i++ {
				if line, ok := v.Line(); ok {
					line.Weight("jaw")
				}
				if n := v.Read(make([]float32, 2)); n < 0 || n > 2 {
					t.Fatalf("read %d of 2 samples", n)
				}
			}
		}
	})
}

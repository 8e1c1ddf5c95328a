package dialog

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/stream"
)

func TestEveryBankAnswersEveryEventAndNoLineIsLost(t *testing.T) {
	for most := 1; most <= 9; most++ {
		for count := 1; count <= 12; count++ {
			lines, banks := make([]bankLine, count), make([][]bankLine, most)
			for i := range lines {
				lines[i].Number = i
			}
			distribute(lines, banks)
			dealt := map[int]bool{}
			for i, b := range banks {
				if len(b) == 0 || count > 2 && most > 1 && b[0].Number == banks[(i+1)%most][0].Number {
					t.Fatalf("%d lines in %d banks: %v", count, most, banks)
				}
				for _, line := range b {
					dealt[line.Number] = true
				}
			}
			if len(dealt) != count {
				t.Errorf("%d lines in %d banks: %v", count, most, banks)
			}
		}
	}
}

func TestLinesAreStrippedFromTheirPackage(t *testing.T) {
	var left map[string]any
	_, err := cooked(t, map[string]string{"a.wav": level(1, 5), "a.toml": "[character]\nhealth = 3\nline = [{event = 'hit', wav = 'a.wav'}]"},
		cook.Helper{Cook: func(o *cook.Object) *cook.Recipe {
			if o.Kind == "character" {
				left = o.Fields
			}
			return nil
		}})
	if diff := cmp.Diff(map[string]any{"health": int64(3)}, left); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestTwoCooksGiveTheSameBytes(t *testing.T) {
	a, err := cooked(t, cast(2, 5, 3, 1))
	must(t, err)
	b, _ := cooked(t, cast(2, 5, 3, 1))
	if diff := cmp.Diff(a, b); diff != "" {
		t.Error(diff)
	}
}

func TestBadSourcesAreRefusedByName(t *testing.T) {
	for source, want := range map[string]string{
		"[character]\nline = [{wav = 'a.wav'}]":                     "line 1 has no event",
		"[character]\nline = [{event = 'e'}]":                       "line 1: it has no wav",
		"[character]\nline = []":                                    "it has no line",
		"[character]\nline = [{event = 'e', wave = 'a.wav'}]":       `wave"`,
		"[script]\nline = [{wav = 'a.toml'}]":                       "a.toml: it is not a WAV file",
		"[script]\nline = [{wav = 'cut.wav'}]":                      "cut.wav: the file is cut short",
		"[script]\nline = [{wav = 'empty.wav'}]":                    "empty.wav: it has no samples",
		"[script]\nline = [{wav = 'a.wav', pause = -1}]":            "pause is -1",
		"[script]\nline = [{wav = 'a.wav', face = 'back.csv'}]":     "back.csv: row 3: its time is no later",
		"[script]\nrate = 48\nline = [{wav = 'a.wav'}]":             "rate is 48",
		"[script]\nbatch_seconds = nan\nline = [{wav = 'a.wav'}]":   "batch_seconds is NaN",
		"[script]\nname = 'act 1/2'\nline = [{wav = 'a.wav'}]":      "cannot hold",
		"[character]\nbanks = -1\nline = [{event = 'e', wav = ''}]": "banks is -1",
	} {
		_, err := cooked(t, map[string]string{
			"a.toml": source, "a.wav": level(1, 5), "cut.wav": level(1, 5)[:50], "empty.wav": level(1, 0), "back.csv": "time,jaw\n1,0\n1,1",
		})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "a.toml: ") {
			t.Errorf("%q: got %v, want %s", source, err, want)
		}
	}
}

func TestTheSampleStillOpens(t *testing.T) {
	voice := speaker(t, open(t, os.DirFS("testdata/cooked")), "guard").Say("alert")
	samples := make([]float32, 8)
	voice.Read(samples)
	line, _ := voice.Line()
	if samples[4] < 0.49 || samples[4] > 0.51 || voice.Rate() != 8000 || line.Subtitle != "Who goes there?" || line.Duration != 4*time.Millisecond {
		t.Errorf("got %v at %d Hz, and %+v", samples, voice.Rate(), line)
	}
	if jaw, other := line.Weight("jawOpen"), line.Weight("smile"); jaw != 0.5 || other != 0 { // Halfway from 0 to 1.
		t.Errorf("the weights are %v and %v", jaw, other)
	}
}

func TestDamagedFilesAreRefusedByName(t *testing.T) {
	good := inMemory(t, "testdata/cooked")
	for name, file := range good {
		if !strings.HasPrefix(name, charactersFolder) {
			continue
		}
		format := map[bool]stream.Format{true: bankFormat, false: contentsFormat}[strings.HasSuffix(name, ".bank")]
		payload, _ := format.Decode(name, file.Data)
		for i, damage := range []struct {
			data []byte
			want error
		}{
			{file.Data[:len(file.Data)-1], stream.ErrCutShort},
			{slices.Concat(file.Data[:50], []byte{^file.Data[50]}, file.Data[51:]), stream.ErrCorrupt},
			{format.Encode(payload[:len(payload)-1]), stream.ErrCorrupt},
			{stream.Format{Kind: format.Kind, Version: 2}.Encode(payload), stream.ErrVersion},
		} {
			files := maps.Clone(good)
			files[name] = &fstest.MapFile{Data: damage.data}
			m, err := Open(files, Options{})
			if err == nil {
				s, _ := m.Speaker("guard")
				err = s.Wait(t.Context())
			}
			if !errors.Is(err, damage.want) || !strings.HasPrefix(fmt.Sprint(err), name) {
				t.Errorf("%s, damage %d: got %v, want %v", name, i, err, damage.want)
			}
		}
	}
}

func TestFacesReadAsSpreadsheetsSaveThem(t *testing.T) {
	for _, text := range []string{
		"time,jaw\n0,0\n0.5,1", "\ufeffTime , jaw \r\n0,0\r\n0.5,1,\r\n,\r\n", "Take 2\n\ntime;jaw\n0;0\n0,5;1\n", "time\tjaw\r0\t0\r0.5\t1\r",
	} {
		if got, err := parseFace([]byte(text)); fmt.Sprint(got, err) != "&{[jaw] [0 0.5] [0 1]} <nil>" {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestAFacesTimeMayBeInAnyColumn(t *testing.T) {
	for _, text := range []string{
		"jaw,time\n0,0\n1,0.5", "Frame,Time,jaw\n1,0,0\n16,0.5,1", ",time,jaw\n0,0,0\n1,0.5,1", "Take 2\nseconds;jaw\n0;0\n0,5;1", "Time (s),jaw\n0,0\n0.5,1",
	} {
		if got, err := parseFace([]byte(text)); fmt.Sprint(got, err) != "&{[jaw] [0 0.5] [0 1]} <nil>" {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestFacesThatWouldBeMisreadAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"time,m\xe2choire\n0,0": "not UTF-8", "time,jaw,jaw\n0,0,1": `two columns are named "jaw"`, "frame,jaw\n0,0": "with time in seconds",
	} {
		if _, err := parseFace([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestASlipDoesNotPassForAGamesKey(t *testing.T) {
	const lines = "[{event = 'e', wav = 'a.wav'}]\n"
	for keys, want := range map[string]string{
		"lines = " + lines:                                                       `"lines"; did you mean "line"`,
		"Line = " + lines:                                                        `"Line"; did you mean "line"`,
		"line = " + lines + "says = " + lines:                                    `"says"; did you mean "line"`,
		"line = " + lines + "bank = 2":                                           `"bank"; did you mean "banks"`,
		"line = " + lines + "rtae = 8000":                                        `"rtae"; did you mean "rate"`,
		"line = " + lines + "sample_rate = 8000":                                 `"sample_rate"; did you mean "rate"`,
		"[[line]]\nevent = 'e'\nwav = 'a.wav'":                                   "write [[character.line]]",
		"line = " + lines + "life = 9\nrace = 'elf'\nrank = 2\nfire_rate = 1200": "<nil>",
	} {
		_, err := cooked(t, map[string]string{"a.toml": "[character]\n" + keys, "a.wav": level(1, 5)})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", keys, err, want)
		}
	}
}

func TestResamplingCannotOutgrowTheLimit(t *testing.T) {
	_, err := cooked(t, map[string]string{"a.toml": "[script]\nrate = 768000\nline = [{wav = 'a.wav'}]", "a.wav": level(1, 175*testRate)})
	if !strings.Contains(fmt.Sprint(err), "over 134217728 samples") {
		t.Error(err)
	}
}

package wav

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func read(t testing.TB, name string) []byte {
	file, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func tone(hertz float64, rate, i int) float64 {
	return 0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate))
}

// FFmpeg wrote each file in testdata: 32 samples of 500 Hz at half scale.
func TestFilesReadAsEditorsSaveThem(t *testing.T) {
	files := map[string][]byte{}
	names, _ := filepath.Glob("testdata/*.wav")
	for _, name := range names {
		files[name] = read(t, name)
	}
	plain := files["testdata/s16.wav"]
	files["odd chunk"] = slices.Concat(plain[:12], []byte("JUNK\x03\x00\x00\x00abc\x00"), plain[12:])
	files["unpadded chunk"] = slices.Concat(plain[:12], []byte("JUNK\x03\x00\x00\x00abc"), plain[12:])
	files["tag at the end"] = slices.Concat(plain, []byte("id3 \xff\x00\x00\x00cut"))
	files["format last"] = slices.Concat(plain[:12], plain[36:], plain[12:36])
	for name, file := range files {
		sound, err := Decode(file)
		if err != nil || sound.Rate != 8000 || len(sound.Samples) != 32 {
			t.Fatalf("%s: %d samples at %d Hz, %v", name, len(sound.Samples), sound.Rate, err)
		}
		bits := map[string]float64{"u8": 8, "s2": 24, "s3": 24, "f3": 24, "f6": 24}[filepath.Base(name)[:2]]
		if bits == 0 {
			bits = 16
		}
		for i, got := range sound.Samples {
			if want := tone(500, 8000, i); math.Abs(float64(got)-want) > math.Exp2(1-bits) {
				t.Errorf("%s: sample %d is %v, want %v", name, i, got, want)
			}
		}
	}
}

func TestDamageIsAnErrorAndNeverAPanic(t *testing.T) {
	for _, name := range []string{"s24-extensible", "rf64", "f64"} {
		file := read(t, "testdata/"+name+".wav")
		for n := range file {
			if _, err := Decode(file[:n]); err == nil {
				t.Errorf("%s, cut to %d bytes, was read", name, n)
			}
			for _, value := range []byte{0, 1, 0x7f, 0xff} {
				_, _ = Decode(slices.Concat(file[:n], []byte{value}, file[n+1:]))
			}
		}
	}
	if _, err := Decode(read(t, "testdata/mulaw.refused")); err == nil || !strings.Contains(err.Error(), "compressed") {
		t.Errorf("µ-law: %v", err)
	}
}

func TestResamplingKeepsWhatFitsAndDropsTheRest(t *testing.T) {
	for _, c := range []struct {
		from, to    int
		hertz, gain float64
	}{{22050, 48000, 3000, 1}, {48000, 16000, 3000, 1}, {48000, 16000, 9000, 0}} {
		sound := Sound{c.from, make([]float32, c.from/50)}
		for i := range sound.Samples {
			sound.Samples[i] = float32(tone(c.hertz, c.from, i))
		}
		out := sound.Resample(c.to).Samples
		if len(out) != c.to/50 {
			t.Errorf("%v: %d samples", c, len(out))
		}
		for i := 50; i < len(out)-50; i++ {
			if want := c.gain * tone(c.hertz, c.to, i); math.Abs(float64(out[i])-want) > 1e-3 {
				t.Fatalf("%v: sample %d is %v, want %v", c, i, out[i], want)
			}
		}
	}
}

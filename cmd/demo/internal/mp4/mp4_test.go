package mp4

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/test/slow"
)

const side = 64

// halves is a frame with one colour above another.
func halves(top, bottom color.Color) *image.RGBA64 {
	m := image.NewRGBA64(image.Rect(0, 0, side, side))
	draw.Draw(m, m.Rect, image.NewUniform(bottom), image.Point{}, draw.Src)
	draw.Draw(m, image.Rect(0, 0, side, side/2), image.NewUniform(top), image.Point{}, draw.Src)
	return m
}

func pq(nits float64) uint16 { return uint16(math.Round(hdr.EncodePQ(nits) * math.MaxUint16)) }

func record(t *testing.T, path string, f Format, frames ...*image.RGBA64) (reached int) {
	t.Helper()
	w, err := Create(t.Context(), path, f)
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	for _, frame := range frames {
		if err := w.Add(frame); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Finish(t.Context(), func(frames int) { reached = frames }); err != nil {
		t.Fatal(err)
	}
	return reached
}

func output(t *testing.T, command, path, more string) []byte {
	t.Helper()
	words := append(append(strings.Fields(command), "-v", "error", "-i", "file:"+path), strings.Fields(more)...)
	out, err := exec.Command(words[0], words[1:]...).Output()
	if err != nil {
		t.Fatal(words, err)
	}
	return out
}

func wantProbed(t *testing.T, path, lines string) {
	t.Helper()
	got := string(output(t, "ffprobe -show_streams -show_frames", path, ""))
	for line := range strings.FieldsSeq(lines) {
		if !strings.Contains(got, "\n"+line+"\n") {
			t.Errorf("ffprobe does not say %s", line)
		}
	}
}

// wantCodes compares Y', Cb and Cr amid the first frame's top and bottom halves, within one code.
func wantCodes(t *testing.T, path string, bytesEach int, want [2][3]int) {
	t.Helper()
	raw := output(t, "ffmpeg", path, "-frames:v 1 -f rawvideo pipe:1")
	for half, y := range []int{side / 4, side * 3 / 4} {
		chroma := side*side + y/2*side/2 + side/4
		for plane, at := range []int{y*side + side/2, chroma, chroma + side*side/4} {
			got := int(raw[at])
			if bytesEach == 2 {
				got = int(binary.LittleEndian.Uint16(raw[2*at:]))
			}
			if miss := got - want[half][plane]; miss < -1 || miss > 1 {
				t.Errorf("plane %d of half %d is %d, want %d", plane, half, got, want[half][plane])
			}
		}
	}
}

func TestHDR10(t *testing.T) {
	slow.Test(t)
	path := filepath.Join(t.TempDir(), "clip.pq.mp4")
	paper, red := color.Gray16{pq(203)}, color.RGBA64{R: pq(1000), A: math.MaxUint16}
	reached := record(t, path, Format{side, side, 24, 1200}, halves(paper, red), halves(color.Gray16{pq(1100)}, color.Gray16{pq(300)}), halves(paper, paper))
	wantProbed(t, path, `codec_name=hevc pix_fmt=yuv420p10le color_range=tv color_space=bt2020nc color_primaries=bt2020
		color_transfer=smpte2084 chroma_location=topleft nb_frames=3 r_frame_rate=24/1 red_x=35400/50000 max_luminance=12000000/10000 max_content=1100 max_average=700`)
	// 203 nits is 58.07% of ST 2084's range, and 1000 nits 75.18%.
	wantCodes(t, path, 2, [2][3]int{{573, 512, 512}, {237, 418, 849}})
	if reached != 3 {
		t.Errorf("progress reached %d of 3 frames", reached)
	}
}

// One blue pixel has a Cb of 512 + 448. A sample that lies on it takes a quarter of that rise. In
// an odd row it is midway between two samples, which take an eighth each.
func TestHDR10ChromaIsSitedTopLeft(t *testing.T) {
	for row, want := range map[int][2]int{2: {512, 624}, 1: {568, 568}} {
		frame := image.NewRGBA64(image.Rect(0, 0, 4, 4))
		frame.SetRGBA64(2, row, color.RGBA64{B: math.MaxUint16})
		cb := hdr10.appendPlanes(nil, frame)[2*16:]
		if got := [2]int{int(binary.LittleEndian.Uint16(cb[2:])), int(binary.LittleEndian.Uint16(cb[6:]))}; got != want {
			t.Errorf("with blue in row %d, Cb in rows 0 and 2 is %v, want %v", row, got, want)
		}
	}
}

func TestSDRUnderAnAwkwardName(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "-y:take %d.mp4"
	frame := halves(color.Gray{128}, color.RGBA{R: 255, A: 255})
	record(t, path, Format{side, side, 29.97, 0}, frame, frame)
	wantProbed(t, path, `codec_name=h264 pix_fmt=yuv420p color_range=tv color_space=bt709 color_primaries=bt709 color_transfer=bt709 chroma_location=left nb_frames=2`)
	wantCodes(t, path, 1, [2][3]int{{126, 128, 128}, {63, 102, 240}})
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAFailureLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("clip.mp4", []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	w, err := Create(t.Context(), "clip.mp4", Format{side, side, -1, 0})
	if err != nil {
		t.Fatal(err)
	}
	err = w.Finish(t.Context(), nil)
	w.Close()
	if text := fmt.Sprint(err); !strings.HasPrefix(text, "clip.mp4: ffmpeg failed: ") || !strings.Contains(text, "rate") || strings.Contains(text, "\n") {
		t.Errorf("got %v", err)
	}
	entries, _ := os.ReadDir(".")
	if kept, _ := os.ReadFile("clip.mp4"); string(kept) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, and the folder %v", kept, entries)
	}
}

func TestAMissingFFmpegIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := Create(t.Context(), "clip.mp4", Format{side, side, 30, 0}); !strings.HasPrefix(fmt.Sprint(err), "clip.mp4: a video needs ffmpeg") {
		t.Errorf("got %v", err)
	}
}

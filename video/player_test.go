package video

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/keel/keel/internal/test/slow"
)

// record writes 30 frames of 64x32, at 30 a second. Frame n has a red of 8n, a green of 100 and a blue of 200.
func record(t *testing.T, path, options string) {
	t.Helper()
	args := "-v error -f lavfi -i nullsrc=s=64x32:r=30:d=1,format=gbrp,geq=r=8*N:g=100:b=200 " + options
	if out, err := exec.Command("ffmpeg", append(strings.Fields(args), "file:"+path)...).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
}

const bt709 = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709 -qp 0 -movflags +faststart"

func open(t *testing.T, ctx context.Context, path string, o Options) *Player {
	t.Helper()
	p, err := Open(ctx, path, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func wantFrame(t *testing.T, p *Player, frame int) {
	t.Helper()
	got := p.Picture().NRGBAAt(40, 20)
	for i, miss := range []int{int(got.R) - 8*frame, int(got.G) - 100, int(got.B) - 200, int(got.A) - 255} {
		if miss < -3 || miss > 3 {
			t.Fatalf("frame %d is %v, whose channel %d is off by %d", frame, got, i, miss)
		}
	}
}

func TestPlayback(t *testing.T) {
	t.Chdir(t.TempDir())
	const path = "-i concat:take %d; $(x).mp4"
	record(t, path, bt709)

	t.Run("every frame shows twice at 60 Hz", func(t *testing.T) {
		p := open(t, t.Context(), path, Options{Wait: true, Ahead: 2})
		for tick := 1; tick <= 60; tick++ {
			changed, err := p.Advance(time.Second / 60)
			if err != nil || changed != (tick%2 == 0 && tick < 60) || p.Done() != (tick == 60) {
				t.Fatalf("tick %d: changed %v, done %v, %v", tick, changed, p.Done(), err)
			}
			wantFrame(t, p, min(tick/2, 29))
		}
		if p.Stats() != (Stats{Shown: 30}) || p.Rate() != 30 {
			t.Errorf("%+v at %v", p.Stats(), p.Rate())
		}
	})
	t.Run("a hitch drops frames, and nothing allocates", func(t *testing.T) {
		p := open(t, t.Context(), path, Options{Ahead: 20})
		_, _ = p.Advance(5 * time.Second / 30)
		if wantFrame(t, p, 5); p.Stats() != (Stats{Shown: 2, Dropped: 4}) {
			t.Errorf("%+v", p.Stats())
		}
		if allocs := testing.AllocsPerRun(9, func() { _, _ = p.Advance(time.Second / 30) }); allocs != 0 {
			t.Errorf("%v allocations", allocs)
		}
		wantFrame(t, p, 15)
	})
	t.Run("a cancel ends it", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		p := open(t, ctx, path, Options{Wait: true, Ahead: 1})
		cancel()
		if _, err := p.Advance(time.Hour); !errors.Is(err, context.Canceled) || !p.Done() {
			t.Errorf("got %v", err)
		}
	})
}

func TestALateFrameIsNotWaitedFor(t *testing.T) {
	p := &Player{source: &source{frames: 1, seconds: 1}, decoded: make(chan []byte), stats: Stats{Shown: 1}}
	if changed, err := p.Advance(time.Second); changed || err != nil || p.Done() || p.Stats().Stalls != 1 {
		t.Errorf("changed %v, %v, %+v", changed, err, p.Stats())
	}
}

func TestFitKeepsTheShape(t *testing.T) {
	t.Chdir(t.TempDir())
	record(t, "wide.mkv", "-vf setsar=2 -frames:v 1 -c:v ffv1")
	p := open(t, t.Context(), "wide.mkv", Options{})
	for screen, want := range map[image.Rectangle]image.Rectangle{
		image.Rect(0, 0, 400, 300): image.Rect(0, 100, 400, 200), image.Rect(10, 0, 1010, 100): image.Rect(310, 0, 710, 100),
	} {
		if got := p.Fit(screen); got != want {
			t.Errorf("in %v: got %v, want %v", screen, got, want)
		}
	}
}

func TestBadInput(t *testing.T) {
	t.Chdir(t.TempDir())
	record(t, "good.mp4", bt709)
	good, _ := os.ReadFile("good.mp4")
	for name, data := range map[string]string{
		"empty.mp4": "", "text.mp4": "not a video", "cut.mp4": string(good[:len(good)-200]), "list.mp4": "ffconcat version 1.0\nfile good.mp4\n",
	} {
		if err := os.WriteFile(name, []byte(data), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	wantError := func(path string, o Options, want string) {
		t.Helper()
		o.Wait = true
		p, err := Open(t.Context(), path, o)
		if err == nil {
			_, err = p.Advance(time.Hour)
			p.Close()
		}
		if text := fmt.Sprint(err); !strings.HasPrefix(text, path+": "+want) || strings.ContainsAny(text, "\n@") {
			t.Errorf("got %v, want %s: %s", err, path, want)
		}
	}
	wantError("absent.mp4", Options{}, "no such file")
	wantError("empty.mp4", Options{}, "ffmpeg cannot decode it: ")
	wantError("text.mp4", Options{}, "ffmpeg cannot decode it: ")
	wantError("cut.mp4", Options{}, "ffmpeg cannot decode it: ")
	wantError("list.mp4", Options{}, "it is not a kind of video")
	wantError("good.mp4", Options{Ahead: -1}, "Ahead is -1")
	wantError("good.mp4", Options{FFmpeg: "./absent"}, "ffmpeg does not run")
	t.Setenv("PATH", t.TempDir())
	wantError("good.mp4", Options{}, "a video needs ffmpeg, which is not on PATH")
}

func TestAnUntaggedVideoTakesTheMatrixOfItsSize(t *testing.T) {
	slow.Test(t)
	t.Chdir(t.TempDir())
	for i, c := range []struct{ size, matrix, tag string }{
		{"1280:720", "bt709", "unknown"},
		{"1280:536", "bt709", "unknown"},
		{"720:1280", "bt709", "unknown"},
		{"720:576", "bt601", "unknown"},
		{"480:640", "bt601", "unknown"},
		{"1280:720", "bt601", "smpte170m"},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			path := fmt.Sprint(i, ".mp4")
			record(t, path, fmt.Sprintf("-frames:v 1 -vf scale=%s:out_color_matrix=%s,format=yuv420p,setparams=colorspace=%s -qp 0 -preset ultrafast", c.size, c.matrix, c.tag))
			wantFrame(t, open(t, t.Context(), path, Options{}), 0)
		})
	}
}

func TestHDRIsToneMapped(t *testing.T) {
	t.Chdir(t.TempDir())
	// The usual picture, with its white at 203 nits. Only its blue is over the half of white that is kept as it is.
	const convert = "-frames:v 1 -c:v ffv1 -vf setparams=colorspace=gbr:color_trc=iec61966-2-1:color_primaries=bt709," +
		"zscale=t=linear,format=gbrpf32le,zscale=t=%s:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le%s"
	for i, c := range [][2]string{{"smpte2084", ""}, {"arib-std-b67", ""}, {"smpte2084", ",setparams=colorspace=unknown:color_primaries=unknown"}} {
		path := fmt.Sprint(i, ".mkv")
		record(t, path, fmt.Sprintf(convert, c[0], c[1]))
		wantFrame(t, open(t, t.Context(), path, Options{}), 0)
	}

	// Greys of 400 and 800 nits, as PQ codes, stay apart and under white.
	record(t, "bright.mkv", "-frames:v 1 -c:v ffv1 -vf format=yuv420p10le,geq=lum='636+66*gte(X,32)':cb=512:cr=512,setparams=color_trc=smpte2084")
	picture := open(t, t.Context(), "bright.mkv", Options{}).Picture()
	if dim, bright := picture.NRGBAAt(8, 8).G, picture.NRGBAAt(56, 8).G; dim < 230 || bright < dim+5 || bright == 255 {
		t.Errorf("400 and 800 nits are shown as %d and %d", dim, bright)
	}
}

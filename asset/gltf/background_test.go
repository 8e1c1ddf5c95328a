package gltf

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/keel/keel/asset/internal/imagefile"
)

// hall has a model whose buffer and image are files of their own.
func hall(imageURI string) fstest.MapFS {
	f := pictured(imageURI)
	return fstest.MapFS{
		"level/hall.gltf":        {Data: []byte(f.text(`,"uri":"hall.bin"`))},
		"level/hall.bin":         {Data: f.bin},
		"level/wood/old oak.png": {Data: encodePNG(image.NewGray(image.Rect(0, 0, 3, 1)))},
		"pine.png":               {Data: encodePNG(image.NewGray(image.Rect(0, 0, 5, 1)))},
	}
}

func TestLoadFromAnFS(t *testing.T) {
	s, err := Options{FS: hall(`wood\old%20oak.png`)}.Load("./level/hall.gltf")
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "positions", first(s).Positions, first(triangle().load(t)).Positions)
	wantNear(t, "image", first(s).Material.EmissiveMap.Image.Rect.Dx(), 3)
	wantNear(t, "files", s.Files, []string{"./level/hall.gltf", "level/hall.bin", "level/wood/old oak.png"})
}

func TestAModelStaysWithinItsFS(t *testing.T) {
	onDisk := write(t, t.TempDir()+"/ash.png", encodePNG(image.NewGray(image.Rect(0, 0, 1, 1))))
	for _, c := range []struct {
		uri          string
		allowOutside bool
		want         string
	}{
		{"../pine.png", true, "<nil>"},
		{"../pine.png", false, "outside the model's folder"},
		{"../../pine.png", true, "outside the fs.FS"},
		{onDisk, true, "outside the fs.FS"},
		{"wood", false, "it is a folder"},
		{"elm.png", false, `level/hall.gltf: image "elm.png": ` + fs.ErrNotExist.Error()},
	} {
		if _, err := (Options{FS: hall(c.uri), AllowOutside: c.allowOutside}).Load("level/hall.gltf"); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// watched tells of each file that is opened.
type watched struct {
	fs.FS
	opened func()
}

func (w watched) Open(name string) (fs.File, error) {
	w.opened()
	return w.FS.Open(name)
}

func TestCancellingAtAnyMomentStopsTheLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // It fails if a goroutine is left.
		for moment := 1; ; moment++ {
			ctx, cancel := context.WithCancel(t.Context())
			var shares []float64
			moments := 0
			tick := func() {
				if moments++; moments == moment {
					cancel()
				}
			}
			s, err := Options{FS: watched{hall("wood/old oak.png"), tick}, Progress: func(done float64) {
				if shares = append(shares, done); done < 1 {
					tick()
				}
			}}.LoadContext(ctx, "level/hall.gltf")
			cancel()
			if moments < moment {
				if err != nil || len(shares) != 3 || !slices.IsSorted(shares) || shares[0] <= 0 || shares[2] != 1 {
					t.Errorf("left alone: progress %v, and %v", shares, err)
				}
				return
			}
			if s != nil || !errors.Is(err, context.Canceled) || slices.Contains(shares, 1) || moments > moment+1 {
				t.Errorf("cancelled at moment %d, it went on to %d: progress %v, and %v", moment, moments, shares, err)
			}
		}
	})
}

func TestWorkersAreBounded(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []struct{ cores, asked, want int }{{8, 3, 3}, {8, 0, 6}, {4, 0, 4}} {
		runtime.GOMAXPROCS(c.cores)
		synctest.Test(t, func(t *testing.T) {
			gate, started := make(chan bool), make(chan bool, 20)
			l := loader{ctx: t.Context(), options: Options{Workers: c.asked}}
			l.jobs = slices.Repeat([]job{{run: func() error { started <- true; <-gate; return nil }}}, 20)
			go func() { _ = l.runJobs() }()
			synctest.Wait()
			wantNear(t, fmt.Sprintf("at work with %+v", c), len(started), c.want)
			close(gate)
		})
	}
}

func TestCancellingStopsAnImagesDecoding(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := imagefile.Decode(ctx, new(image.NRGBA), hall("")["pine.png"].Data); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

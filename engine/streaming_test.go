package engine

import (
	"errors"
	"image"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/bc7"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// gallery is walls that stand far apart. From the front, each shows a texel of its own image in a pixel.
type gallery struct {
	shot
	images  []*image.NRGBA
	decodes atomic.Int32
	damaged atomic.Bool
}

// Each of the gallery's images takes 1.33 MiB, so this holds two of them whole.
const tightBudget, tightBytes = "texture-memory-mib=4", 4 << 20

// The walls, by how they show their image.
const (
	opaqueWall = iota
	tiledWall
	blendedWall
	decalWall
	editedWall
	walls
)

func newGallery() *gallery {
	g := &gallery{shot: shot{world: uniform(1)}}
	for wall := range walls {
		texels := checkerboard(512, 1+wall%2)
		bare := &image.NRGBA{Rect: texels.Rect}
		m, x := matte(grey(1)), 100*float32(wall)
		m.BaseColorMap = scene.Map{Image: bare, Source: &scene.ImageSource{Image: bare, Decode: func() (*image.NRGBA, error) {
			if g.decodes.Add(1); g.damaged.Load() {
				return nil, errors.New("the disc is scratched")
			}
			return texels, nil
		}}}
		side := float32(32)
		switch wall {
		case tiledWall: // Without its transform, a quarter of the size would do.
			m.BaseColorMap.Transform, side = mgl32.Scale2D(0.25, 0.25), 8
		case blendedWall:
			m.AlphaMode = scene.AlphaBlend
		case decalWall:
			g.world.Add(scene.Node{Decal: m, Transform: mgl32.Translate3D(x, 0, 0).Mul4(mgl32.Scale3D(side, side, 1))})
			m = matte(grey(1))
		case editedWall:
			m.BaseColorMap = scene.Map{Image: texels}
		}
		place(g.world, m, card(side, side), x, 0, 0)
		if g.images = append(g.images, m.BaseColorMap.Image); wall == editedWall {
			place(g.world, m, card(side, side), 0, 0, -1) // The first wall hides this.
		}
	}
	return g
}

func facing(wall int) scene.Camera {
	x := 100 * float32(wall)
	return scene.Camera{Eye: vec3{x, 0, 10}, Target: vec3{x, 0, 0}, OrthoHeight: 4.5}
}

func (g *gallery) of(wall int, changes ...string) shot {
	s := g.using(plain(changes...))
	s.camera = facing(wall)
	return s
}

// render draws one more frame, and checks the budget.
func (g *gallery) render(t *testing.T, wall int) {
	t.Helper()
	must(shared.Render(g.world, facing(wall), step))
	if held := shared.passes.Scene.Assets().TextureBytes(); held > tightBytes {
		t.Fatalf("textures hold %d bytes", held)
	}
}

func showsNow(want *hdr.Image) bool { return psnr(must(shared.Linear()), want) > 60 }

func TestTexturesStreamWithinTheirBudget(t *testing.T) {
	slow.Test(t)
	g := newGallery()
	var sharp [walls]*hdr.Image
	for wall := range walls {
		sharp[wall] = g.of(wall).draw(t)
	}
	if stats := g.of(0).play(t); stats.TextureBytes < walls*512*512*4 || shared.passes.Scene.Streams || g.decodes.Load() != walls-1 {
		t.Fatalf("with room for all, textures hold %d bytes after %d were decoded", stats.TextureBytes, g.decodes.Load())
	}

	t.Run("the first frame after a cut is sharp", func(t *testing.T) {
		for wall := range walls {
			stats := g.of(wall, tightBudget).play(t)
			if !showsNow(sharp[wall]) || stats.TextureBytes > tightBytes {
				t.Errorf("wall %d is at %.1f dB, in %d bytes", wall, psnr(must(shared.Linear()), sharp[wall]), stats.TextureBytes)
			}
		}
	})
	t.Run("a cut forgets what came before", func(t *testing.T) {
		held := func(before int) uint64 {
			g.of(before, tightBudget).play(t)
			return g.of(opaqueWall, tightBudget).play(t).TextureBytes
		}
		if a, b := held(tiledWall), held(opaqueWall); a != b {
			t.Errorf("textures hold %d bytes or %d", a, b)
		}
	})
	t.Run("a hidden surface asks for nothing", func(t *testing.T) {
		if a, b := g.of(opaqueWall, tightBudget).play(t).TextureBytes, g.of(tiledWall, tightBudget).play(t).TextureBytes; a != b {
			t.Errorf("textures hold %d bytes with one, and %d without", a, b)
		}
	})
	t.Run("a recording follows a jump at once, and other moves two frames late", func(t *testing.T) {
		g.of(decalWall, tightBudget).play(t)
		if g.render(t, opaqueWall); !showsNow(sharp[opaqueWall]) {
			t.Error("the frame after a jump is blurred")
		}
		check(t, shared.SetSettings(plain(tightBudget, "camera-translation-threshold=1000")))
		for frame, want := range []bool{false, false, true} {
			if g.render(t, tiledWall); showsNow(sharp[tiledWall]) != want {
				t.Errorf("in frame %d, being sharp is not %v", frame, want)
			}
		}
	})
	t.Run("with a time budget, frames go on and then come to rest", func(t *testing.T) {
		g.of(opaqueWall, tightBudget).play(t)
		check(t, shared.SetSettings(plain(tightBudget, "budget-ms=1000 scale=1")))
		for _, wall := range []int{decalWall, tiledWall, opaqueWall} {
			for start := time.Now(); ; {
				if g.render(t, wall); showsNow(sharp[wall]) {
					break
				} else if time.Since(start) > time.Minute {
					t.Fatalf("wall %d stays blurred", wall)
				}
			}
		}
		check(t, shared.SetSettings(plain(tightBudget)))
		for range 4 {
			g.render(t, opaqueWall)
		}
		for _, budget := range []string{"budget-ms=0", "budget-ms=1000 scale=1"} {
			check(t, shared.SetSettings(plain(tightBudget, budget)))
			before, decodes := shared.device.Allocations(), g.decodes.Load()
			if n := testing.AllocsPerRun(10, func() { must(shared.Render(g.world, facing(opaqueWall), step)) }); n != 0 ||
				shared.device.Allocations() != before || g.decodes.Load() != decodes {
				t.Errorf("with %s, a steady frame allocates %v times, and ten make %d objects", budget, n, shared.device.Allocations()-before)
			}
		}
	})
	t.Run("a cut that is expected has its mips ahead", func(t *testing.T) {
		live := plain(tightBudget, "budget-ms=1000 scale=1")
		for _, expected := range []bool{false, true} {
			g.of(opaqueWall, tightBudget).play(t)
			check(t, shared.SetSettings(live))
			for start, before, after := time.Now(), g.decodes.Load(), 0; after < 40 && time.Since(start) < 20*time.Second; {
				if expected {
					shared.ExpectCut(facing(tiledWall))
				}
				if g.render(t, opaqueWall); !expected || g.decodes.Load() > before {
					after++
				}
			}
			if !showsNow(sharp[opaqueWall]) {
				t.Error("the shot before the cut has lost its mips")
			}
			if g.render(t, tiledWall); showsNow(sharp[tiledWall]) != expected {
				t.Errorf("after a cut that is expected: %v, being sharp is not", expected)
			}
		}
	})
	t.Run("an edit of a reduced image shows, and lasts", func(t *testing.T) {
		g.of(opaqueWall, tightBudget).play(t)
		edited := g.images[editedWall]
		copy(edited.Pix, checkerboard(512, 4).Pix)
		check(t, shared.UpdateImage(edited, edited.Rect))
		g.of(opaqueWall, tightBudget).play(t)
		got := g.of(editedWall, tightBudget).draw(t)
		if showsNow(sharp[editedWall]) || !slices.Equal(got.Pix, g.of(editedWall).draw(t).Pix) {
			t.Error("the wall is not as its new image would have it")
		}
	})
	t.Run("an image that cannot be read again", func(t *testing.T) {
		g.of(opaqueWall, tightBudget).play(t)
		g.damaged.Store(true)
		cut := facing(tiledWall)
		cut.Cut = true
		if _, err := shared.Render(g.world, cut, step); err == nil || !strings.Contains(err.Error(), "scratched") {
			t.Errorf("a recorded frame gives %v", err)
		}
		check(t, shared.SetSettings(plain(tightBudget, "budget-ms=1000 scale=1")))
		g.render(t, tiledWall)
		if last := must(shared.Finish()); !strings.Contains(strings.Join(last[len(last)-1].Warnings, ""), "scratched") {
			t.Errorf("a live frame warns of %q", last[len(last)-1].Warnings)
		}
	})
}

func TestAShortDeviceDropsMipsBeforeItFails(t *testing.T) {
	slow.Test(t)
	const side, count = 4096, 12
	var levels [][]byte
	for s := side; s > 0; s /= 2 {
		levels = append(levels, make([]byte, bc7.Size(s, s)))
	}
	s := shot{world: uniform(1), camera: fromFront}
	for i := range count {
		m, bare := matte(grey(1)), &image.NRGBA{Rect: image.Rect(0, 0, side, side)}
		m.BaseColorMap = scene.Map{
			Image: bare, Compressed: &scene.Compressed{Image: bare, SRGB: true, Read: func() ([][]byte, error) { return levels, nil }},
			Source: &scene.ImageSource{Image: bare, Decode: func() (*image.NRGBA, error) { return image.NewNRGBA(bare.Rect), nil }},
		}
		place(s.world, m, card(0.5, 0.5), 0.6*float32(i)-3.3, 0, 0)
	}
	whole := s.play(t).TextureBytes
	_, used := shared.device.MemoryBudget()
	shared.device.LimitMemory(used)
	defer shared.device.LimitMemory(0)

	check(t, shared.Resize(1280, 720))
	if held := shared.passes.Scene.Assets().TextureBytes(); held > whole/2 || held < whole/64 {
		t.Errorf("to make room for larger targets, textures went from %d bytes to %d", whole, held)
	}
	if err := shared.Resize(8192, 8192); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("a size that cannot fit gives %v", err)
	}
	if held := shared.passes.Scene.Assets().TextureBytes(); held > 1<<20+count<<16 {
		t.Errorf("it failed while textures held %d bytes", held)
	}
	if stats := s.play(t); stats.DeviceBytes > used+32<<20 { // Staging memory may be in another heap.
		t.Errorf("under a limit of %d bytes, the device holds %d", used, stats.DeviceBytes)
	}
}

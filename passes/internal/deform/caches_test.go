package deform

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// rubble is a scene of one cache, and the animation that it was baked from.
type rubble struct {
	source, played         *scene.Scene
	sourceBytes, fileBytes int
}

func newRubble(t testing.TB, pieces int) rubble {
	glb := assettest.Rubble(pieces, 3)
	source, err := gltf.Options{FS: fstest.MapFS{"r.glb": {Data: glb}}}.Load("r.glb")
	rendertest.Check(t, err)
	mesh, err := geocache.Options{}.Bake(t.Context(), source)
	rendertest.Check(t, err)
	file, err := geocache.Encode(mesh)
	rendertest.Check(t, err)
	mesh, err = geocache.LoadFS(t.Context(), fstest.MapFS{"r.kcache": {Data: file}}, "r.kcache")
	rendertest.Check(t, err)
	r := rubble{source, new(scene.Scene), len(glb), len(file)}
	r.played.Add(scene.Node{Mesh: mesh, CacheTiming: scene.CacheTiming{Loop: true}})
	return r
}

func TestTheGPUPlaysFiveThousandPiecesWithinAMillimetre(t *testing.T) {
	slow.Test(t)
	r, positions := newRubble(t, 5000), make([]mgl32.Vec3, 24*5000)
	var back frame.Readback[struct{}]
	f := rendertest.NewFrame(t, frame.Config{Settings: settings.Neutral(), ViewConfig: frame.ViewConfig{Width: 1, Height: 1}}, func(b *frame.Builder) {
		v, m, bytes := b.View, Add(b), gpu.SizeOf[mgl32.Vec3]
		b.OnUpdate(func() { back.Begin(v.Context, "positions", bytes(len(positions)), struct{}{}) })
		b.Graph.CopyOut("read", m.Positions).Record(func(c *graph.Context) {
			to := back.Of(v.Counts.Frame).Buffer
			c.CopyPart(to, 0, c.Buffer(m.Positions), 4*int(v.Scene.Deformation.Jobs[0].Positions), bytes(len(positions)))
			c.ReadBack(to, nil, 0)
		})
	})
	defer back.Close(f.Device)
	var worst float32
	for _, seconds := range []float64{0, 0.0083, 0.5, 0.9417, 1.25, 1.7719, 2.3583, 2.99, 3} { // On keys, and between them.
		r.source.SetTime(seconds)
		r.played.SetTime(seconds)
		f.Draw(r.played, scene.Camera{})
		copy(gpu.Bytes(positions), back.Of(f.Counts.Frame).Mapped)
		got := positions
		var box scene.Box
		f.Scene.DrawItems(f.Scene.Batches[0], func(item gpuscene.DrawItem) { box = item.Bounds })
		for id, n := range r.source.Nodes() {
			for _, position := range n.Mesh.Primitives[0].Positions {
				worst = max(worst, r.source.World(id).Mul4x1(position.Vec4(1)).Vec3().Sub(got[0]).Len())
				if box.Union(scene.Box{Min: got[0], Max: got[0]}) != box {
					t.Fatalf("at %g s, %v is outside the bounds %v", seconds, got[0], box)
				}
				got = got[1:]
			}
		}
		if tight := r.source.Bounds(); box.Radius() > 1.05*tight.Radius() {
			t.Errorf("at %g s the bounds are %v, where %v would do", seconds, box, tight)
		}
	}
	t.Logf("the worst vertex is %.2f mm off; the file has %d bytes, and its source %d", 1000*worst, r.fileBytes, r.sourceBytes)
	if !(worst <= 0.001) || 5*r.fileBytes > r.sourceBytes {
		t.Fail()
	}
}

// BenchmarkCacheFrame is all that the CPU does for a cache in a frame, besides recording the same few commands.
func BenchmarkCacheFrame(b *testing.B) {
	for _, pieces := range []int{50, 500, 5000} {
		b.Run(fmt.Sprint(pieces), func(b *testing.B) {
			r := newRubble(b, pieces)
			f := rendertest.NewFrame(b, frame.Config{Settings: settings.Neutral(), ViewConfig: frame.ViewConfig{Width: 1, Height: 1}}, func(*frame.Builder) {})
			f.Draw(r.played, scene.Camera{})
			b.ReportAllocs()
			for number := 1.0; b.Loop(); number++ {
				r.played.SetTime(number / 60)
				if err := f.Scene.Sync(r.played, &f.Settings, gpuscene.Observer{}); err != nil || f.Scene.Deformation.Vertices != 24*pieces {
					b.Fatal(err, f.Scene.Deformation.Vertices)
				}
				f.Scene.Drawn()
			}
		})
	}
}

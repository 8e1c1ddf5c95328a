package gpuscene

import (
	"context"
	"encoding/binary"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/geocache"
	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// theatre plays a cache of rubble, by way of its file, and draws nothing.
type theatre struct {
	*Scene
	tb                     testing.TB
	source, played         *scene.Scene
	node                   scene.NodeID
	sourceBytes, fileBytes int
	with                   settings.Settings
}

func (th *theatre) check(err error) {
	if th.tb.Helper(); err != nil {
		th.tb.Fatal(err)
	}
}

func newTheatre(tb testing.TB, pieces, seconds int) *theatre {
	glb := assettest.Rubble(pieces, seconds)
	th, files := &theatre{tb: tb, played: new(scene.Scene), with: settings.Neutral()}, fstest.MapFS{"r.glb": {Data: glb}}
	device, err := gpu.Open(gpu.Options{Validate: true})
	th.check(err)
	th.Scene, err = New(device, nil)
	th.check(err)
	tb.Cleanup(func() { th.Close(); th.check(device.Close()) })

	th.source, err = gltf.Options{FS: files}.Load("r.glb")
	th.check(err)
	mesh, err := geocache.Options{}.Bake(context.Background(), th.source)
	th.check(err)
	file, err := geocache.Encode(mesh)
	th.check(err)
	mesh, err = geocache.LoadFS(context.Background(), fstest.MapFS{"r.kcache": {Data: file}}, "r.kcache")
	th.check(err)
	th.node, th.sourceBytes, th.fileBytes = th.played.Add(scene.Node{Mesh: mesh, CacheTiming: scene.CacheTiming{Loop: true}}), len(glb), len(file)
	return th
}

// positions runs the deformation shader, and reads back the cache's vertices.
func (th *theatre) positions(seconds float64) []mgl32.Vec3 {
	th.played.SetTime(seconds)
	th.check(th.Sync(th.played, &th.with, Observer{}))
	a := th.nodes[th.node.Index()].dynamic
	positions := make([]mgl32.Vec3, a.vertices.count/2)
	pipeline, err := th.device.Pipeline(gpu.PipelineDesc{Name: "deform", Compute: spirv.Deform})
	th.check(err)
	back, err := th.device.NewBuffer(gpu.BufferDesc{Name: "positions", Bytes: len(positions) * positionBytes, Usage: gpu.CopyTarget, Location: gpu.Readback}, gpu.Memory{})
	th.check(err)
	defer back.Close()
	th.check(th.Begin(th))
	th.check(th.device.Setup(func(c *gpu.Commands) {
		th.Upload(c)
		c.Fence()
		c.Use(pipeline)
		c.Bind(0, gpu.Binding{Buffer: th.DeformJobs}, th.Rigs, gpu.Binding{Buffer: th.Poses}, gpu.Binding{Buffer: th.Positions}, gpu.Binding{Buffer: th.Attributes})
		th.Deform(c)
		c.Fence()
		c.CopyPart(back, 0, th.Positions, a.vertices.first*positionBytes, back.Bytes)
	}))
	th.End(true)
	th.check(th.device.Flush())
	_, err = binary.Decode(back.Mapped, binary.LittleEndian, positions)
	th.check(err)
	return positions
}

func TestTheGPUPlaysFiveThousandPiecesWithinAMillimetre(t *testing.T) {
	th := newTheatre(t, 5000, 3)
	var worst float32
	for _, seconds := range []float64{0, 0.0083, 0.5, 0.9417, 1.25, 1.7719, 2.3583, 2.99, 3} { // On keys, and between them.
		th.source.SetTime(seconds)
		got := th.positions(seconds)
		box := th.nodes[th.node.Index()].dynamic.box
		for id, n := range th.source.Nodes() {
			for _, position := range n.Mesh.Primitives[0].Positions {
				worst = max(worst, th.source.World(id).Mul4x1(position.Vec4(1)).Vec3().Sub(got[0]).Len())
				if box.Union(scene.Box{Min: got[0], Max: got[0]}) != box {
					t.Fatalf("at %g s, %v is outside the bounds %v", seconds, got[0], box)
				}
				got = got[1:]
			}
		}
		if tight := th.source.Bounds(); box.Radius() > 1.05*tight.Radius() {
			t.Errorf("at %g s the bounds are %v, where %v would do", seconds, box, tight)
		}
	}
	t.Logf("the worst vertex is %.2f mm off; the file has %d bytes, and its source %d", 1000*worst, th.fileBytes, th.sourceBytes)
	if !(worst <= 0.001) || 5*th.fileBytes > th.sourceBytes {
		t.Fail()
	}
}

// BenchmarkCacheFrame is all that the CPU does for a cache in a frame, besides recording the same few commands.
func BenchmarkCacheFrame(b *testing.B) {
	for _, pieces := range []int{50, 500, 5000} {
		b.Run(fmt.Sprint(pieces), func(b *testing.B) {
			th := newTheatre(b, pieces, 3)
			th.positions(0)
			b.ReportAllocs()
			for frame := 1.0; b.Loop(); frame++ {
				th.played.SetTime(frame / 60)
				if err := th.Sync(th.played, &th.with, Observer{}); err != nil || th.deformation.threads != 24*pieces {
					b.Fatal(err, th.deformation.threads)
				}
				_ = th.submeshes.send(func(int, []byte) error { return nil })
				th.deformation.done()
				th.Drawn()
			}
		})
	}
}

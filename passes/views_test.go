package passes

import (
	"bytes"
	"cmp"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/rendertest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// yard is a floor, a lamp, and a skinned post that its joint can move.
type yard struct {
	scene.Scene
	joint scene.NodeID
}

func newYard(sun bool) *yard {
	y, post := new(yard), meshgen.Box(0.3, 1.2, 0.3)
	post.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: [4]float32{1}}}, len(post.Positions))}
	matte := scene.NewMaterial()
	matte.Metallic = 0
	y.joint = y.Add(scene.Node{Transform: mgl32.Translate3D(0, 0.6, 0)})
	y.Add(scene.Node{Mesh: meshgen.Mesh(matte, meshgen.Floor(8))})
	y.Add(scene.Node{Mesh: meshgen.Mesh(matte, post), Skin: &scene.Skin{Joints: []scene.NodeID{y.joint}}})
	y.Add(scene.Node{Transform: mgl32.Translate3D(1, 2, 1), Light: scene.Light{Kind: scene.Point, Color: mgl32.Vec3{1, 1, 1}, Intensity: 5, Range: 10}})
	if sun {
		y.Add(scene.Node{Transform: mgl32.HomogRotate3DX(-0.8), Light: scene.Light{Kind: scene.Directional, Color: mgl32.Vec3{1, 1, 1}, Intensity: 1}})
	}
	return y
}

var (
	front, side = scene.Camera{Eye: mgl32.Vec3{0, 2, 4}}, scene.Camera{Eye: mgl32.Vec3{-4, 3, 0}}
	smallView   = frame.ViewConfig{Width: 48, Height: 32, Outputs: 1 << spirv.EncodeLinear}
)

type studio struct {
	*Renderer
	t *testing.T
}

func newStudio(t *testing.T, device *gpu.Device) studio {
	r, err := New(device, nil)
	rendertest.Check(t, err)
	t.Cleanup(r.Close)
	return studio{r, t}
}

func openDevice(t *testing.T) *gpu.Device {
	device, err := gpu.Open(gpu.Options{Validate: true})
	rendertest.Check(t, err)
	t.Cleanup(func() { rendertest.Check(t, device.Close()) })
	return device
}

func withShadowsAndTAA() frame.Config {
	s := settings.Classic()
	s.AutoExposure, s.Exposure, s.TAA, s.Shadows, s.ShadowSize, s.LocalShadows = false, 0, true, true, 256, 8
	return frame.Config{Settings: s, ViewConfig: smallView}
}

func (s studio) draw(config frame.Config, world *scene.Scene, cameras ...scene.Camera) frame.Counts {
	s.t.Helper()
	_, err := s.Configure(config)
	rendertest.Check(s.t, err)
	in := frame.Input{Source: world, SceneWidth: smallView.Width, Elapsed: time.Second / 60}
	for i, camera := range cameras {
		in.Cameras[i].Camera, in.Cameras[i].Corner = camera, image.Pt(i*smallView.Width, 0)
	}
	counts, err := s.Draw(&in)
	rendertest.Check(s.t, err)
	return counts
}

func (s studio) picture(view int) []byte {
	s.t.Helper()
	output, err := s.Output(spirv.EncodeLinear)
	rendertest.Check(s.t, cmp.Or(err, s.Device.WaitIdle()))
	texels, err := s.Device.Read(output.Image, output.Layout)
	rendertest.Check(s.t, err)
	var own []byte
	for row := range slices.Chunk(texels, 16*output.Width) {
		own = append(own, row[16*view*smallView.Width:][:16*smallView.Width]...)
	}
	return own
}

func TestASecondViewRepeatsNoneOfTheScenesWork(t *testing.T) {
	slow.Test(t)
	device, one := openDevice(t), withShadowsAndTAA()
	two := one
	two.Width, two.Others = 2*smallView.Width, 1
	two.Each[0].Size, two.Each[1].Size = image.Pt(48, 32), image.Pt(48, 32)
	for _, sun := range []bool{false, true} {
		y, first, second, both := newYard(sun), newStudio(t, device), newStudio(t, device), newStudio(t, device)
		for i := range 3 {
			rendertest.Check(t, y.Move(y.joint, mgl32.Translate3D(0.2*float32(i), 0.6, 0)))
			alone, together := first.draw(one, &y.Scene, front), both.draw(two, &y.Scene, front, side)
			second.draw(one, &y.Scene, side)
			if alone.DeformedVertices != 24 || together.DeformedVertices != 24 {
				t.Errorf("frame %d skins %d vertices for one view and %d for two; the post has 24", i, alone.DeformedVertices, together.DeformedVertices)
			}
			if !sun && (alone.ShadowMaps == 0 || together.ShadowMaps != alone.ShadowMaps) { // The sun's cascades follow each camera.
				t.Errorf("frame %d draws %d of the lamp's maps for one view and %d for two", i, alone.ShadowMaps, together.ShadowMaps)
			}
		}
		for view, alone := range []studio{first, second} {
			got, want := both.picture(view), alone.picture(0)
			if difference := rendertest.Compare(frame.LinearImage(got, 48, 32), frame.LinearImage(want, 48, 32)); !(difference.Largest < 1) {
				t.Errorf("with sun %v, view %d differs from the same camera's alone: %+v", sun, view, difference)
			}
		}
		timings, err := both.Runner().Timings(nil, 0)
		rendertest.Check(t, err)
		for _, pass := range []string{"deform", "shadows"} {
			if n := len(slices.DeleteFunc(slices.Clone(timings), func(t graph.Timing) bool { return strings.TrimPrefix(t.Name, "view 2: ") != pass })); n != 1 {
				t.Errorf("%d passes are named %s", n, pass)
			}
		}
	}
}

func TestSwitchingBloomOffKeepsTheHistoryAndTheShadows(t *testing.T) {
	slow.Test(t)
	device, y, off := openDevice(t), newYard(true), withShadowsAndTAA()
	on, switched, never := off, newStudio(t, device), newStudio(t, device)
	on.Settings.Bloom = true
	for range 6 {
		switched.draw(on, &y.Scene, front)
		never.draw(off, &y.Scene, front)
	}
	before := switched.Runner()
	if counts := switched.draw(off, &y.Scene, front); counts.ShadowMaps != 0 || switched.Runner() == before {
		t.Errorf("%d shadow maps were drawn again, or the plan is the same", counts.ShadowMaps)
	}
	if never.draw(off, &y.Scene, front); !bytes.Equal(switched.picture(0), never.picture(0)) {
		t.Error("the picture is not that of seven frames without bloom")
	}
	fresh := newStudio(t, device)
	if fresh.draw(off, &y.Scene, front); bytes.Equal(fresh.picture(0), never.picture(0)) {
		t.Error("one frame looks like seven, so this proves nothing")
	}
}

package engine

import (
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// terrace has a cut-out, panes of glass and a skinned ball over a floor, and a roof that casts no shadow.
func terrace(t *testing.T) (s shot, joint scene.NodeID) {
	world := uniform(0.2)
	world.Add(scene.Sun(vec3{0.3, -1, -0.2}, 3))
	place(world, matte(grey(0.8)), meshgen.Floor(8), 0, 0, 0)
	slab(world, matte(vec3{0.8, 0.1, 0.1}), vec3{-3, 0, -2.1}, vec3{3, 2, -2})
	place(world, changed(twigs(0.5, 255, 0), func(m *scene.Material) { m.BaseColorMap.Transform = mgl32.Scale2D(0.02, 0.02) }), meshgen.Floor(1.6), -2, 1, 0)
	for i, color := range []mgl32.Vec4{{0.9, 0.9, 0.2, 1}, {0.3, 0.9, 0.9, 1}, {0.9, 0.8, 0.9, 1}} {
		place(world, changed(glass(0), func(m *scene.Material) { m.BaseColor = color }), meshgen.Floor(1.2), 1.2+0.2*float32(i), 1+0.2*float32(i), 0)
	}
	check(t, world.SetAppearance(place(world, matte(grey(0.5)), meshgen.Floor(3), 0, 5, 0), scene.Appearance{NoShadow: true}))
	ball := meshgen.Sphere(0.5, 6)
	ball.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Weights: [4]float32{1}}}, len(ball.Positions))}
	joint = world.Add(scene.Node{})
	world.Add(scene.Node{Mesh: meshgen.Mesh(matte(vec3{0.1, 0.7, 0.1}), ball), Skin: &scene.Skin{Joints: []scene.NodeID{joint}}})
	camera := scene.Camera{Eye: vec3{0, 2.2, 4.5}, Target: vec3{0, 0.3, 0}}
	return shot{world: world, camera: camera, width: 64, height: 36, frames: 2, settings: withRays("gi=on")}, joint
}

func TestRayQueriesGiveThePictureThatTheWalkDoes(t *testing.T) {
	slow.Test(t)
	s, joint := terrace(t)
	s.before = func(frame int, _ *shot) {
		check(t, s.world.Move(joint, mgl32.Translate3D(0.1*float32(frame)-0.5, 0.7, 0.5)))
	}
	usualPicture := s.draw(t)

	usual := shared // The other has no validation, so that it compiles only what it runs. Package ray has that.
	shared = must(New(Config{Width: 1, Height: 1, Settings: s.settings, CacheDir: os.DevNull, debug: debug{OtherRayPath: true}}))
	defer func() {
		check(t, shared.Close())
		shared = usual
	}()
	if !shared.device.HasRayQueries() && shared.Device().Kind == "cpu" {
		t.Fatal("lavapipe has no ray queries")
	}
	var others [2]*hdr.Image
	for i := range others {
		others[i] = s.draw(t)
	}
	if got := psnr(usualPicture, others[0]); got < 40 {
		t.Errorf("they agree to %.1f dB", got)
	}
	if !slices.Equal(others[0].Pix, others[1].Pix) {
		t.Error("the picture does not repeat")
	}
	frame := s.frames
	if n := testing.AllocsPerRun(1, func() {
		frame++
		s.before(frame, nil)
		must(shared.Render(s.world, s.camera, step))
	}); n != 0 {
		t.Errorf("a frame makes %v allocations", n)
	}
}

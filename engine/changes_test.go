package engine

import (
	"image"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func TestASingleChangeLeavesNoGhostInAStillPicture(t *testing.T) {
	slow.Test(t)
	atEachScale(t, func(t *testing.T, scale string) {
		s := shot{world: uniform(1), camera: fromAbove, settings: neutral(scale, "ssao=off ssr=off shadows=off"), width: 32, height: 18, frames: 60}
		floor := matte(grey(1))
		floor.BaseColorMap.Image = checkerboard(64, 4)
		place(s.world, floor, meshgen.Floor(8), 0, 0, 0)
		want := 0.8 * mean(s.draw(t))
		s.before = func(frame int, s *shot) { s.world.Environment.Color = grey(1 - 0.2*float32(min(frame/20, 1))) }
		near(t, "the image, 40 frames after the light dimmed", grey(float32(mean(s.draw(t)))), grey(float32(want)), 0.02)
	})
}

func TestOneBlackFrameBarelyMovesTheExposure(t *testing.T) {
	s := shot{world: uniform(5000), settings: plain("exposure=auto"), frames: 10, width: 8, height: 8}
	s.before = func(frame int, s *shot) {
		if s.world.Environment.Color = grey(5000); frame == 8 {
			s.world.Environment.Color = vec3{}
		}
	}
	near(t, "the next frame", s.draw(t).At(4, 4), grey(0.26), 0.5)
}

func TestShadowsRecoverFromABadTransformAndAFailedFrame(t *testing.T) {
	s, roof := roofed(matte(grey(1)))
	s.play(t)
	check(t, s.world.Move(roof, mgl32.Translate3D(float32(math.NaN()), 2, 0)))
	near(t, "the floor while the roof is nowhere", s.at(s.draw(t), vec3{}), grey(1), 0.02)

	check(t, s.world.Move(roof, mgl32.Translate3D(-2, 2, 0)))
	broken := matte(grey(1))
	broken.BaseColorMap.Image = &image.NRGBA{}
	decal := s.world.Add(scene.Node{Decal: broken})
	if _, err := shared.Render(s.world, s.camera, step); err == nil {
		t.Error("a map with no pixels was accepted")
	}
	check(t, s.world.Remove(decal))
	near(t, "the shadow", s.at(s.draw(t), vec3{}), vec3{}, 0)
}

func TestANewDecalCoversAnOldOne(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: fromAbove, view: "base-color"}
	place(s.world, matte(grey(0.2)), meshgen.Floor(8), 0, 0, 0)
	gone := s.world.Add(scene.Node{})
	old := s.world.Add(scene.Node{Decal: matte(vec3{1, 0, 0}), Transform: onFloor(0, 0)})
	s.play(t)
	check(t, s.world.Remove(gone))
	s.world.Add(scene.Node{Decal: matte(vec3{0, 1, 0}), Transform: onFloor(0, 0)}) // It takes the lower index.
	check(t, s.world.Move(old, onFloor(0.1, 0)))
	near(t, "the floor", s.at(s.draw(t), vec3{}), vec3{0, 1, 0}, 0.01)
}

func TestAProbeIsTakenAgainWhenItIsSetOrThePanoramaChanges(t *testing.T) {
	slow.Frames(t)
	s := shot{world: uniform(1), camera: fromAbove}
	place(s.world, matte(grey(0.5)), meshgen.Floor(1), 0, -1, 0)
	box := scene.Node{Probe: true, Transform: mgl32.Scale3D(4, 4, 4)}
	probe := s.world.Add(box)
	near(t, "the floor", s.at(s.draw(t), vec3{}), grey(0.5), 0.03)
	s.world.Environment.Color = grey(0.2)
	check(t, s.world.Set(probe, box))
	near(t, "it, once the probe is set", s.at(s.draw(t), vec3{}), grey(0.1), 0.03)
	s.world.Environment.Panorama = &hdr.Image{Width: 1, Height: 1, Pix: []float32{4, 4, 4}}
	near(t, "it, under a new panorama", s.at(s.draw(t), vec3{}), grey(2), 0.03)
}

func TestASkeletonMayBeMirroredAtRunTime(t *testing.T) {
	s := shot{world: uniform(0), camera: fromFront, view: "normal"}
	joint := s.world.Add(scene.Node{})
	s.world.Add(skinned(card(2, 2), joint))
	s.play(t)
	check(t, s.world.Move(joint, mgl32.Scale3D(-1, 1, 1)))
	near(t, "the card's normal", s.at(s.draw(t), vec3{}), vec3{0, 0, 1}, 0.01)
}

func TestAnOrthographicViewMayBeginBehindTheEye(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: scene.Camera{Eye: vec3{0, -5, 0}, Target: vec3{0, -6, 0}, OrthoHeight: 4.5, Near: -10}, width: 129, height: 73}
	place(s.world, matte(grey(1)), meshgen.Floor(8), 0, 0, 0)
	n := lamp(vec3{0, 0.5, 0}, math.Pi/4)
	n.Light.Range = 2
	s.world.Add(n)
	near(t, "the floor", s.at(s.draw(t), vec3{}), grey(1), 0.03)
}

func TestOddButLegalThingsAreDrawn(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: fromFront}
	place(s.world, matte(vec3{0, 1, 0}), scene.Primitive{Topology: scene.Points, Positions: []vec3{{}}, Indices: []uint32{0}}, 1, 1, 0)
	masked := glowing(grey(1))
	masked.AlphaMode, masked.AlphaCutoff, masked.BaseColorMap.Image = scene.AlphaMask, float32(math.NaN()), checkerboard(4, 1)
	place(s.world, masked, card(1, 1), -2, 0, 0)
	near(t, "a lone point at its mesh's origin", s.at(s.draw(t), vec3{1, 1, 0}), vec3{0, 1, 0}, 0.01)
}

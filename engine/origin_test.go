package engine

import (
	"image"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// farAway is 4,000 km out, where float32 has steps of 25 cm. Only its height is a float32, as that of fog must be.
var farAway = mgl64.Vec3{500123.456, 9000.5, 4000077.891}

// movedTo moves a shot's world and its camera.
func (s shot) movedTo(t *testing.T, offset mgl64.Vec3) shot {
	for id := range s.world.Nodes() {
		if s.world.Parent(id) == (scene.NodeID{}) {
			check(t, s.world.SetOrigin(id, offset))
		}
	}
	s.world.Fog.Height, s.camera.Origin = s.world.Fog.Height+float32(offset.Y()), offset
	s.world.SetTime(s.world.Time())
	return s
}

// crossing is a place where a camera that passes X = 0.75 leaves the range of the world's origin.
var crossing = mgl64.Vec3{vecmath.NearMetres - 0.75, 0, 0}

func TestThePictureIsTheSameFarFromTheOrigin(t *testing.T) {
	slow.Frames(t)
	walk := func() shot {
		s := yard()
		s.before = func(frame int, s *shot) { s.camera.Eye[0] = 0.5 + 0.1*float32(frame) }
		return s
	}
	for _, c := range []struct {
		name, settings string
		build          func() shot
	}{
		{"every feature", "", everything},
		{"rays", "gi=on traced-shadows=on", walk},
		{"reference", "", yard},
	} {
		draw := func(offset mgl64.Vec3) shot {
			s := c.build().movedTo(t, offset).using(campaign("exposure=0", c.settings))
			s.width, s.height, s.frames, s.reference = 96, 54, 4, c.name == "reference"
			return s
		}
		want := draw(mgl64.Vec3{}).draw(t)
		for _, offset := range []mgl64.Vec3{farAway, crossing} {
			got := psnr(draw(offset).draw(t), want)
			if t.Logf("%s at %v: %.1f dB", c.name, offset, got); !(got > 40) {
				t.Errorf("%s at %v is %.1f dB from the same at the origin", c.name, offset, got)
			}
		}
	}
}

// With a time budget, the trees for rays are shifted, and serve until they have been built again.
func TestRaysMeetTheSceneWhileTheOriginMoves(t *testing.T) {
	slow.Test(t)
	draw := func(offset mgl64.Vec3) *hdr.Image {
		s := yard().using(plain("traced-shadows=on shadow-distance=1 scale=1"))
		place(s.world, nil, meshgen.Sphere(0.5, 128), 0, 1.5, 0) // Too large to build within a frame.
		pair := meshgen.Mesh(nil, meshgen.Box(0.5, 0.5, 0.5))
		for _, x := range []float32{-1, 2} {
			s.world.Add(scene.Node{Mesh: pair, Transform: mgl32.Translate3D(x, 1, 1.5)})
		}
		s.frames, s.before = 2, func(frame int, s *shot) {
			s.camera.Eye[0], s.settings.BudgetMS = 0.5+0.5*float32(frame), 10000*float32(frame)
		}
		return s.movedTo(t, offset).draw(t)
	}
	got := psnr(draw(crossing), draw(mgl64.Vec3{}))
	if t.Logf("%.1f dB", got); !(got > 40) {
		t.Errorf("the frame in which the origin moves is %.1f dB from the same at the world's", got)
	}
}

func TestNothingSeemsToMoveWhenTheOriginDoes(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: fromFront, view: "velocity", settings: plain(), frames: 2}
	joint, mover := s.world.Add(scene.Node{}), place(s.world, nil, card(1, 1), 0, 0, 0)
	s.world.Add(skinned(card(1, 1), joint))
	s.world.Add(skinned(card(1, 1), s.world.Add(scene.Node{Transform: mgl32.Translate3D(0, -1.5, 0)})))
	place(s.world, nil, card(1, 1), 2, 0, 0)
	s.before = func(frame int, s *shot) {
		s.camera.Eye[0], s.camera.Target[0] = 0.625+0.25*float32(frame), 0.625+0.25*float32(frame)
		check(t, s.world.Move(joint, mgl32.Translate3D(0.5*float32(frame), 0, 0)))
		check(t, s.world.Move(mover, mgl32.Translate3D(-2, 0.125*float32(frame), 0)))
	}
	s = s.movedTo(t, crossing)
	for s.frames = 2; s.frames <= 3; s.frames++ {
		m, seen := s.draw(t), shot{camera: fromFront.From(mgl64.Vec3{-0.375 - 0.25*float64(s.frames), 0, 0})}
		if seen.camera.Origin = (mgl64.Vec3{}); shared.passes.Scene.Origin == (mgl64.Vec3{}) {
			t.Fatal("the origin has not moved")
		}
		near(t, "a still card", seen.at(m, vec3{2, 0, 0}), vec3{-4, 0, 0}, 0.01)
		near(t, "a still skin", seen.at(m, vec3{0, -1.5, 0}), vec3{-4, 0, 0}, 0.01)
		near(t, "a moving card", seen.at(m, vec3{-2, 0.2, 0}), vec3{-4, -2, 0}, 0.01)
		near(t, "a moving skin", seen.at(m, vec3{0.75, 0, 0}), vec3{4, 0, 0}, 0.01)
	}
}

func TestHostsGetPositionsInTheWorld(t *testing.T) {
	slow.Test(t)
	s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain(), before: func(int, *shot) { shared.Pick(image.Pt(64, 36)) }}
	place(s.world, shaded(matte(vec3{}), showsPosition, mgl32.Vec4{}), card(4, 4), 0, 0, 1)
	offset := mgl64.Vec3{5000.123, 300, 7000}
	s = s.movedTo(t, offset).preloaded(t)
	if got, want := s.play(t).Pick.Position64, offset.Add(mgl64.Vec3{1.0 / 32, -1.0 / 32, 1}); got.Sub(want).Len() > 1e-3 {
		t.Errorf("picked %v, want %v", got, want)
	}
	near(t, "a custom material's position", s.draw(t).At(64, 36), vecmath.To32(offset), 0.03)
}

func TestBakedProbesStayInPlaceWhenTheOriginIsNotTheWorlds(t *testing.T) {
	slow.Test(t)
	draw := func(offset mgl64.Vec3) *hdr.Image {
		s := shot{world: &scene.Scene{}, camera: fromFront, settings: forBakes()}
		place(s.world, glowing(vec3{1, 0, 0}), meshgen.Floor(4), -2, -1, 0)
		place(s.world, glowing(vec3{0, 1, 0}), meshgen.Floor(4), 2, -1, 0)
		place(s.world, matte(grey(0.5)), card(8, 4), 0, 1, -2)
		for _, x := range []float32{-2, 2} {
			s.world.Add(scene.Node{Movable: true, Mesh: meshgen.Mesh(matte(grey(1)), meshgen.Sphere(0.8, 12)), Transform: mgl32.Translate3D(x, 0, 0)})
		}
		s = s.movedTo(t, offset)
		bakeLight(t, s.world)
		return s.draw(t)
	}
	far, want := draw(mgl64.Vec3{5000, 0, 0}), draw(mgl64.Vec3{})
	for i, x := range []int{32, 96} {
		if got, want := far.At(x, 42)[i], want.At(x, 42)[i]; !(want > 0.2 && mgl32.Abs(got/want-1) < 0.15) {
			t.Errorf("ball %d has %v of the floor's colour, and %v at the origin", i, got, want)
		}
	}
}

package engine

import (
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// leanAt is the share of its bend that a steady wind gives a material.
func leanAt(speed float64) float32 { return float32(speed / math.Hypot(speed, 12)) }

// crown adds a glowing square, 0.5 m wide, on top of an unseen stem 1 m high, modelled in centimetres.
func crown(world *scene.Scene, sway scene.Sway, x float32) *scene.Material {
	m := glowing(grey(1))
	m.Sway, m.DoubleSided = sway, true
	world.Add(scene.Node{
		Mesh:      meshgen.Mesh(m, meshgen.Quad(vec3{0, 125, 0}, vec3{25, 0, 0}, vec3{0, 25, 0})),
		Transform: mgl32.Translate3D(x, 0, 0).Mul4(mgl32.HomogRotate3DY(math.Pi)).Mul4(mgl32.Scale3D(0.01, 0.01, 0.01)),
	})
	return m
}

// middleOfLight is where the image's light is, to the camera fromFront.
func middleOfLight(m *hdr.Image) (middle vec3) {
	var sum float32
	for i := range m.Width * m.Height {
		x, y := i%m.Width, i/m.Width
		middle, sum = middle.Add(vec3{float32(x) - 63.5, 35.5 - float32(y)}.Mul(m.At(x, y)[0]/16)), sum+m.At(x, y)[0]
	}
	return middle.Mul(1 / sum)
}

func TestWindBendsWhatSways(t *testing.T) {
	for _, geometry := range []string{"geometry=raster", "geometry=compute"} {
		world := uniform(0)
		m := crown(world, scene.Sway{Bend: 2}, -4.5) // Out of view, until it bends.
		s := shot{world: world, camera: fromFront, settings: plain(geometry)}
		expect := func(when string, x, bend float32) {
			t.Helper()
			if got, want := middleOfLight(s.draw(t)), (vec3{x + bend, 1.25 - bend*bend/(2*max(m.Sway.Bend, 1))}); !(got.Sub(want).Len() < 0.045) {
				t.Errorf("%s, %s, it is at %v; want %v", geometry, when, got, want)
			}
		}
		if mean(s.draw(t)) != 0 {
			t.Error("it is in view without wind")
		}
		world.Wind.Velocity = vec3{fx.Gale, 0, 0}
		expect("in a gale", -4.5, 2*leanAt(fx.Gale))
		for id := range world.Nodes() {
			check(t, world.Move(id, mgl32.Scale3D(0.01, 0.01, 0.01)))
		}
		expect("once moved", 0, 2*leanAt(fx.Gale))

		wall := new(scene.Scene)
		place(wall, nil, meshgen.Box(0.1, 8, 8), -1, 0, 0)
		world.Wind.Shelter = wall.Shelter(scene.Box{})
		expect("behind a wall", 0, 2*leanAt(0.12*fx.Gale))
		world.Wind.Velocity[0] *= -1
		expect("before the wall", 0, -2*leanAt(fx.Gale))
		s.settings = plain(geometry, "wind=off")
		expect("with the setting off", 0, 0)
		s.settings = plain(geometry)
		for _, bend := range []float32{0, 1} {
			m.Sway.Bend = bend
			check(t, shared.UpdateMaterial(m))
			expect("once edited", 0, -bend*leanAt(fx.Gale))
		}
	}
}

func TestSwayingHasVelocitiesAndShadows(t *testing.T) {
	world := uniform(0)
	crown(world, scene.Sway{Bend: 1}, 0)
	place(world, matte(grey(1)), card(9, 9), 0, 0, -2)
	world.Add(scene.Sun(vec3{0, -1, -1}, math.Pi*math.Sqrt2))
	s := shot{world: world, camera: fromFront, frames: 3, settings: plain("shadow-size=1024")}
	s.before = func(frame int, s *shot) { s.world.Wind.Velocity = vec3{float32(4 + frame*frame*3), 0, 0} }
	now, before := leanAt(16), leanAt(7)
	at := vec3{now, 1.25 - now*now/2}
	m := s.draw(t)
	near(t, "the wall under it", s.at(m, at.Sub(vec3{0, 2, 0})), grey(0), 0)
	near(t, "where its shadow was", s.at(m, vec3{0.1, -0.8, 0}), grey(1), 0.02)

	s.view = "velocity"
	blown := s.at(s.draw(t), at)
	rigid := uniform(0)
	node := place(rigid, glowing(grey(1)), card(0.5, 0.5), 0, 0, 0)
	s.world, s.before = rigid, func(frame int, _ *shot) {
		lean := []float32{0, before, now}[frame]
		check(t, rigid.Move(node, mgl32.Translate3D(lean, 1.25-lean*lean/2, 0)))
	}
	moved := s.at(s.draw(t), at)
	if near(t, "its velocity", blown.Mul(100), moved.Mul(100), 0.01); moved.Len() == 0 {
		t.Error("nothing has a velocity")
	}
}

func TestFlutterHoldsTheRoot(t *testing.T) {
	world, m := uniform(0), glowing(grey(1))
	m.Sway = scene.Sway{Flutter: 2}
	place(world, m, card(1, 4), 0, 0, 0)
	world.Wind.Velocity = vec3{fx.Hurricane, 0, 0}
	s := shot{world: world, camera: fromFront}
	var root, tip float32 // The share of the time for which each is where it rests.
	for range 10 {
		world.Advance(7 * step)
		picture := s.draw(t)
		root, tip = root+s.at(picture, vec3{0, 1.8, 0})[0]/10, tip+s.at(picture, vec3{-0.3, -1.8, 0})[0]/10
	}
	near(t, "the root and the tip", vec3{root, tip}, vec3{1, 0}, 0.01)
}

// thicket is one crown in view, and enough of the same far behind the camera to make a crowd.
func thicket(others int) *scene.Scene {
	world := uniform(0)
	crown(world, scene.Sway{Bend: 2, Flutter: 0.2}, -4.5) // Out of view, until it bends.
	var one scene.Node
	for _, one = range world.Nodes() {
	}
	for i := range others {
		world.Add(scene.Node{Mesh: one.Mesh, Transform: mgl32.Translate3D(float32(i%8), 0, 12).Mul4(one.Transform)})
	}
	place(world, matte(grey(0.5)), card(9, 9), 0, 0, -2)
	world.Add(scene.Sun(vec3{0, -1, -1}, 2))
	return world
}

// It comes before the other tests of crowds, which compile the same variants.
func TestAPreloadedCrowdCompilesNothingInTheWind(t *testing.T) {
	slow.Test(t)
	s := shot{world: thicket(8), camera: fromFront, settings: plain("geometry=raster shadow-size=1024")}
	s.play(t)
	s.world = thicket(2000)
	defer must(shared.Preload(t.Context(), s.world, PreloadOptions{})).Release()
	before := len(shared.device.Pipelines())
	s.world.Wind.Velocity = vec3{8, 0, 0}
	if s.play(t); len(shared.device.Pipelines()) != before || !shared.passes.Scene.Sway.HasCrowds {
		t.Errorf("its first frame made %d pipelines", len(shared.device.Pipelines())-before)
	}
}

func TestACrowdSwaysAsOneDoesAndIsNotCopied(t *testing.T) {
	slow.Test(t)
	for _, changes := range []string{"geometry=raster", "geometry=compute", "geometry=compute traced-shadows=on"} {
		draw := func(others int, view string) (picture *hdr.Image, copied int) {
			s := shot{world: thicket(others), camera: fromFront, frames: 3, settings: plain(changes, "shadow-size=1024"), view: view}
			s.before = func(frame int, s *shot) {
				s.world.Wind.Velocity = vec3{float32(frame * 8), 0, 0}
				s.world.Advance(step)
			}
			picture = s.draw(t)
			return picture, shared.passes.Counts.DeformedVertices
		}
		for _, view := range []string{"", "velocity"} {
			if view != "" && strings.Contains(changes, "traced") {
				continue
			}
			want, few := draw(8, view)
			got, many := draw(2000, view)
			if few != 9*4 || many != 0 {
				t.Errorf("%s: %d and %d vertices are copied", changes, few, many)
			}
			var off, all float32
			for i, x := range want.Pix {
				off, all = off+mgl32.Abs(got.Pix[i]-x), all+mgl32.Abs(x-want.Pix[0])
			}
			// A map's edge is not quite a ray's.
			if limit := map[bool]float32{false: 0.01, true: 0.05}[strings.Contains(changes, "traced")]; !(off < limit*all) {
				t.Errorf("%s, view %q: it is off by %g of %g", changes, view, off, all)
			}
		}
	}
}

// Its flutter spans 3 pixels at most, so a detail-error of 5 lets it bend as one.
func TestASmallPlantOfACrowdBendsWithoutFluttering(t *testing.T) {
	world := thicket(2000)
	world.Wind.Velocity = vec3{fx.Gale, 0, 0}
	for id, n := range world.Nodes() {
		check(t, world.SetHidden(id, n.Mesh == nil || n.Mesh.Primitives[0].Material.Sway == scene.Sway{}))
	}
	bend := 2 * leanAt(fx.Gale)
	for _, geometry := range []string{"geometry=raster", "geometry=compute"} {
		s := shot{world: world, camera: fromFront, settings: plain(geometry, "detail-error=5")}
		first := s.draw(t)
		if got, want := middleOfLight(first), (vec3{bend - 4.5, 1.25 - bend*bend/4}); !(got.Sub(want).Len() < 0.045) {
			t.Errorf("%s: it is at %v; want %v", geometry, got, want)
		}
		world.Advance(7 * step)
		if _, off := difference(first, s.draw(t)); off != 0 {
			t.Errorf("%s: in a steady wind, it changes by %g", geometry, off)
		}
		if _, off := difference(first, s.using(plain(geometry, "detail-error=3")).draw(t)); off == 0 {
			t.Errorf("%s: with less error allowed, it still does not flutter", geometry)
		}
	}
}

// The shadow's edge runs across a swaying wall, which is past the maps.
func TestACrowdPastTheMapsSharesItsRays(t *testing.T) {
	slow.Test(t)
	world, leaves := uniform(0), matte(grey(0.5))
	leaves.Sway = scene.Sway{Flutter: 0.01}
	wall := meshgen.Mesh(leaves, card(10, 6))
	for i := range 2000 {
		world.Add(scene.Node{Mesh: wall, Transform: mgl32.Translate3D(0, 0, -float32(i)/10)})
	}
	world.Add(scene.Node{Mesh: meshgen.Mesh(matte(grey(0.5)), card(20, 20)), Transform: mgl32.HomogRotate3DZ(0.3).Mul4(mgl32.Translate3D(10, 0, 11))})
	world.Add(scene.Sun(vec3{0, 0, -1}, math.Pi))
	world.Wind.Velocity = vec3{8, 0, 0}
	s := shot{world: world, camera: fromFront, frames: 2, before: func(int, *shot) { world.Advance(step) }}
	s.camera.Far = 10.05
	draw := func(quality string) *hdr.Image {
		return s.using(plain("geometry=compute traced-shadows=on shadow-size=128 shadow-distance=1 shadow-quality=" + quality)).draw(t)
	}
	want, got := draw("ultra"), draw("high")
	var own, pooled float32
	for i, x := range want.Pix {
		own, pooled = own+x, pooled+got.Pix[i]
		if column := i / 3 % 128; (column < 46 || column > 82) && mgl32.Abs(got.Pix[i]-x) > 0.01 {
			t.Fatalf("column %d is %g, not %g", column, got.Pix[i], x)
		}
	}
	near(t, "lit and hidden", vec3{s.at(got, vec3{-2, 0, 0})[0], s.at(got, vec3{2, 0, 0})[0]}, vec3{0.5, 0}, 0.03)
	if own == pooled || mgl32.Abs(pooled/own-1) > 0.02 {
		t.Errorf("the picture has %g of light with shared rays, and %g without", pooled, own)
	}
}

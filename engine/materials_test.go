package engine

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func hair(base vec3) *scene.Material {
	m := matte(base)
	m.Hair = scene.NewHair()
	m.Hair.Primary = 0.5
	return m
}

// strandsLitFrom returns the radiance of a card whose strands run down the screen, under one lux
// from the given degrees along them, on the eye's side or the far one.
func strandsLitFrom(t *testing.T, m *scene.Material, degrees float64, behind bool) vec3 {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	if behind {
		cos = -cos
	}
	s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain("shadows=off"), width: 16, height: 16}
	place(s.world, m, card(9, 9), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{0, float32(sin), float32(-cos)}, 1))
	return s.draw(t).At(8, 8)
}

func TestEachHairControlMovesItsOwnLobeAlone(t *testing.T) {
	// With a red base, blue sees only the primary lobe. Red less blue is the secondary and the
	// diffuse term, and from behind only the tertiary adds to that.
	lobes := func(h scene.Hair) (all vec3) {
		m := matte(vec3{1, 0, 0})
		m.Hair = &h
		front, back := strandsLitFrom(t, m, 0, false), strandsLitFrom(t, m, 0, true)
		return vec3{front[2], front[0] - front[2] - 1/math.Pi, back[0] - 1/math.Pi}
	}
	bell := func(width, x float32) float32 { return float32(math.Exp(float64(-x * x / (2 * width * width)))) }
	for name, change := range map[string]func(*scene.Hair){
		"nothing": func(*scene.Hair) {}, "primary": func(h *scene.Hair) { h.Primary = 0.9 },
		"secondary": func(h *scene.Hair) { h.Secondary = 0.8 }, "tertiary": func(h *scene.Hair) { h.Tertiary = 0.7 },
		"primary width": func(h *scene.Hair) { h.PrimaryWidth = 4 }, "primary offset": func(h *scene.Hair) { h.PrimaryOffset = -12 },
		"secondary width": func(h *scene.Hair) { h.SecondaryWidth = 6 }, "secondary offset": func(h *scene.Hair) { h.SecondaryOffset = 16 },
		// These bytes would say unlit, default, and clear coat with every target.
		"tertiary 0x20": func(h *scene.Hair) { h.Tertiary = 0x20 / 255.0 }, "tertiary 0x41": func(h *scene.Hair) { h.Tertiary = 0x41 / 255.0 },
		"tertiary 0xf4": func(h *scene.Hair) { h.Tertiary = 0xf4 / 255.0 },
	} {
		h := hair(vec3{}).Hair
		change(h)
		want := vec3{h.Primary * bell(h.PrimaryWidth, h.PrimaryOffset), h.Secondary * bell(h.SecondaryWidth, h.SecondaryOffset), h.Tertiary * bell(8, 3)}
		if got := lobes(*h); got.Sub(want).Len() > 0.025 {
			t.Errorf("with %s changed, the lobes are %v, want %v", name, got, want)
		}
	}
}

func TestHairRunsAlongVAndFollowsItsShiftMap(t *testing.T) {
	// The lobe peaks where half of the light's angle is its offset, at 0.5 cos θi / cos² θd.
	m := hair(vec3{})
	near(t, "the highlight", strandsLitFrom(t, m, -10, false), grey(0.496), 0.03)
	m = hair(vec3{})
	m.Hair.ShiftMap.Image = painted(1, func(int, int) color.NRGBA { return color.NRGBA{R: 255, A: 255} })
	near(t, "the highlight, shifted by 16 degrees", strandsLitFrom(t, m, 22, false), grey(0.481), 0.03)
}

func skin(base vec3) *scene.Material {
	m := matte(base)
	m.Scattering, m.ScatterColor = scene.SkinScattering, vec3{1, 0, 0}
	return m
}

func TestHairBesideSkinAndMetalInOneTile(t *testing.T) {
	materials := []*scene.Material{hair(vec3{0.4, 0.2, 0.1}), skin(vec3{0.8, 0.6, 0.5}), material(vec3{1, 0.8, 0.4}, 1, 0.5)}
	lit := func() shot {
		s := shot{world: uniform(0.3), camera: fromFront, settings: plain("shadows=off")}
		s.world.Add(scene.Sun(vec3{0.3, -0.2, -1}, 2))
		return s
	}
	together := lit()
	for i, m := range materials { // Columns 64 to 79 are one tile.
		place(together.world, m, card(0.25, 9), 0.25*float32(i+1)-0.125, 0, 0)
	}
	mixed := together.draw(t)
	for i, m := range materials {
		alone := lit()
		place(alone.world, m, card(9, 9), 0, 0, 0)
		near(t, fmt.Sprint("material ", i), mixed.At(66+4*i, 36), alone.draw(t).At(66+4*i, 36), 0.001)
	}
}

func TestLightWrapsAroundSkinAndCrossesLeaves(t *testing.T) {
	leaf := matte(grey(0.5))
	leaf.Scattering, leaf.ScatterColor, leaf.DoubleSided = scene.FoliageScattering, vec3{0, 1, 0}, true
	s := shot{world: &scene.Scene{}, camera: fromFront}
	place(s.world, leaf, card(2, 2), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{math.Sqrt2 * 1.2247449, 0, 1}, math.Pi)) // 60 degrees off, from behind.
	near(t, "the leaf", s.at(s.draw(t), vec3{}), vec3{0, 0.5 * 0.5 * 0.755, 0}, 0.03)
	near(t, "it without scattering", s.at(s.using(plain("subsurface=off")).draw(t), vec3{}), vec3{}, 0)

	// At the terminator, red has wrap/(1 + wrap)² of the light, with a wrap of 0.4.
	s = shot{world: &scene.Scene{}, camera: fromFront, width: 129, settings: plain("shadows=off", "skin-samples=0")}
	place(s.world, skin(grey(1)), meshgen.Sphere(2, 32), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{1, 0, 0}, math.Pi))
	if got := s.at(s.draw(t), vec3{}); mgl32.Abs(got[0]-0.4/1.96) > 0.01 || got[1] > 0.01 {
		t.Errorf("the terminator is %v", got)
	}
}

// At the edge of a lit half of a plane, the profile takes half of the light across. The highlight stays.
func TestDiffuseLightAloneSpreadsInSkin(t *testing.T) {
	slow.Test(t)
	m := skin(grey(0.5))
	m.Roughness, m.Specular, m.ScatterDistance = 0.5, 1, 0.25
	s := shot{world: &scene.Scene{}, camera: fromFront, settings: plain("shadows=off", "skin-samples=256")}
	place(s.world, m, card(4, 9), -2, 0, 0)
	away := card(4, 9)
	for i := range away.Normals {
		away.Normals[i] = vec3{0.8, 0, 0.6}
	}
	place(s.world, m, away, 2, 0, 0)
	s.world.Add(scene.Sun(vec3{0.61, 0, -0.79}, 1))
	spread := s.draw(t)
	sharp := s.using(plain("shadows=off", "subsurface=off")).draw(t)
	x, y := spread.Width/2, spread.Height/2
	lit, dark, was := spread.At(x-1, y), spread.At(x, y), sharp.At(x-1, y)
	if diffuse := float32(0.79 * 0.5 * 0.96 / math.Pi); dark[0] < 0.3*diffuse || dark[0] > 0.5*diffuse || mgl32.Abs(lit[0]+dark[0]-was[0]) > 0.06*diffuse {
		t.Errorf("red beside the edge is %v and %v, from %v", lit[0], dark[0], was[0])
	}
	near(t, "green and blue, which do not scatter", vec3{dark[1], lit[1], lit[2]}, vec3{0, was[1], was[2]}, 0.001)
	near(t, "skin far from the edge", spread.At(4, y), sharp.At(4, y), 0.01)
}

func TestAClearCoatAddsItsOwnLobeAndKeepsEnergy(t *testing.T) {
	coated := matte(vec3{})
	coated.ClearCoat, coated.ClearCoatRoughness = 1, 0.5
	coated.NormalMap.Image = painted(1, func(int, int) color.NRGBA { return color.NRGBA{218, 128, 218, 255} }) // 45 degrees, under it.
	s := shot{world: &scene.Scene{}, camera: fromFront}
	card := place(s.world, coated, card(2, 2), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{0, 0, -1}, 1))
	highlight := float32(0.01 / (math.Pi * 0.0625))
	near(t, "the coat's highlight", s.at(s.draw(t), vec3{}), grey(highlight), 0.03)

	white := *coated
	white.BaseColor = mgl32.Vec4{1, 1, 1, 1}
	check(t, s.world.Remove(card))
	place(s.world, &white, meshgen.Quad(vec3{}, vec3{1, 0, 0}, vec3{0, 1, 0}), 0, 0, 0)
	near(t, "the coat over a tilted white base", s.at(s.draw(t), vec3{}), grey(highlight+0.96/math.Pi/math.Sqrt2), 0.03)

	s.world = uniform(1)
	place(s.world, &white, meshgen.Sphere(2, 16), 0, 0, 0)
	if _, largest := difference(s.draw(t), shot{world: uniform(1)}.draw(t)); largest > 0.01 {
		t.Errorf("a coated white sphere stands out from a white sky by %v", largest)
	}
}

func bumps() *image.NRGBA {
	random := rand.New(rand.NewPCG(9, 10))
	var slopes [64 * 64]vec3
	for i := range slopes {
		slopes[i] = vec3{0.3 * float32(random.NormFloat64()), 0.3 * float32(random.NormFloat64()), 1}.Normalize().Mul(127).Add(grey(128))
	}
	return painted(256, func(x, y int) color.NRGBA {
		n := slopes[y/4*64+x/4]
		return color.NRGBA{uint8(n[0]), uint8(n[1]), uint8(n[2]), 255}
	})
}

func TestCompositeRoughnessCalmsABumpyFloor(t *testing.T) {
	slow.Test(t)
	// The bumps are 4 mm wide, and a pixel is 25 mm or more. Bumps as large as a pixel stay in
	// the mip that is read, and composite roughness does nothing for them.
	floor := material(grey(0.9), 1, 0.25)
	floor.NormalMap = scene.Map{Image: bumps(), Transform: mgl32.Scale2D(160, 160)}
	s := shot{world: uniform(0.05), camera: scene.Camera{Eye: vec3{0, 1.5, 0}, Target: vec3{0, 0, -4}, FieldOfView: 35}, frames: 12}
	place(s.world, floor, meshgen.Floor(40), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{0, -0.4, 1}, 0.5))
	s.before = func(frame int, s *shot) {
		s.camera.Eye[0], s.camera.Target[0] = 0.02*float32(frame), 0.02*float32(frame)
	}
	flicker := func(changes string) (sum float64) {
		var last *hdr.Image
		s.after = func(frame int) {
			m := must(shared.Linear())
			if frame > 0 {
				rms, _ := difference(m, last)
				sum += rms / 11
			}
			last = m
		}
		s.using(plain(changes)).play(t)
		return sum
	}
	if off, on := flicker("specular-aa=off"), flicker("specular-aa=on"); on > off/2 {
		t.Errorf("frames differ by %.4f with it, and %.4f without", on, off)
	} else {
		t.Logf("frames differ by %.4f with it, and %.4f without", on, off)
	}
}

func TestCompositeRoughnessFollowsTheFormula(t *testing.T) {
	// Normals tilted either way by 25.8 degrees have a mean of length 0.9, which takes 0.5 to 0.688.
	m := material(grey(1), 1, 0.5)
	m.NormalMap.Image = painted(512, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(72 + 111*(x%2)), 128, 242, 255} })
	s := shot{world: &scene.Scene{}, camera: fromFront, view: "roughness"}
	place(s.world, m, card(2, 2), 0, 0, 0)
	near(t, "the roughness", s.at(s.draw(t), vec3{}), grey(0.688), 0.01)
}

func TestDecalsPaintTheirBoxAndLeaveHairAlone(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s := shot{world: uniform(1), camera: fromAbove, settings: plain(scale)}
		floor := material(grey(0.2), 0, 1)
		floor.NormalMap.Image = bumps()
		place(s.world, floor, meshgen.Floor(20), 0, 0, 0)
		place(s.world, hair(grey(0.3)), meshgen.Floor(1), 2, 0.1, 0)
		place(s.world, matte(grey(0.2)), meshgen.Floor(1), -2, 0.6, 0) // Above the box.
		bare := s.draw(t)

		paint := material(vec3{1, 1, 1}, 0, 0.25)
		paint.BaseColorMap.Image = painted(8, func(x, y int) color.NRGBA { return color.NRGBA{255, 0, uint8(x / 4 * 255), uint8(255 - y/4*127)} })
		paint.NormalMap.Image = painted(4, func(int, int) color.NRGBA { return color.NRGBA{128, 204, 230, 255} }) // (0, 0.6, 0.8)
		for _, x := range []float32{-2, 0, 2} {
			s.world.Add(scene.Node{Decal: paint, Transform: onFloor(x, 0)})
		}
		topLeft, topRight, bottomLeft := vec3{-0.3, 0, -0.3}, vec3{0.3, 0, -0.3}, vec3{-0.3, 0, 0.3}
		for _, c := range []struct {
			view  string
			where vec3
			want  vec3
		}{
			{"base-color", topLeft, vec3{1, 0, 0}}, {"base-color", topRight, vec3{1, 0, 1}}, {"base-color", bottomLeft, vec3{0.6, 0.1, 0.1}},
			{"base-color", vec3{0.7, 0, 0}, grey(0.2)}, {"base-color", vec3{-2, 0, 0}, grey(0.2)}, {"roughness", topLeft, grey(0.25)},
			{"normal", topLeft, vec3{0, 0.8, -0.6}},
		} {
			s.view = c.view
			if got := s.at(s.draw(t), c.where); got.Sub(c.want).Len() > 0.02 {
				t.Errorf("%s at %v is %v, want %v", c.view, c.where, got, c.want)
			}
		}
		s.view = "base-color"
		near(t, "the floor with decals off", s.at(s.using(plain(scale, "decals=off")).draw(t), topLeft), grey(0.2), 0.01)
		if s.view = ""; s.at(s.draw(t), vec3{2, 0, 0}) != s.at(bare, vec3{2, 0, 0}) {
			t.Error("a decal changed hair")
		}
	})
}

func TestHundredsOfTexturedMaterialsAreDrawnTogether(t *testing.T) {
	const side = 20
	spot := func(i int) vec3 { return vec3{float32(i%side)/5 - 1.9, 0, float32(i/side)/5 - 1.9} }
	s := shot{world: &scene.Scene{}, camera: fromAbove, view: "base-color", width: 160, height: 160, frames: 3}
	for i := range side * side {
		m := matte(grey(1))
		m.BaseColorMap.Image = painted(2, func(int, int) color.NRGBA {
			return color.NRGBA{uint8(i % 2 * 255), uint8(i % 3 / 2 * 255), uint8(i % 7 / 4 * 255), 255}
		})
		m.BaseColorMap.Sampler.NearestMag = i%5 == 0
		place(s.world, m, meshgen.Floor(0.2), spot(i).X(), 0, spot(i).Z())
	}
	for _, geometry := range []string{"geometry=raster", "geometry=compute"} {
		s := s.using(plain(geometry))
		if draws := s.play(t).Draws; draws == 0 || draws > 6 {
			t.Errorf("%s: %d draws", geometry, draws)
		}
		drawn := must(shared.Linear())
		for i := 0; i < side*side && !t.Failed(); i++ {
			near(t, geometry, s.at(drawn, spot(i)), vec3{float32(i % 2), float32(i % 3 / 2), float32(i % 7 / 4)}, 0.01)
		}
	}
}

package engine

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// film is a blend that glows.
func film(radiance vec3, alpha float32) *scene.Material {
	m := glowing(radiance)
	m.AlphaMode, m.BaseColor[3], m.DoubleSided = scene.AlphaBlend, alpha, true
	return m
}

// A crossingPlane fills the view of fromFront, at z = slope · (x, y) + height.
type crossingPlane struct {
	slope  mgl32.Vec2
	height float32
	color  vec3
}

func crossingPlanes() (all []crossingPlane) {
	for i := range 8 {
		sin, cos := math.Sincos(float64(i) * 2.4)
		all = append(all, crossingPlane{mgl32.Vec2{float32(cos), float32(sin)}.Mul(0.5), float32(i%3) * 0.37, vec3{float32(i & 1), float32(i >> 1 & 1), float32(i >> 2)}})
	}
	return all
}

// shuffled has the planes in a random order, as nodes or as the triangles of one mesh.
func shuffled(planes []crossingPlane, seed uint64, oneMesh bool) *scene.Scene {
	world, m, random := uniform(0), film(vec3{}, 0.5), rand.New(rand.NewPCG(seed, 0))
	m.Unlit, m.BaseColor = true, mgl32.Vec4{1, 1, 1, 0.5}
	var whole scene.Primitive
	for _, i := range random.Perm(len(planes)) {
		p := planes[i]
		quad := meshgen.Quad(vec3{0, 0, p.height}, vec3{5, 0, 5 * p.slope[0]}, vec3{0, 3, 3 * p.slope[1]})
		if quad.Colors = slices.Repeat([]mgl32.Vec4{p.color.Vec4(1)}, 4); !oneMesh {
			place(world, m, quad, 0, 0, 0)
			continue
		}
		for _, index := range quad.Indices {
			whole.Indices = append(whole.Indices, index+uint32(len(whole.Positions)))
		}
		whole.Positions, whole.Colors = append(whole.Positions, quad.Positions...), append(whole.Colors, quad.Colors...)
	}
	if oneMesh {
		place(world, m, whole, 0, 0, 0)
	}
	return world
}

// worstError is the most that a channel is off the exact result, or off another picture, away from where two planes cross.
func worstError(m, other *hdr.Image, planes []crossingPlane) (worst float32) {
	planes = slices.Clone(planes)
	for i := range m.Width * m.Height {
		x, y := i%m.Width, i/m.Width
		p := mgl32.Vec2{float32(x) + 0.5 - float32(m.Width)/2, float32(m.Height)/2 - float32(y) - 0.5}.Mul(fromFront.OrthoHeight / float32(m.Height))
		z := func(c crossingPlane) float32 { return c.slope.Dot(p) + c.height }
		slices.SortFunc(planes, func(a, b crossingPlane) int { return cmp.Compare(z(a), z(b)) })
		var exact vec3
		clear := true
		for j, c := range planes {
			exact, clear = exact.Add(c.color).Mul(0.5), clear && (j == 0 || z(c)-z(planes[j-1]) > 1e-3)
		}
		if other != nil {
			exact = other.At(x, y)
		}
		for channel := 0; channel < 3 && clear; channel++ {
			worst = max(worst, mgl32.Abs(vec3(m.At(x, y))[channel]-exact[channel]))
		}
	}
	return worst
}

func TestCrossingPlanesGiveOnePictureInAnyOrder(t *testing.T) {
	slow.Frames(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		// The small picture has room for all the planes in each pixel. The large one has for five, as 1080p has by default.
		for _, c := range []struct {
			planes, height int
			within         float32
		}{{8, 72, 0.01}, {4, 162, 0.01}, {8, 162, 0.05}} {
			planes := crossingPlanes()[:c.planes]
			s := shot{world: shuffled(planes, 1, false), camera: fromFront, settings: plain(geometry, "translucent-layers=1"), width: c.height * 16 / 9, height: c.height}
			first := s.draw(t)
			worst := worstError(first, nil, planes)
			if t.Logf("%d planes at %dp are off by %.4f", c.planes, c.height, worst); worst > c.within {
				t.Errorf("want at most %g", c.within)
			}
			for seed, oneMesh := range []bool{false, true} {
				s.world = shuffled(planes, uint64(2+seed), oneMesh)
				if change := worstError(s.draw(t), first, planes); change != 0 {
					t.Errorf("another order changes a pixel by %g; in one mesh: %t", change, oneMesh)
				}
			}
		}
	})
}

func TestFaintLayersAreNotLost(t *testing.T) {
	s := shot{world: uniform(0), camera: fromFront, settings: plain("taa=on"), frames: 24, width: 64, height: 36}
	place(s.world, glowing(grey(1)), card(9, 9), 0, 0, -5)
	place(s.world, film(vec3{}, 0.006), card(2, 2), -2, 0, 0)
	for i := range 100 { // More than a pixel keeps.
		place(s.world, film(vec3{2, 0, 0}, 0.002), card(1, 1), 2, 0, float32(i)/100)
	}
	m, through := s.draw(t), float32(math.Pow(0.998, 100))
	var one vec3
	for i := range 64 {
		one = one.Add(s.at(m, vec3{float32(i%8)/8 - 2.5, float32(i/8)/8 - 0.5, 0}).Mul(1.0 / 64))
	}
	near(t, "one", one, grey(0.994), 0.002) // Blue has steps of 0.016 there, and TAA's history of 0.0005.
	near(t, "a hundred", s.at(m, vec3{2, 0, 0}), vec3{2 - through, through, through}, 0.01)
}

func TestLabelsThatLieOnAFloorAndOnEachOtherAreClean(t *testing.T) {
	flat := func(half float32) scene.Primitive { return meshgen.Quad(vec3{}, vec3{half, 0, 0}, vec3{0, 0, -half}) }
	eachGeometry(t, func(t *testing.T, geometry string) {
		for _, floor := range []*scene.Material{glowing(vec3{0, 0, 1}), film(vec3{0, 0, 1}, 1)} {
			s := shot{world: uniform(0), camera: scene.Camera{Eye: vec3{1, 1.5, 2.5}}, settings: plain(geometry)}
			place(s.world, floor, flat(50), 0, 0, 0)
			place(s.world, film(vec3{0, 1, 0}, 0.5), flat(1.3), 0.1, 0, 0)
			place(s.world, film(vec3{1, 0, 0}, 0.5), flat(1), 0, 0, 0)
			m := s.draw(t)
			for i := 0; i < 30*30 && !t.Failed(); i++ {
				near(t, "a pixel of the labels", s.at(m, vec3{float32(i%30)/18 - 0.8, 0, float32(i/30)/18 - 0.8}), vec3{0.5, 0.25, 0.25}, 0.01)
			}
		}
	})
}

func TestTAAFollowsWhicheverOfABlendAndItsBackgroundHasTheDetail(t *testing.T) {
	slow.Test(t)
	patterned := func(m *scene.Material) *scene.Material {
		m.EmissiveMap = scene.Map{Image: checkerboard(64, 8)}
		return m
	}
	// smear is how far the last picture of a card that slides is from that of one at rest there.
	smear := func(card, wall *scene.Material) float64 {
		const frames, speed = 12, 1.1 / 8
		s := shot{world: uniform(0), camera: fromFront, settings: plain("taa=on"), frames: frames, width: 64, height: 36}
		place(s.world, wall, meshgen.Quad(vec3{}, vec3{4, 0, 0}, vec3{0, 4, 0}), 0, 0, -1)
		node := place(s.world, card, meshgen.Quad(vec3{}, vec3{6, 0, 0}, vec3{0, 6, 0}), 0, 0, 0)
		atRest := s.draw(t)
		s.before = func(frame int, _ *shot) {
			check(t, s.world.Move(node, mgl32.Translate3D(float32(frame+1-frames)*speed, 0, 0)))
		}
		rms, _ := difference(s.draw(t), atRest)
		return rms
	}
	opaque := smear(patterned(glowing(grey(1))), glowing(grey(0.2)))
	label, window := smear(patterned(film(grey(2.5), 0.4)), glowing(grey(0.2))), smear(film(grey(0.2), 0.6), patterned(glowing(grey(2.5))))
	if t.Logf("opaque %.4f, label %.4f, window %.4f", opaque, label, window); label > 1.3*opaque || window > 1.3*opaque {
		t.Error("a blend smears more than an opaque card")
	}
}

// BenchmarkLayers reports the GPU time of the yard at 1080p, behind four layers that fill the screen, and with none.
// The camera moves. With -v it lists the passes.
func BenchmarkLayers(b *testing.B) {
	blend := material(grey(0.5), 0, 0.5)
	blend.AlphaMode, blend.BaseColor[3], blend.BaseColorMap = scene.AlphaBlend, 0.5, scene.Map{Image: checkerboard(1024, 64)}
	tint := material(grey(0.5), 0, 0.5)
	tint.AlphaMode, tint.BaseColor[3] = scene.AlphaBlend, 0.5
	frosted := glass(0)
	frosted.Roughness = 0.3
	for _, light := range []string{"sun", "sun+lamp", "no-rays"} {
		for _, c := range []struct {
			name string
			m    *scene.Material
		}{{"none", nil}, {"tints", tint}, {"blends", blend}, {"panes", glass(0)}, {"solids", glass(0.05)}, {"frosted", frosted}} {
			b.Run(light+"/"+c.name, func(b *testing.B) {
				s, with := yard(), settings.Campaign()
				with.Scale, with.GI, with.TracedShadows = 1, light != "no-rays", light != "no-rays"
				for id, n := range s.world.Nodes() {
					check(b, s.world.SetHidden(id, n.Light.Kind == scene.Point && light == "sun"))
				}
				for i := 0; i < 4 && c.m != nil; i++ {
					s.world.Add(scene.Node{Mesh: meshgen.Mesh(c.m, card(3, 2)), Transform: s.camera.View().Inv().Mul4(mgl32.Translate3D(0, 0, -0.5-0.1*float32(i)))})
				}
				r := must(New(Config{Width: 1920, Height: 1080, Settings: with}))
				var frames []Stats
				for b.Loop() {
					s.camera.Eye[0] += 1e-4
					frames = append(frames, must(r.Render(s.world, s.camera, step)))
				}
				slices.SortFunc(frames, func(a, b Stats) int { return cmp.Compare(a.GPUMS, b.GPUMS) })
				b.ReportMetric(frames[len(frames)/2].GPUMS, "gpu-ms")
				b.ReportMetric(float64(frames[len(frames)/2].DeviceBytes>>20), "MiB")
				if testing.Verbose() {
					b.Log(must(r.Finish())[0].Passes)
				}
				check(b, r.Close())
			})
		}
	}
}

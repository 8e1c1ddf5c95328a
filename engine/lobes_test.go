package engine

import (
	"image/color"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func changed(m *scene.Material, change func(*scene.Material)) *scene.Material {
	change(m)
	return m
}

// rightHalf is a map that shows a colour, once its transform has moved it out of a black half.
func rightHalf(c color.NRGBA) scene.Map {
	halves := painted(2, func(x, _ int) color.NRGBA { return [...]color.NRGBA{{}, c}[x] })
	return scene.Map{Image: halves, Sampler: scene.Sampler{NearestMag: true, NoMips: true}, Transform: mgl32.Mat3{0.01, 0, 0, 0, 0.01, 0, 0.75, 0.5, 1}}
}

// cardRow puts a row of cards in a world, and returns what each shows. Each is two pixels wide.
func cardRow(t *testing.T, s shot, materials ...*scene.Material) []vec3 {
	for i, m := range materials {
		place(s.world, m, card(1, 2), float32(i)-7.5, 0, 0)
	}
	return shownCards(t, s, len(materials))
}

func shownCards(t *testing.T, s shot, count int) (colors []vec3) {
	s.camera, s.width, s.height = scene.Camera{Eye: vec3{0, 0, 10}, OrthoHeight: 2}, 32, 4
	picture := s.draw(t)
	for i := range count {
		var sum vec3
		for k := range 8 {
			sum = sum.Add(picture.At(2*i+k%2, k/2))
		}
		colors = append(colors, sum.Mul(1.0/8))
	}
	return colors
}

func sunlit(toward vec3) *scene.Scene {
	world := new(scene.Scene)
	world.Add(scene.Sun(toward.Mul(-1), math.Pi))
	return world
}

func brushed(degrees float32) *scene.Material {
	return changed(material(grey(1), 1, 0.2), func(m *scene.Material) { m.Anisotropy, m.AnisotropyRotation = 0.8, degrees })
}

func velvet() *scene.Material {
	return changed(matte(vec3{}), func(m *scene.Material) { m.SheenColor, m.SheenRoughness = vec3{1, 0.5, 0}, 0.8 })
}

func filmed(thickness float32) *scene.Material {
	return changed(material(vec3{}, 0, 0), func(m *scene.Material) { m.Iridescence, m.IridescenceIOR, m.IridescenceThicknessMax = 1, 2, thickness })
}

func paper() *scene.Material {
	return changed(matte(grey(0.5)), func(m *scene.Material) {
		m.DiffuseTransmission, m.DiffuseTransmissionColor, m.DoubleSided = 0.6, vec3{1, 0.5, 0}, true
	})
}

func TestLobesUnderASun(t *testing.T) {
	slow.Test(t)
	for _, rasteriser := range []string{"geometry=raster", "geometry=compute"} {
		lit := func(toward vec3) shot { return shot{world: sunlit(toward), settings: plain("shadows=off", rasteriser)} }
		mapped := changed(brushed(15), func(m *scene.Material) { m.AnisotropyMap = rightHalf(color.NRGBA{238, 191, 255, 255}) }) // 30 degrees.
		holed := changed(velvet(), func(m *scene.Material) { m.AlphaMode, m.BaseColor[3] = scene.AlphaMask, 0 })
		s := lit(vec3{0.5, 0.5, math.Sqrt2 / 2})
		s.world.Add(scene.Node{Mesh: meshgen.Mesh(brushed(-45), card(1, 2)), Transform: mgl32.Translate3D(-4.5, 0, 1).Mul4(mgl32.Scale3D(-1, 1, 1))})
		place(s.world, holed, card(16, 2), 0, 0, 2)
		got := cardRow(t, s, brushed(45), brushed(-45), mapped, matte(vec3{}), velvet(), changed(velvet(), func(m *scene.Material) {
			m.SheenColor, m.SheenRoughness = grey(1), 1
			m.SheenColorMap = rightHalf(color.NRGBA{255, 188, 0, 204})
			m.SheenRoughnessMap = m.SheenColorMap
		}))
		if got[0][0] < 1 || got[1][0] > 0.01 {
			t.Errorf("%s: along its grooves' slopes, brushed metal shows %v, and across them %v", rasteriser, got[0], got[1])
		}
		near(t, "the same from a map", got[2], got[0], 0.03)
		near(t, "the same in a mirrored instance", got[3], got[0], 0.03)
		// Its D is 0.1264, and the light's Λ is 0.365.
		near(t, "sheen", got[4], vec3{1, 0.5, 0}.Mul(math.Pi*0.1264/(4*1.365)), 0.03)
		near(t, "the same from maps", got[5], got[4], 0.03)

		leaf := changed(matte(grey(0.5)), func(m *scene.Material) {
			m.Scattering, m.ScatterColor, m.ClearCoat, m.DoubleSided = scene.FoliageScattering, vec3{0, 1, 0}, 1, true
		})
		got = cardRow(t, lit(vec3{0.8660254, 0, -0.5}), paper(), leaf, changed(paper(), func(m *scene.Material) {
			m.DiffuseTransmission, m.DiffuseTransmissionColor = 1, grey(1)
			m.DiffuseTransmissionMap = rightHalf(color.NRGBA{255, 188, 0, 153})
			m.DiffuseTransmissionColorMap = m.DiffuseTransmissionMap
		}))
		near(t, "paper, lit from behind", got[0], vec3{0.3, 0.15, 0}, 0.02)
		near(t, "a leaf under a coat", got[1], vec3{0, 0.96 * 0.5 * 0.5 * 0.755, 0}, 0.03)
		near(t, "paper from maps", got[2], got[0], 0.02)
		near(t, "paper, lit from right behind", cardRow(t, lit(vec3{0, 0, -1}), paper())[0], vec3{0.6, 0.3, 0}, 0.02)
	}
}

func TestLobesUnderAUniformSky(t *testing.T) {
	slow.Test(t)
	got := cardRow(t, shot{world: uniform(1)},
		changed(material(vec3{}, 0, 0), func(m *scene.Material) { m.SpecularColor = vec3{50, 5, 0} }),
		filmed(69), changed(filmed(255), func(m *scene.Material) {
			m.IridescenceThicknessMin, m.IridescenceThicknessMap = 0, rightHalf(color.NRGBA{255, 69, 0, 255})
			m.IridescenceMap = m.IridescenceThicknessMap
		}))
	near(t, "a specular colour", got[0], vec3{1, 0.2, 0}, 0.02)
	// A quarter of a green wave reflects ((1.5 - 2²) / (1.5 + 2²))².
	near(t, "a film's green", grey(got[1][1]), grey(0.2066), 0.03)
	near(t, "the same from maps", got[2], got[1], 0.02)
}

func TestGlassAndBlendsHaveLobes(t *testing.T) {
	slow.Test(t)
	got := cardRow(t, shot{world: sunlit(vec3{0.5, 0.5, math.Sqrt2 / 2}), settings: plain("shadows=off")},
		velvet(), changed(velvet(), func(m *scene.Material) { m.AlphaMode, m.BaseColor[3] = scene.AlphaBlend, 0.5 }),
		brushed(45), changed(brushed(45), func(m *scene.Material) { m.AlphaMode = scene.AlphaBlend }))
	near(t, "blended sheen", got[1], got[0].Mul(0.5), 0.03)
	near(t, "blended brushed metal", got[3], got[2], 0.03)
	got = cardRow(t, shot{world: uniform(1)}, filmed(69), changed(filmed(69), func(m *scene.Material) { m.Transmission = 1 }))
	near(t, "a film on black glass", got[1], got[0], 0.03)

	// The wedge moves red, green and blue by 24.3, 27.9 and 30.9 pixels, and the light begins 29.5 away.
	world := wedge(3)
	place(world, glowing(grey(1)), card(4, 8), -2-29.5/32, 0, -3)
	edge := shot{world: world, camera: scene.Camera{Eye: vec3{1.0 / 64, 0, 5}, Target: vec3{1.0 / 64, 0, 0}, OrthoHeight: 0.25}, width: 80, height: 8}.draw(t)
	near(t, "the edge of a light, through a wedge", edge.At(39, 4), vec3{0, 0, 0.958}, 0.03)
}

// wedge is glass that is turned by 45 degrees, with indices of 1.4, 1.5 and 1.6.
func wedge(thickness float32) *scene.Scene {
	world, m := new(scene.Scene), changed(glass(thickness), func(m *scene.Material) { m.Roughness, m.Dispersion = 0, 8 })
	world.Add(scene.Node{Mesh: meshgen.Mesh(m, card(2, 2)), Transform: mgl32.HomogRotate3DY(math.Pi / 4)})
	return world
}

func TestALobeThatIsAnimatedFromZeroGetsItsTangentsAndAllocatesNothing(t *testing.T) {
	slow.Test(t)
	toward := vec3{0.5, 0.5, math.Sqrt2 / 2}
	want := cardRow(t, shot{world: sunlit(toward), settings: plain("shadows=off")}, brushed(45))[0]
	m, bare := brushed(45), card(9, 9)
	m.Anisotropy, bare.Tangents = 0, nil
	s := shot{world: sunlit(toward), camera: fromFront, settings: plain("shadows=off"), width: 32, height: 4}
	place(s.world, m, bare, 0, 0, 0)
	s.world.Animations = []scene.Animation{{Properties: []scene.PropertyTrack{
		{Material: m, Property: "Anisotropy", Curve: scene.Curve{Seconds: []float32{0, 10}, Values: []float32{0, 1}}},
	}}}
	if before := s.draw(t).At(16, 2); before[0] > 0.1*want[0] {
		t.Errorf("at zero it shows %v", before)
	}
	s.world.SetTime(8)
	near(t, "the highlight", s.draw(t).At(16, 2), want, 0.02)
	if n := testing.AllocsPerRun(2, func() {
		s.world.Advance(step)
		must(shared.Render(s.world, s.camera, step))
	}); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func everyLobe(m *scene.Material, strength float32) *scene.Material {
	m.SheenColor, m.SheenRoughness, m.Anisotropy, m.Iridescence, m.DiffuseTransmission = grey(strength), 0.5, strength, strength, strength
	return m
}

func TestLobesKeepAWhiteFurnaceWhiteAndVanishAtZero(t *testing.T) {
	slow.Test(t)
	ball := func(world *scene.Scene, m *scene.Material) *hdr.Image {
		place(world, m, meshgen.Sphere(2, 16), 0, 0, 0)
		return shot{world: world, camera: fromFront, width: 24, height: 24, settings: plain("shadows=off")}.draw(t)
	}
	white := ball(uniform(1), changed(everyLobe(material(grey(1), 0.3, 0.4), 0.7), func(m *scene.Material) { m.ClearCoat = 1 }))
	for i := range white.Width * white.Height {
		if c := white.At(i%white.Width, i/white.Width); !(math.Abs(float64(max(c[0], c[1], c[2])-1)) < 0.02) {
			t.Fatalf("pixel %d is %v", i, c)
		}
	}
	lit := func(strength float32) *hdr.Image {
		world := sunlit(vec3{0.6, 0, 0.8})
		world.Environment.Color = grey(0.2)
		return ball(world, everyLobe(material(vec3{0.3, 0.1, 0.05}, 0.3, 0.4), strength))
	}
	if _, most := difference(lit(1e-6), lit(0)); most > 0.01 {
		t.Errorf("with next to no strength, a pixel is %.3f off", most)
	}
}

func TestThePathTracerAgreesOnLobes(t *testing.T) {
	slow.Test(t)
	draw := func(s shot) []vec3 {
		s.world = sunlit(vec3{0.5, 0.5, math.Sqrt2 / 2})
		s.world.Environment.Color = grey(1)
		return cardRow(t, s, velvet(), brushed(45), brushed(-45), filmed(300), paper(), everyLobe(material(vec3{0.6, 0.3, 0.2}, 0.3, 0.4), 0.5))
	}
	live := draw(shot{settings: plain("shadows=off")})
	for i, reference := range draw(shot{reference: true, frames: 64, settings: neutral()}) {
		near(t, "a swatch", live[i], reference, 0.04)
	}

	// Through a wedge, the edge of a light is further round in blue than in red.
	world := wedge(1)
	bent := func(ior float64) float32 { return float32(-10 * math.Tan(math.Pi/4-math.Asin(math.Sqrt2/2/ior))) }
	place(world, glowing(grey(1)), card(4, 4), bent(1.55)-2, 0, -10)
	near(t, "the edge", meanColor(traced(world, scene.Camera{Eye: vec3{0, 0, 3}, OrthoHeight: 1e-3}, 16).draw(t)), vec3{0, 0, 0.958}, 0.03)
}

package engine

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

var allLights = flag.Bool("all-lights", false, "try every case of area lights on a CPU too, which takes minutes")

// lightEffort is effort, but for that flag. On a CPU each shader's variant takes seconds to compile.
func lightEffort(some, all int) int {
	if *allLights {
		return all
	}
	return effort(some, all)
}

func onlyWithAllLights(t *testing.T) {
	if slow.Test(t); lightEffort(0, 1) == 0 {
		t.Skip("on a CPU this needs -all-lights")
	}
}

// areaLights are each about a metre across.
var areaLights = map[string]scene.Light{
	"rectangle": {Kind: scene.Rectangle, Width: 1.2, Height: 0.7},
	"disc":      {Kind: scene.Disc, Radius: 0.5},
	"sphere":    {Kind: scene.Sphere, Radius: 0.4},
	"tube":      {Kind: scene.Tube, Length: 1.4, Radius: 0.06},
}

// aimed places a light that casts no shadow. A tube lies across the way that it is aimed.
func aimed(l scene.Light, candela float32, from, at vec3) scene.Node {
	l.Intensity, l.NoShadow = candela, true
	n := scene.Node{Light: l, Transform: scene.Camera{Eye: from, Target: at}.View().Inv()}
	if l.Kind == scene.Tube {
		n.Transform = n.Transform.Mul4(mgl32.HomogRotate3DY(math.Pi / 2))
	}
	return n
}

// litFloor leans by the 0.08° that give it a normal which the G-buffer holds exactly. Rounding would shift a sharp highlight.
func litFloor(m *scene.Material, light scene.Node) *scene.Scene {
	world := uniform(0)
	world.Add(scene.Node{Mesh: meshgen.Mesh(m, meshgen.Floor(60)), Transform: mgl32.HomogRotate3D(math.Sqrt2/1023, vec3{1, 0, -1}.Normalize())})
	world.Add(light)
	return world
}

// blockMeans returns the green of a square picture, in 4×4 blocks.
func blockMeans(m *hdr.Image) []float64 {
	const across = 4
	means, side := make([]float64, across*across), m.Width/across
	for i := range m.Width * m.Height {
		means[i/m.Width/side*across+i%m.Width/side] += float64(m.Pix[3*i+1]) / float64(side*side)
	}
	return means
}

// worstShare returns the largest relative error, among the values that have a tenth of the brightest.
func worstShare(got, want []float64) (worst float64) {
	least := slices.Max(want) / 10
	for i := range want {
		if !(want[i] < least) {
			worst = max(worst, math.Abs(got[i]/want[i]-1))
		}
	}
	return worst
}

type comparison struct {
	name   string
	limit  float64
	world  *scene.Scene
	camera scene.Camera
}

// compareWithThePathTracer draws all in one way and then in the other, since each change of way is a new plan.
func compareWithThePathTracer(t *testing.T, all []comparison) {
	var live [][]float64
	for _, c := range all {
		live = append(live, blockMeans(shot{world: c.world, camera: c.camera, width: lightEffort(64, 128), height: lightEffort(64, 128), settings: forBakes("specular-aa=off")}.draw(t)))
	}
	for i, c := range all {
		worst := worstShare(live[i], blockMeans(traced(c.world, c.camera, lightEffort(64, 256), "taa=off").draw(t)))
		if t.Logf("%s: %.1f%%", c.name, 100*worst); !(worst <= c.limit) {
			t.Errorf("%s is over %g%% off", c.name, 100*c.limit)
		}
	}
}

func TestAreaLightsAgreeWithThePathTracer(t *testing.T) {
	slow.Test(t)
	black := func(roughness float32) *scene.Material { return material(vec3{}, 0, roughness) }
	materials := []*scene.Material{matte(grey(0.8)), material(grey(0.9), 1, 26.0/255), black(0.2), material(grey(0.9), 1, 0.4), black(0.8)}
	var all []comparison
	for i, kind := range slices.Sorted(maps.Keys(areaLights)) {
		for j, p := range []struct {
			name          string
			lamp, at, eye vec3
			height, tilt  float32
		}{
			{"near", vec3{0, 0.5, -0.3}, vec3{0.1, 0, 0}, vec3{0, 5, 3}, 2, 0},
			{"far", vec3{0, 6, -6}, vec3{}, vec3{0, 4, 4}, 3, 0},
			{"grazing", vec3{0, 0.8, -4}, vec3{}, vec3{0, 2, 10}, 1.6, 0},
			{"on the horizon", vec3{0, 0.04, -2}, vec3{0.4, 0.04, 0}, vec3{0, 3, 10}, 0.8, 0.5},
		} {
			node := aimed(areaLights[kind], p.lamp.LenSqr(), p.lamp, p.at)
			node.Transform = node.Transform.Mul4(mgl32.HomogRotate3DX(p.tilt))
			for k, m := range materials {
				c := comparison{fmt.Sprintf("a %s, %s, roughness %.1f", kind, p.name, m.Roughness), 0.1, litFloor(m, node), scene.Camera{Eye: p.eye, OrthoHeight: p.height}}
				if k == 0 {
					c.limit = 0.05
				}
				if lightEffort(0, 1) == 1 || k == 0 && j == i || k == 1+i && j == (i+2)%4 { // At the least, each kind and place twice.
					all = append(all, c)
				}
			}
		}
	}
	compareWithThePathTracer(t, all)
}

func TestEveryShadingModelTakesAnAreaLight(t *testing.T) {
	onlyWithAllLights(t)
	coated, leaf, hair, veil := material(grey(0.3), 1, 0.6), matte(grey(0.5)), matte(grey(0.3)), material(grey(0.5), 0, 0.2)
	coated.ClearCoat, coated.ClearCoatRoughness = 1, 0.2
	leaf.Scattering, leaf.ScatterColor, leaf.DoubleSided = scene.FoliageScattering, grey(0.8), true
	hair.Hair, veil.AlphaMode = scene.NewHair(), scene.AlphaBlend
	camera, above := scene.Camera{Eye: vec3{0, 5, 3}, OrthoHeight: 2}, aimed(areaLights["rectangle"], 1, vec3{0, 1, -0.6}, vec3{})
	inARow := litFloor(material(grey(0.9), 1, 0.2), above)
	for i := range 20 {
		inARow.Add(aimed(areaLights["disc"], 1, vec3{0, 1, -0.6}.Mul(2+float32(i)/4), vec3{}))
	}
	all := []comparison{
		{"a coat", 0.1, litFloor(coated, above), camera},
		{"a leaf that is lit from behind", 0.1, litFloor(leaf, aimed(areaLights["disc"], 1, vec3{0, -1, -0.6}, vec3{})), camera},
		{"hair", 0.1, litFloor(hair, above), camera},
		{"a blended surface", 0.1, litFloor(veil, above), camera},
		{"lamps in a row", 0.1, inARow, camera},
	}
	compareWithThePathTracer(t, all)
}

func TestThePathTracersAreaLightsHaveTheirClosedForms(t *testing.T) {
	slow.Test(t)
	const height = 0.5
	corner := func(a, b float64) float64 { // The form factor to a rectangle that has a corner 1 overhead.
		return (a/math.Hypot(1, a)*math.Atan(b/math.Hypot(1, a)) + b/math.Hypot(1, b)*math.Atan(a/math.Hypot(1, b))) / (2 * math.Pi)
	}
	for _, c := range []struct {
		light        scene.Light
		area, factor float64
	}{
		{areaLights["rectangle"], 1.2 * 0.7, 4 * corner(0.6/height, 0.35/height)},
		{areaLights["disc"], math.Pi * 0.25, 0.25 / (0.25 + height*height)},
		{areaLights["sphere"], math.Pi * 0.16, 0.16 / (height * height)},
		{scene.Light{Kind: scene.Tube, Length: 20, Radius: 0.1}, 0.2*20 + math.Pi*0.01, 0.1 / height}, // As good as endless.
	} {
		node := aimed(c.light, float32(c.area), vec3{0, height, 0}, vec3{}) // It gives 1 cd/m².
		near(t, fmt.Sprint("a floor under kind ", c.light.Kind), meanColor(traced(litFloor(matte(grey(1)), node), closeUp(), 4).draw(t)), grey(float32(c.factor)), 0.01)
		crowded := litFloor(material(grey(1), 1, 0), node)
		for i := range 70 { // These are out of the mirror's sight, but must not take the samples.
			crowded.Add(aimed(areaLights["sphere"], 1, vec3{float32(i%10) - 4.5, 3, 2*float32(i/10) - 7}, vec3{}))
		}
		mirror := traced(crowded, closeUp(), 1).draw(t)
		var variance float64
		for _, x := range mirror.Pix {
			variance += float64((x-1)*(x-1)) / float64(len(mirror.Pix))
		}
		if t.Logf("one sample of kind %d in a mirror is %.3f off", c.light.Kind, math.Sqrt(variance)); !(variance < 0.1*0.1) {
			t.Error("that is over a tenth")
		}
	}
}

func TestNoCameraSeesALamp(t *testing.T) {
	slow.Test(t)
	world := uniform(0.25)
	world.Add(aimed(areaLights["sphere"], 100, vec3{}, vec3{0, 0, 1}))
	place(world, glowing(grey(0.25)), card(1, 1), 0.5, 0, -1)
	for _, s := range []shot{traced(world, fromFront, 1), {world: world, camera: fromFront, settings: forBakes()}} {
		near(t, "the brightest pixel", grey(slices.Max(s.draw(t).Pix)), grey(0.25), 0.01)
	}
}

// Each part has its share of the candela, and is far enough away to be nearly a point.
func TestFogAndParticlesTakeAPanelAsItsParts(t *testing.T) {
	onlyWithAllLights(t)
	panel := aimed(areaLights["rectangle"], 16, vec3{0, 1, 0}, vec3{})
	draw := func(across int) (s shot, m *hdr.Image) {
		world, part := uniform(0), panel
		part.Light.Width, part.Light.Height = part.Light.Width/float32(across), part.Light.Height/float32(across)
		part.Light.Intensity /= float32(across * across)
		for i := range across * across {
			x, y := float32(i%across)-float32(across-1)/2, float32(i/across)-float32(across-1)/2
			part.Transform = panel.Transform.Mul4(mgl32.Translate3D(x*part.Light.Width, y*part.Light.Height, 0))
			world.Add(part)
		}
		world.Add(scene.Node{Fog: scene.FogVolume{Density: 0.05}, Transform: mgl32.Scale3D(8, 8, 4)})
		emit(world, puff(1, 0.3, grey(1), 1), 0, 0, 0)
		s = shot{world: world, camera: fromFront, settings: forBakes("fog=on")}
		return s, s.draw(t)
	}
	s, whole := draw(1)
	_, parts := draw(4)
	for name, p := range map[string]vec3{"a particle": {}, "fog under it": {0, -0.7, 0}, "fog beside it": {1.5, 0, 0}} {
		near(t, name, s.at(whole, p), s.at(parts, p), 0.05)
		if t.Log(name, s.at(whole, p), s.at(parts, p)); s.at(whole, p)[0] < 0.01 {
			t.Errorf("%s is dark", name)
		}
	}
	near(t, "fog behind it", s.at(whole, vec3{0, 2, 0}), vec3{}, 0)
}

func TestAnAreaLightBouncesAndShowsInAMirror(t *testing.T) {
	onlyWithAllLights(t)
	c := newCell(0)
	c.world.Add(aimed(areaLights["rectangle"], 10, vec3{-0.5, 2.2, 1.7}, vec3{-0.5, 0, 1.7}))
	slab(c.world, material(grey(0.9), 1, 0), vec3{-0.5, 0.1, -2}, vec3{1.9, 2.4, -1.98})
	slab(c.world, material(vec3{0.1, 0.6, 0.1}, 0, 0.3), vec3{0.5, 0, 1.5}, vec3{1.9, 2, 2})
	c.width, c.height, c.frames, c.settings.TileClasses = 64, 36, 12, effort(0, 1) == 1
	stops := stopsOff(c.draw(t), c.byThePathTracer(t))
	if t.Logf("%.3f stops", stops); !(stops < 0.2) {
		t.Error("it is too far off")
	}
}

func TestAnAreaLightGoesWithABakeAndACustomMaterial(t *testing.T) {
	onlyWithAllLights(t)
	s, veil := cellar(), shaded(matte(grey(1)), blends, mgl32.Vec4{3, 0, 0, 1})
	veil.AlphaMode = scene.AlphaBlend
	bakeLight(t, s.world)
	s.world.Add(scene.Node{Mesh: meshgen.Mesh(veil, meshgen.Floor(0.5)), Transform: mgl32.Translate3D(1, 0.01, 0), Movable: true})
	before := s.preloaded(t).draw(t)
	disc := aimed(areaLights["disc"], 4*math.Pi, vec3{0, 1, 0}, vec3{})
	disc.Movable = true
	s.world.Add(disc)
	after := s.preloaded(t).draw(t)
	near(t, "the baked floor", s.at(after, vec3{}), s.at(before, vec3{}).Add(grey(0.5*4/1.25)), 0.03)
	right := vec3{33.0 / 32, 0, 0} // The middle of a pixel, as its opposite is.
	onFloor := s.at(after, right.Mul(-1)).Sub(s.at(before, right.Mul(-1)))
	near(t, "the custom surface, which is twice as white", s.at(after, right), s.at(before, right).Add(onFloor.Mul(2)), 0.05)
}

// penumbraWidth returns the pixels over which a picture's rows rise from 10% to 90% of one without the shadow.
func penumbraWidth(shadowed, open *hdr.Image) (width float64) {
	shares := make([]float64, open.Width)
	for x := range shares {
		var lit, all float64
		for y := range open.Height {
			lit, all = lit+float64(shadowed.At(x, y)[1]), all+float64(open.At(x, y)[1])
		}
		shares[x] = lit / all
	}
	slices.Sort(shares)
	where := func(share float64) float64 {
		i, _ := slices.BinarySearch(shares, share)
		if i == 0 || i == len(shares) {
			return math.NaN()
		}
		return float64(i) - (shares[i]-share)/(shares[i]-shares[i-1])
	}
	return where(0.9) - where(0.1)
}

func TestPenumbrasAreAsWideAsThePathTracers(t *testing.T) {
	slow.Test(t)
	type penumbra struct {
		light  scene.Light
		metres float32 // That the camera sees.
		widths []float64
	}
	all := map[string]*penumbra{"sun": {light: scene.Light{Kind: scene.Directional}, metres: 0.02}}
	if lightEffort(0, 1) == 1 {
		all["wide sun"] = &penumbra{light: scene.Light{Kind: scene.Directional, AngularDiameter: 20}, metres: 0.7}
	}
	for kind, light := range areaLights {
		all[kind] = &penumbra{light: light, metres: 1}
	}
	for _, reference := range []bool{false, true} {
		for _, p := range all {
			node := aimed(p.light, 9, vec3{0, 3, 0}, vec3{})
			node.Light.NoShadow = false
			s := shot{
				world: litFloor(matte(grey(0.8)), node), camera: scene.Camera{Eye: vec3{0, 0.5, 0}, OrthoHeight: p.metres / 8},
				reference: reference, width: 64, height: 8, frames: 2, settings: forBakes("traced-shadows=on"),
			}
			open := s.draw(t)
			slab(s.world, matte(vec3{}), vec3{-3, 1, -3}, vec3{0, 1.001, 3})
			s.frames = lightEffort(12, 64)
			p.widths = append(p.widths, penumbraWidth(s.draw(t), open))
		}
	}
	for name, p := range all {
		if t.Logf("a %s's is %.1f pixels wide, and traced %.1f", name, p.widths[0], p.widths[1]); !(math.Abs(p.widths[0]/p.widths[1]-1) <= 0.1) {
			t.Errorf("a %s's is over 10%% off", name)
		}
	}
}

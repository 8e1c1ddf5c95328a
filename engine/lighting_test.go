package engine

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"

	"github.com/keel/keel/internal/test/slow"
)

func TestAWhiteSphereVanishesInAUniformEnvironment(t *testing.T) {
	slow.Test(t)
	const radiance = 0.7
	var worst float64
	for _, metallic := range []float32{0, 0.5, 1} {
		for _, roughness := range []float32{0.1, 0.25, 0.5, 0.75, 1} {
			world := uniform(radiance)
			place(world, material(grey(1), metallic, roughness), meshgen.Sphere(1, 32), 0, 0, 0)
			m := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 3}, FieldOfView: 45}, settings: neutral(), width: 64, height: 64, frames: 4}.draw(t)
			off := max(1-float64(slices.Min(m.Pix))/radiance, float64(slices.Max(m.Pix))/radiance-1)
			if worst = max(worst, off); off > 0.03 {
				t.Errorf("metallic %v, roughness %v: a pixel is %.1f%% off", metallic, roughness, 100*off)
			}
		}
	}
	t.Logf("the worst pixel is %.2f%% off", 100*worst)
}

func TestAMattePlaneUnderASun(t *testing.T) {
	albedo := vec3{0.8, 0.5, 0.2}
	for _, degrees := range []float64{0, 45, 75} {
		sin, cos := math.Sincos(degrees * math.Pi / 180)
		world := &scene.Scene{}
		place(world, matte(albedo), meshgen.Floor(20), 0, 0, 0)
		world.Add(scene.Sun(vec3{float32(sin), float32(-cos), 0}, 3))
		m := shot{world: world, camera: fromAbove, settings: neutral(), frames: 4}.draw(t)
		want := albedo.Mul(float32(3 * cos / math.Pi))
		t.Logf("%v degrees: %v for %v", degrees, m.At(64, 36), want)
		for y := range m.Height {
			near(t, fmt.Sprint("the plane at ", degrees, " degrees"), m.At(y, y), want, 0.03)
		}
	}
}

func TestAHighlightFollowsTheGLTFFormula(t *testing.T) {
	// Head on, D = 1/(π α²), Vis = 1/4 and F = 0.04, with α = 0.25.
	world := &scene.Scene{}
	place(world, material(vec3{}, 0, 0.5), meshgen.Floor(20), 0, 0, 0)
	world.Add(scene.Sun(vec3{0, -1, 0}, 1))
	near(t, "the highlight", shot{world: world, camera: fromAbove}.draw(t).At(64, 36), grey(0.01/(math.Pi*0.0625)), 0.03)
}

func TestAPointLightFallsWithTheSquareOfDistance(t *testing.T) {
	slow.Test(t)
	for _, height := range []float32{0.5, 1, 2, 4} {
		world := &scene.Scene{}
		place(world, matte(grey(1)), meshgen.Floor(20), 0, 0, 0)
		world.Add(lamp(vec3{0, height, 0}, 2))
		m := shot{world: world, camera: fromAbove, settings: neutral(), width: 129, height: 72 + 1, frames: 16}.draw(t)
		t.Logf("%v m: %v for %v", height, m.At(64, 36), 2/(math.Pi*height*height))
		for _, pixels := range []int{0, 16, 32} {
			distance := mgl32.Vec2{height, float32(pixels) * 4.5 / 73}.Len()
			near(t, fmt.Sprint("the floor ", distance, " m from the lamp"), m.At(64+pixels, 36), grey(2*height/(math.Pi*distance*distance*distance)), 0.03)
		}
	}
}

func TestASpotLightsOnlyItsCone(t *testing.T) {
	world := &scene.Scene{}
	place(world, matte(grey(1)), meshgen.Floor(20), 0, 0, 0)
	world.Add(scene.Node{
		Transform: scene.Camera{Eye: vec3{0, 2, 0}}.View().Inv(),
		Light:     scene.Light{Kind: scene.Spot, Intensity: 4, InnerAngle: 20, OuterAngle: 30, Range: 4},
	})
	s := shot{world: world, camera: fromAbove}
	m := s.draw(t)
	near(t, "the centre", s.at(m, vec3{}), grey((1-1.0/16)/math.Pi), 0.03)
	near(t, "the floor outside the cone", s.at(m, vec3{1.3, 0, 0}), vec3{}, 0)
}

func TestEmissiveAndUnlitSurfacesShowTheirValue(t *testing.T) {
	for _, radiance := range []vec3{{0.013, 0.27, 0.9}, {3.3, 47, 1234}} {
		world := &scene.Scene{}
		place(world, glowing(radiance), card(2, 2), -2, 0, 0)
		unlit := matte(vec3{0.3, 0.6, 0.9})
		unlit.Unlit = true
		place(world, unlit, card(2, 2), 2, 0, 0)
		world.Add(scene.Sun(vec3{0, 0, -1}, 5))
		s := shot{world: world, camera: fromFront, settings: neutral(), frames: 4}
		m := s.draw(t)
		t.Logf("%v for %v", s.at(m, vec3{-2, 0, 0}), radiance)
		near(t, "the emissive card", s.at(m, vec3{-2, 0, 0}), radiance, 0.03)
		near(t, "the unlit card", s.at(m, vec3{2, 0, 0}), unlit.BaseColor.Vec3(), 0.03)
		near(t, "it, two stops down", s.at(s.using(neutral("exposure=-2")).draw(t), vec3{-2, 0, 0}), radiance.Mul(0.25), 0.03)
	}
}

func TestOcclusionDimsOnlyIndirectLight(t *testing.T) {
	corner := func(environment, lux float32, emissive vec3, ao uint8) shot {
		world := uniform(environment)
		m := matte(grey(0.3))
		m.Emissive = emissive
		m.OcclusionMap.Image = painted(1, func(int, int) color.NRGBA { return color.NRGBA{R: ao, A: 255} })
		place(world, m, meshgen.Floor(20), 0, 0, 0)
		place(world, m, card(20, 20), 0, 0, 0)
		world.Add(scene.Sun(vec3{0, -1, -1}, lux))
		return shot{world: world, camera: scene.Camera{Eye: vec3{0, 2, 2}}, settings: plain("ssao=on shadows=off")}
	}
	inCorner, inOpen := vec3{0, 0, 0.05}, vec3{0, 0, 1.3}

	s := corner(1, 0, vec3{}, 255)
	m := s.draw(t)
	near(t, "the open floor", s.at(m, inOpen), grey(0.3), 0.03)
	if got := s.at(m, inCorner)[0] / 0.3; got < 0.5 || got > 0.85 {
		t.Errorf("a corner, which sees half of the sky, has %v of the light", got)
	}
	near(t, "the floor with a material AO of 0.4", s.at(corner(1, 0, vec3{}, 102).draw(t), inOpen), grey(0.12), 0.03)
	near(t, "direct and emitted light in a corner with an AO of 0",
		s.at(corner(0, 4, grey(0.25), 0).draw(t), inCorner), grey(0.25+0.3*4/math.Pi/math.Sqrt2), 0.03)
}

func TestATexelPastHalfFloatKeepsItsEnergy(t *testing.T) {
	sky := hdr.NewImage(256, 128)
	sky.Set(40, 31, [3]float32{300000, 200000, 100000})
	polar := 31.5 / 128 * math.Pi
	lux := float32(math.Sin(polar) * math.Cos(polar) * (math.Pi / 128) * (math.Pi / 128))
	world := &scene.Scene{Environment: scene.Environment{Panorama: sky}}
	place(world, matte(grey(1)), meshgen.Floor(20), 0, 0, 0)
	near(t, "the floor", shot{world: world, camera: fromAbove}.draw(t).At(64, 36), vec3(sky.At(40, 31)).Mul(lux/math.Pi), 0.03)
}

func TestAMirrorShowsThePanoramaWhereTheBackdropHasIt(t *testing.T) {
	sky := hdr.NewImage(64, 32)
	for i := range 64 * 32 {
		x := i % 64
		sky.Set(x, i/64, [3]float32{float32((x + 8) / 16 % 4), 1, float32(1 - i/64/16)})
	}
	world := &scene.Scene{Environment: scene.Environment{Panorama: sky}}
	for quarter, d := range []vec3{{0, 0.5, 1}, {-1, 0.5, 0}, {0, 0.5, -1}, {1, 0.5, 0}} {
		want := vec3{float32(quarter), 1, 1}
		near(t, fmt.Sprint("the backdrop along ", d), shot{world: world, camera: scene.Camera{Target: d}}.draw(t).At(64, 36), want, 0.02)
		mirror := place(world, material(grey(1), 1, 0), meshgen.Floor(9), 0, -1, 0)
		got := shot{world: world, camera: scene.Camera{Target: vec3{d[0], -d[1], d[2]}}}.draw(t).At(64, 36)
		near(t, fmt.Sprint("the reflection along ", d), got, want, 0.02)
		check(t, world.Remove(mirror))
	}
}

func TestBinningLosesNoLight(t *testing.T) {
	for _, camera := range []scene.Camera{fromAbove, {Eye: vec3{0, 1.5, 4}, FieldOfView: 70}} {
		world := &scene.Scene{}
		place(world, matte(grey(1)), meshgen.Floor(40), 0, 0, 0)
		random := rand.New(rand.NewPCG(3, 4))
		var lamps []scene.Node
		for range 300 {
			n := lamp(vec3{8*random.Float32() - 4, 0.3 + 0.3*random.Float32(), 8*random.Float32() - 4}, 0.05)
			n.Light.Range, n.Light.NoShadow = 0.5+random.Float32(), true
			lamps = append(lamps, n)
			world.Add(n)
		}
		s := shot{world: world, camera: camera, width: 101, height: 53, settings: plain()}
		m := s.draw(t)
		fromClip := camera.Projection(101.0 / 53).Mul4(camera.View()).Inv()
		for i := range 101 * 53 {
			x, y := (float32(i%101)+0.5)/101*2-1, (float32(i/101)+0.5)/53*2-1
			a, b := mgl32.TransformCoordinate(vec3{x, y, 1}, fromClip), camera.Eye
			if camera.OrthoHeight != 0 {
				b = a.Add(vec3{0, 1, 0})
			} else {
				a = mgl32.TransformCoordinate(vec3{x, y, 0.001}, fromClip)
			}
			if a[1] >= b[1] {
				continue
			}
			p := b.Add(a.Sub(b).Mul(b[1] / (b[1] - a[1])))
			var want float64
			for _, n := range lamps {
				d := float64(n.Transform.Col(3).Vec3().Sub(p).Len())
				want += 0.05 * max(1-math.Pow(d/float64(n.Light.Range), 4), 0) * float64(n.Transform[13]) / (d * d * d * math.Pi)
			}
			if got := float64(m.Pix[3*i]); math.Abs(got-want) > 0.02*want+0.002 {
				t.Fatalf("pixel %d,%d is %v, want %v", i%101, i/101, got, want)
			}
		}
	}
}

// Without classes of tile, every lamp takes the general way.
func TestSimpleLampsLightAsAllOthersDo(t *testing.T) {
	world, random := uniform(0), rand.New(rand.NewPCG(5, 6))
	for i, roughness := range []float32{0.1, 0.15, 0.4, 1} {
		place(world, material(vec3{0.9, 0.5, 0.2}, 0, roughness), meshgen.Sphere(0.9, 12), 2*float32(i)-3, 1, 0)
		place(world, material(vec3{0.9, 0.5, 0.2}, 1, roughness), meshgen.Sphere(0.9, 12), 2*float32(i)-3, -1, 0)
	}
	for i := range 100 {
		n := lamp(vec3{8*random.Float32() - 4, 4*random.Float32() - 2, 4*random.Float32() - 2}, 0.1)
		n.Light.Color, n.Light.Range, n.Light.NoShadow = vec3{random.Float32(), random.Float32(), 1}, 3, true
		if i%3 == 0 {
			n.Light.Kind, n.Light.OuterAngle = scene.Spot, 60
		}
		world.Add(n)
	}
	s := shot{world: world, camera: fromFront}
	want, got := s.using(plain("tile-classes=off")).draw(t), s.using(plain()).draw(t)
	for i, x := range want.Pix {
		if mgl32.Abs(got.Pix[i]-x) > x/31+1e-4 { // One step of the scene's colour.
			t.Fatalf("pixel %d,%d is %g, not %g", i/3%128, i/3/128, got.Pix[i], x)
		}
	}
	if ratio := mean(got) / mean(want); !(math.Abs(ratio-1) < 0.001) {
		t.Errorf("it has %g times the light", ratio)
	}
}

func TestAMirroredMeshGivesAMirroredImage(t *testing.T) {
	for _, doubleSided := range []bool{false, true} {
		var images [2]*hdr.Image
		for i, x := range []float32{1, -1} {
			bumpy := material(vec3{0.8, 0.6, 0.4}, 0, 0.6)
			bumpy.DoubleSided = doubleSided
			bumpy.NormalMap.Image = painted(1, func(int, int) color.NRGBA { return color.NRGBA{200, 90, 220, 255} })
			world := uniform(0.1)
			root := world.Add(scene.Node{Transform: mgl32.Scale3D(x, 1, 1)})
			must(world.AddChild(root, scene.Node{Mesh: meshgen.Mesh(bumpy, meshgen.Floor(6))}))
			must(world.AddChild(root, scene.Node{Mesh: meshgen.Mesh(bumpy, meshgen.Sphere(0.7, 16)), Transform: mgl32.Translate3D(0.8, 1, 0)}))
			world.Add(scene.Sun(vec3{-x, -1, -0.3}, 2))
			images[i] = shot{world: world, camera: scene.Camera{Eye: vec3{0, 3, 3}}, settings: plain("shadow-size=1024")}.draw(t)
		}
		flipped := hdr.NewImage(128, 72)
		for i := range 128 * 72 {
			flipped.Set(i%128, i/128, images[1].At(127-i%128, i/128))
		}
		if rms, _ := difference(images[0], flipped); rms > 0.006 || mean(flipped) < 0.1 {
			t.Errorf("double-sided %v: the images differ by %v, and the mean is %v", doubleSided, rms, mean(flipped))
		}
	}
}

func TestViewsHoldTheDecodedValues(t *testing.T) {
	world := &scene.Scene{}
	m := material(vec3{0.8, 0.3, 0.05}, 0.25, 0.6)
	m.IOR = 2 // A reflectance of 1/9.
	normal := vec3{0.3, -0.4, 1}.Normalize()
	right := vec3{0, 1, 0}.Cross(normal).Normalize()
	place(world, m, meshgen.Quad(vec3{}, right, normal.Cross(right)), 0, 0, 0)
	for view, want := range map[string]vec3{
		"base-color": m.BaseColor.Vec3(), "normal": normal, "roughness": grey(0.6), "metallic": grey(0.25),
		"specular": grey(1 / 1.2), "shading-model": grey(1), "velocity": {}, "depth": grey(3), "ao": grey(1), "material-ao": grey(1),
	} {
		got := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 3}}, view: view, width: 33, height: 33, settings: campaign()}.draw(t)
		near(t, view, got.At(16, 16), want, 0.01)
	}
}

func TestSpecularGlossinessBecomesMetalOrDielectric(t *testing.T) {
	for _, c := range []struct {
		diffuse, specular, base vec3
		metallic                float32
	}{{vec3{0.5, 0.2, 0.1}, grey(0.04), vec3{0.5, 0.2, 0.1}, 0}, {vec3{}, vec3{1, 0.77, 0.34}, vec3{1, 0.77, 0.34}, 1}} {
		m := material(c.diffuse, 0, 0.3)
		m.SpecularGlossiness, m.SpecularColor = true, c.specular
		s := shot{world: &scene.Scene{}, camera: fromFront}
		place(s.world, m, card(2, 2), 0, 0, 0)
		for view, want := range map[string]vec3{"base-color": c.base, "metallic": grey(c.metallic), "roughness": grey(0.3)} {
			s.view = view
			near(t, view, s.at(s.draw(t), vec3{}), want, 0.015)
		}
	}
}

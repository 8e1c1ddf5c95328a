package engine

import (
	"context"
	"image/color"
	"math"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// One shader serves every test, since each pipeline takes a second to compile. The first parameter
// picks what it does. Its names are ones that Keel's own shaders have too.
const testSurface = `
#define saturate(x) 0.0
const float PI = 3.0, frame = 0.25;
struct Surface { vec3 normal; };
vec3 normal(Surface s) { return s.normal; }

void keelSurface(KeelPoint p, inout KeelSurface s) {
    int mode = int(p.parameters[0].x);
    vec4 given = p.parameters[1];
    if (mode == 1) s = KeelSurface(given.rgb, 1.0, normal(Surface(vec3(0.0, PI, 4.0))), frame, 0.6, 0.8, 0.4, vec3(0.0));
    if (mode == 2) s.emission = vec3(p.uv, 100.0 * p.uvDx.x);
    if (mode == 3) s.emission = p.position + 2.0;
    if (mode == 4) s.emission = 2.0 + p.tangent + 0.5 * p.bitangent + 0.25 * p.normal + 0.25 * p.toEye;
    if (mode == 5) s.emission = p.color.rgb * keelReadMap(KEEL_THICKNESS_MAP, given.xy, vec2(0.0), vec2(0.0)).g;
    if (mode == 6) s.alpha = step(p.time, p.position.x);
    if (mode == 7) s.alpha = given.a, s.emission = given.rgb;
    if (mode == 8) s.emission = vec3(1.0 + p.time);
    if (mode == 9) s = KeelSurface(given.rgb, given.a, given.rgb, given.r, given.r, given.r, given.r, given.rgb);
    if (mode == 10) s.alpha = p.nodeParameters.a, s.emission = p.nodeParameters.rgb;
}`

const (
	leavesAlone = iota
	setsAll
	showsUV
	showsPosition
	showsAxes
	showsMap
	cutsByTime
	blends
	glowsByTime
	setsAllToOneValue
	cutsByNode
)

var testShader = sync.OnceValue(func() *scene.Shader {
	return must(shader.Options{FS: fstest.MapFS{"test.glsl": {Data: []byte(testSurface)}}}.Load("test.glsl"))
})

func shaded(m *scene.Material, mode float32, given mgl32.Vec4) *scene.Material {
	m.Shader, m.ShaderParameters = testShader(), [4]mgl32.Vec4{{mode}, given}
	return m
}

// preloaded keeps a shot's shaders compiled for the rest of a test.
func (s shot) preloaded(t *testing.T) shot {
	t.Helper()
	check(t, shared.SetSettings(s.settings))
	loaded, err := shared.Preload(t.Context(), s.world, PreloadOptions{})
	check(t, err)
	t.Cleanup(loaded.Release)
	return s
}

func inBothFrontEnds(t *testing.T, test func(t *testing.T, geometry string)) {
	for _, name := range []string{"raster", "compute"} {
		t.Run(name, func(t *testing.T) { test(t, "geometry="+name) })
	}
}

// It comes first, since no other test may have compiled what it waits for.
func TestTheStandardMaterialStandsInWhileAShaderCompiles(t *testing.T) {
	slow.Test(t)
	world := uniform(0)
	place(world, shaded(glowing(grey(0.5)), glowsByTime, mgl32.Vec4{}), card(2, 2), 0, 0, 0)
	s := shot{world: world, camera: fromFront, settings: plain("geometry=raster budget-ms=10000")}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		waiting := s.play(t).AwaitingShaders
		near(t, "the card", s.at(must(shared.Linear()), vec3{}), grey(1-0.5*float32(waiting)), 0.02)
		if waiting == 0 {
			break
		}
	}

	// Prepare compiles it for other settings, and no frame then lacks it.
	s.settings = plain("geometry=compute budget-ms=10000")
	check(t, shared.Prepare(t.Context(), s.settings))
	if waiting := s.play(t).AwaitingShaders; waiting != 0 {
		t.Errorf("%d materials wait after Prepare", waiting)
	}
	near(t, "the card after Prepare", s.at(must(shared.Linear()), vec3{}), grey(1), 0.02)

	// With no budget, the first frame waits for it. A cut-out needs pipelines that nothing has compiled.
	cutout := shaded(glowing(grey(0.5)), glowsByTime, mgl32.Vec4{})
	cutout.AlphaMode = scene.AlphaMask
	s.world, s.settings = uniform(0), plain("geometry=raster")
	place(s.world, cutout, card(2, 2), 0, 0, 0)
	if waiting := s.play(t).AwaitingShaders; waiting != 0 {
		t.Errorf("%d materials wait with no budget", waiting)
	}
	near(t, "the card with no budget", s.at(must(shared.Linear()), vec3{}), grey(1), 0.02)
}

func TestAShaderGetsItsInputs(t *testing.T) {
	slow.Test(t)
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		world, black := uniform(0), func(mode float32) *scene.Material { return shaded(matte(vec3{}), mode, mgl32.Vec4{0.75, 0.25}) }
		plane := card(1, 1)
		plane.UV[0], plane.Tangents = nil, nil
		for _, p := range plane.Positions {
			plane.UV[0], plane.Colors = append(plane.UV[0], mgl32.Vec2{0.5 + p.X(), 0.5 - p.Y()}), append(plane.Colors, mgl32.Vec4{1, 0.5, 0.25, 1})
		}
		mapped := black(showsMap)
		mapped.ThicknessMap.Image = painted(2, func(x, y int) color.NRGBA { return color.NRGBA{0, uint8(51 + 102*x + 51*y), 0, 255} })
		nan := float32(math.NaN())
		for i, m := range []*scene.Material{
			black(showsUV), black(showsPosition), black(showsAxes), mapped, shaded(matte(vec3{}), setsAllToOneValue, mgl32.Vec4{nan, nan, nan, nan}),
		} {
			place(world, m, plane, float32(i)-1, 0, 0)
		}
		s := shot{world: world, camera: fromFront, settings: plain(geometry)}.preloaded(t)
		m := s.draw(t)
		const x, y = 0.25 + 1.0/32, 0.25 + 1.0/32 // The centre of a pixel, from that of a card.
		near(t, "the coordinates and their derivative", s.at(m, vec3{x - 1, y, 0}), vec3{0.5 + x, 0.5 - y, 100.0 / 16}, 0.02)
		near(t, "the position", s.at(m, vec3{x, y, 0}), vec3{2 + x, 2 + y, 2}, 0.02)
		near(t, "the axes", s.at(m, vec3{1, 0, 0}), vec3{3, 2.5, 2.5}, 0.02)
		near(t, "the colour times a texel", s.at(m, vec3{2, 0, 0}), vec3{0.6, 0.3, 0.15}, 0.02)
		near(t, "a surface of NaN", s.at(m, vec3{3, 0, 0}), vec3{}, 0)
	})
}

func TestAShaderSetsTheGBuffer(t *testing.T) {
	slow.Test(t)
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		world, m := uniform(0), shaded(matte(grey(1)), setsAll, mgl32.Vec4{1, 1, 1})
		place(world, m, card(2, 2), 0, 0, 0)
		s := shot{world: world, camera: fromFront, settings: plain(geometry)}.preloaded(t)
		s.play(t)
		m.ShaderParameters[1] = mgl32.Vec4{0.2, 0.5, 0.8}
		check(t, shared.UpdateMaterial(m))
		for view, want := range map[string]vec3{
			"base-color": {0.2, 0.5, 0.8}, "normal": {0, 0.6, 0.8}, "roughness": grey(0.25), "metallic": grey(0.6), "specular": grey(0.8), "material-ao": grey(0.4),
		} {
			s.view = view
			near(t, view, s.at(s.draw(t), vec3{}), want, 0.02)
		}
	})
}

// It keeps custom_surface.glsl in step with material.glsl, for every shading model.
func TestAShaderThatChangesNothingDrawsTheStandardMaterial(t *testing.T) {
	slow.Test(t)
	s := yard().using(plain())
	var materials []*scene.Material
	for _, n := range s.world.Nodes() {
		if n.Mesh != nil {
			materials = append(materials, n.Mesh.Primitives[0].Material)
		}
	}
	materials[0].NormalMap.Image, materials[0].OcclusionMap.Image = checkerboard(64, 4), checkerboard(16, 4)
	materials[2].ClearCoat, materials[3].Unlit, materials[4].Hair, materials[5].Emissive = 1, true, scene.NewHair(), grey(0.5)
	materials[6].Scattering, materials[6].ScatterColor, materials[8].SpecularGlossiness = scene.SkinScattering, grey(1), true
	want := s.draw(t)
	for _, m := range materials {
		check(t, shared.UpdateMaterial(shaded(m, leavesAlone, mgl32.Vec4{})))
	}
	if db := psnr(s.preloaded(t).draw(t), want); db < 60 {
		t.Errorf("the two agree to only %.1f dB", db)
	}
}

func TestAShaderCutsHolesInASurfaceAndItsShadow(t *testing.T) {
	slow.Test(t)
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		world, roof := uniform(0), shaded(glowing(vec3{0, 3, 0}), cutsByTime, mgl32.Vec4{})
		roof.AlphaMode = scene.AlphaMask
		world.Add(scene.Sun(vec3{0, -1, 1}, math.Pi*math.Sqrt2))
		place(world, matte(grey(1)), meshgen.Floor(10), 0, 0, 0)
		place(world, roof, meshgen.Quad(vec3{}, vec3{3, 0, 0}, vec3{0, 0, -0.5}), 0, 2, -1)
		s := shot{world: world, camera: fromAbove, settings: plain(geometry), frames: 2}.preloaded(t)
		for _, edge := range []float32{-1, 0, 1} {
			s.settings.TracedShadows = edge == 0
			// The first frame fills the shadow cache at another time.
			s.before = func(frame int, _ *shot) { world.SetTime(float64(edge) * float64(2*frame-1)) }
			m := s.draw(t)
			near(t, "the roof", s.at(m, vec3{edge + 0.5, 2, -1}), vec3{0, 3, 0}, 0.02)
			near(t, "the floor through the hole", s.at(m, vec3{edge - 0.5, 2, -1}), grey(1), 0.03)
			near(t, "the roof's shadow", s.at(m, vec3{edge + 0.5, 0, 1}), vec3{}, 0)
			near(t, "the hole's light", s.at(m, vec3{edge - 0.5, 0, 1}), grey(1), 0.03)
		}
		if s.before = nil; s.play(t).ShadowMaps != 0 {
			t.Error("shadows are drawn again while the clock stands")
		}
	})
}

// Translucency is the same shader with either front end, and the slowest to compile.
func TestAShaderBlends(t *testing.T) {
	world, veil := uniform(0), shaded(matte(vec3{}), blends, mgl32.Vec4{2, 0, 0, 0.25})
	veil.AlphaMode = scene.AlphaBlend
	place(world, glowing(vec3{0, 1, 0}), card(2, 2), 0, 0, 0)
	place(world, veil, card(2, 2), 0, 0, 1)
	s := shot{world: world, camera: fromFront, settings: plain()}.preloaded(t)
	near(t, "a quarter of red over green", s.at(s.draw(t), vec3{}), vec3{0.5, 0.75, 0}, 0.03)
}

func TestAnAnimatedShaderLeavesNoGhostInAStillPicture(t *testing.T) {
	world := uniform(0)
	place(world, shaded(matte(vec3{}), glowsByTime, mgl32.Vec4{}), card(2, 2), 0, 0, 0)
	s := shot{world: world, camera: fromFront, settings: plain("taa=on"), width: 32, height: 18, frames: 12}.preloaded(t)
	s.before = func(frame int, _ *shot) { world.SetTime(float64(frame / 9 * 3)) }
	near(t, "the card, three frames after it lit up", s.at(s.draw(t), vec3{}), grey(4), 0.03)
	if n := testing.AllocsPerRun(4, func() { world.Advance(step); must(shared.Render(world, s.camera, step)) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestAnEmptyShaderIsAnError(t *testing.T) {
	world, m := uniform(0), matte(grey(1))
	m.Name, m.Shader = "Lava", new(scene.Shader)
	place(world, m, card(2, 2), 0, 0, 0)
	_, early := shared.Preload(context.Background(), world, PreloadOptions{})
	_, late := shared.Render(world, fromFront, step)
	for _, err := range []error{early, late} {
		if err == nil || !strings.Contains(err.Error(), `material "Lava" has an empty Shader`) {
			t.Errorf("got %v", err)
		}
	}
}

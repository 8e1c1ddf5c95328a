package engine

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/shaders"

	"github.com/keel/keel/internal/test/slow"
)

// glslc compiles a shader as a host would, with only the exported includes. It is for compute unless a flag says otherwise.
func glslc(t testing.TB, source string, flags ...string) []byte {
	t.Helper()
	includes := t.TempDir()
	check(t, os.CopyFS(includes, shaders.Includes()))
	command := exec.Command("glslc", slices.Concat([]string{"-Werror", "-fshader-stage=comp", "-I", includes}, flags, []string{"-o", "-", "-"})...)
	command.Dir, command.Stdin, command.Stderr = includes, strings.NewReader("#version 460\n"+source), t.Output()
	code, err := command.Output()
	check(t, err)
	return code
}

// perPixel compiles a shader that runs a body for each pixel p within a size. Its declarations
// are one to a line, and take the bindings from 1 on.
func perPixel(t testing.TB, size, declarations, body string, flags ...string) []byte {
	t.Helper()
	source, binding := "#include \"keel/frame.glsl\"\n#include \"keel/gbuffer.glsl\"\nlayout(local_size_x = 8, local_size_y = 4) in;\n", 0
	for line := range strings.Lines(strings.TrimSpace(declarations)) {
		if !strings.Contains(line, "constant") && !strings.Contains(line, "#") {
			binding++
			source += fmt.Sprintf("layout(binding = %d) ", binding)
		}
		source += line
	}
	return glslc(t, source+"\nvoid main() { ivec2 p = ivec2(gl_GlobalInvocationID.xy); if (!keelInside(p, "+size+")) return;\n"+body+"\n}", flags...)
}

func setPasses(t *testing.T, passes ...CustomPass) {
	t.Helper()
	t.Cleanup(func() { check(t, shared.SetPasses()) })
	check(t, shared.SetPasses(passes...))
}

func bind(bindings ...PassBinding) []PassBinding { return bindings }

func passNamed(s Stats, name string) int {
	return slices.IndexFunc(s.Passes, func(p PassStats) bool { return p.Name == name })
}

var notANumber = float32(math.NaN())

// affine is a pass that turns a colour c into c × gain + lift, by way of its constants.
type affine struct{ Gain, Lift float32 }

func affineShader(t testing.TB, size, format string) []byte {
	return perPixel(t, size, "layout("+format+") uniform image2D color;\nlayout(push_constant) uniform P { float gain, lift; };",
		"imageStore(color, p, imageLoad(color, p) * gain + lift * keel.exposure);")
}

func TestCustomPassesRunAtEachPoint(t *testing.T) {
	slow.Test(t)
	world := uniform(0)
	place(world, glowing(grey(1)), card(4, 4), 0, 0, 0)
	veil := matte(vec3{})
	veil.AlphaMode, veil.BaseColor[3] = scene.AlphaBlend, 0.5
	place(world, veil, card(2, 4), 1, 0, 1)
	early, late := affineShader(t, "keel.sceneSize", "r11f_g11f_b10f"), affineShader(t, "keel.outputSize", "rgba16f")
	setPasses(t, // Out of order, but for the two at one point.
		CustomPass{Name: "5", At: AfterLens, SPIRV: late, Bindings: bind(Resolved.Modify()), Constants: &affine{0.25, 0}},
		CustomPass{Name: "6", At: AfterLens, SPIRV: late, Bindings: bind(Resolved.Modify()), Constants: &affine{1, 1}},
		CustomPass{Name: "3", At: AfterTranslucency, SPIRV: early, Bindings: bind(SceneColor.Modify()), Constants: &affine{1, 3}, Async: true},
		CustomPass{Name: "1", At: AfterGBuffer, SPIRV: early, Bindings: bind(SceneColor.Modify()), Constants: &affine{3, 0}, Async: true},
		CustomPass{Name: "4", At: AfterTAA, SPIRV: late, Bindings: bind(Resolved.Modify()), Constants: &affine{2, 2}},
		CustomPass{Name: "2", At: AfterLighting, SPIRV: early, Bindings: bind(SceneColor.Modify()), Constants: &affine{1, 1}},
	)
	// With TAA, Resolved is a history, and the passes after it must not feed back.
	for changes, exposure := range map[string]float32{"async-compute=on": 1, "scale=0.53 exposure=-2 async-compute=off": 0.25, "taa=on scale=0.5": 1} {
		s := shot{world: world, camera: fromFront, settings: plain(changes), frames: 3, debug: debug{Poison: &notANumber}}
		m := s.draw(t)
		near(t, changes+": the card", s.at(m, vec3{-1, 0, 0}), grey(5*exposure), 0.002)           // ((1 × 3 + 1 + 3) × 2 + 2) / 4 + 1
		near(t, changes+": the veiled card", s.at(m, vec3{1, 0, 0}), grey(4*exposure), 0.002)     // The veil halves 1 × 3 + 1.
		near(t, changes+": the sky in the last column", m.At(127, 36), grey(3.5*exposure), 0.002) // Lighting replaces it.

		stats := s.play(t)
		for _, p := range stats.Passes {
			async := (p.Name == "1" || p.Name == "3") && s.settings.AsyncCompute && shared.Device().AsyncCompute
			if len(p.Name) == 1 && (p.MS <= 0 || p.Scales != (p.Name < "4") || async != (p.Queue == "compute")) {
				t.Errorf("%s: the statistics have %+v", changes, p)
			}
		}
		var order []int
		for _, name := range strings.Fields("gbuffer 1 lighting-sky 2 translucency 3 4 metering 5 6 present-linear") {
			order = append(order, passNamed(stats, name))
		}
		if order[0] < 0 || !slices.IsSorted(order) {
			t.Errorf("%s: the passes ran in the order %v", changes, order)
		}
	}

	check(t, shared.SetPasses())
	s := shot{world: world, camera: fromFront}
	near(t, "the card once they are removed", s.at(s.draw(t), vec3{-1, 0, 0}), grey(1), 0.002)
	if stats := s.play(t); passNamed(stats, "1") >= 0 || passNamed(stats, "custom-frame") >= 0 {
		t.Errorf("removed passes still run: %v", stats.Passes)
	}
}

// The pass shows one fact of the scene, as its constant chooses.
func TestCustomPassesDecodeSurfacesAndPositions(t *testing.T) {
	slow.Test(t)
	var fact int32
	setPasses(t, CustomPass{
		Name: "facts", At: AfterTAA, Constants: &fact,
		Bindings: bind(Depth.Sample(), GBufferA.Sample(), GBufferB.Sample(), GBufferC.Sample(), Resolved.Write()),
		SPIRV: perPixel(t, "keel.outputSize", `
			uniform sampler2D depth;
			uniform sampler2D a;
			uniform sampler2D b;
			uniform sampler2D c;
			uniform writeonly image2D result;
			layout(push_constant) uniform P { int fact; };`, `
			ivec2 q = keelScenePixel(p);
			float z = keelFetchDepth(depth, q);
			KeelPixel s = keelDecodePixel(keelFetchScene(a, q), keelFetchScene(b, q), keelFetchScene(c, q));
			vec3 world = keelWorldPosition(q, z);
			vec4 clip = keel.viewToClip * keel.worldToView * vec4(world, 1.0);
			vec3 facts[] = {world, s.normal + 1.0, s.baseColor, vec3(s.metallic, s.roughness, s.model),
				vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w / z), vec3(keelCameraMotion(q, z) + 0.5, keel.age), vec3(keel.time, keel.deltaTime, 0.0)};
			imageStore(result, p, z == 0.0 ? vec4(0.0) : keelForResolved(facts[fact]));`, "--target-env=vulkan1.3"),
	})
	world, frames := uniform(0), 0
	place(world, material(vec3{0.8, 0.4, 0.1}, 1, 0.6), card(20, 20), 0, 0, 2)
	// Both cameras see 4.5 m of the card from top to bottom, and move 1/4 m right in each frame.
	for _, camera := range []scene.Camera{{OrthoHeight: 4.5, Near: 1, Far: 50}, {FieldOfView: 90, Near: 0.1}} {
		for scale, x := range map[string]float32{"scale=1": 100.5, "scale=0.5": 101} { // The middle of the scene's pixel under column 100.
			s := shot{world: world, settings: plain(scale), frames: 2, debug: debug{Poison: &notANumber}, before: func(frame int, s *shot) {
				s.camera, frames = camera, frames+1
				s.camera.Eye, s.camera.Target = vec3{0.75 + 0.25*float32(frame), 0.5, 4.25}, vec3{0.75 + 0.25*float32(frame), 0.5, 0}
			}}
			for i, want := range []vec3{
				{1 + (x-64)/16, 0.5 + (36-10.5)/16, 2}, {1, 1, 2}, {0.8, 0.4, 0.1}, {1, 0.6, 1}, {x / 128, 10.5 / 72, 1}, {0.5 - 4.0/128, 0.5, 1},
				{float32(frames+14) / 60, 1.0 / 60, 0},
			} {
				fact = int32(i)
				near(t, fmt.Sprintf("%+v, %s: fact %d", camera, scale, i), s.draw(t).At(100, 10), want, []float32{0.002, 0.007}[min(i&2, 1)])
			}
		}
	}
}

// The exported decoder stands alone, so that Keel's own can change. Here both read random texels.
func TestExportedGLSLAgreesWithKeelsOwn(t *testing.T) {
	own := must(os.Getwd()) + "/../shaders/gbuffer.glsl"
	setPasses(t, CustomPass{Name: "compare", At: AfterLens, Bindings: bind(Resolved.Write()), SPIRV: perPixel(t, "keel.outputSize",
		"#include \""+own+"\"\nuniform writeonly image2D result;", `
		vec4 r[4];
		for (uint i = 0u; i < 4u; i++) r[i] = toByte(vec4(whiteNoise(uvec2(p), i), whiteNoise(uvec2(p), i + 4u)));
		Texel t = Texel(vec4(r[0].xyz, float(p.x & 1) / 3.0), r[1], r[2], r[3], r[3], r[3].xy);
		if (!isHair(t.a) && unpackModel(t.a, t.b) == MODEL_HAIR) t.b.a = 0.0; // No pixel is stored so.
		Surface s = unpackSurface(t);
		KeelPixel k = keelDecodePixel(t.a, t.b, t.c);
		bool decodes = k == KeelPixel(s.model, s.mask & ~HAS_LOBES, s.normal, s.baseColor, s.metallic, s.specular, s.roughness, s.ao) &&
			keelVelocity(r[3]) == unpackVelocity(t.f);
		s.normal = normalize(r[3].xyz - 0.5), s.baseColor = r[3].wzy, s.roughness = r[0].w * 0.9;
		Texel changed = packSurface(s);
		bool encodes = distance(keelWithNormal(t.a, s.normal), changed.a) + distance(keelWithBaseColor(t.c, s.baseColor).rgb, changed.c.rgb) +
			distance(keelWithRoughness(t.a, t.b, s.roughness), changed.b) < 1e-5;
		vec3 c = r[3].rgb * r[3].a * 1e5 - 9.0;
		bool rest = keelForSceneColor(c).rgb == forR11G11B10(c) && keelForResolved(c).rgb == forHalf(c) && keelLuminance(c) == luminance(c) &&
			uint[](KEEL_UNLIT, KEEL_DEFAULT_LIT, KEEL_SUBSURFACE, KEEL_CLEAR_COAT, KEEL_FOLIAGE, KEEL_HAS_CUSTOM, KEEL_HAS_SHADOWS, KEEL_HAS_VELOCITY) ==
			uint[](MODEL_UNLIT, MODEL_DEFAULT, MODEL_SUBSURFACE, MODEL_CLEAR_COAT, MODEL_FOLIAGE, HAS_CUSTOM, HAS_SHADOWS, HAS_VELOCITY);
		imageStore(result, p, vec4(decodes, encodes, rest, 0.0));`)})
	if i := slices.IndexFunc(shot{world: uniform(0)}.draw(t).Pix, func(x float32) bool { return x != 1 }); i >= 0 {
		t.Errorf("pixel %d disagrees in its %s", i/3, []string{"decoding", "encoding", "colours or constants"}[i%3])
	}
}

func TestACustomPassPaintsTheGBufferFromATexture(t *testing.T) {
	stripes := painted(2, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(255 * x), 51, 0, 255} })
	paint := CustomPass{
		Name: "paint", At: AfterGBuffer,
		Bindings: bind(SampleTexture(stripes), GBufferA.Modify(), GBufferB.Modify(), GBufferC.Modify(), GBufferD.Modify(), GBufferE.Write(), GBufferF.Modify()),
		SPIRV: perPixel(t, "keel.sceneSize", `
			uniform sampler2D stripes;
			layout(rgb10_a2) uniform image2D a;
			layout(rgba8) uniform image2D b;
			layout(rgba8) uniform image2D c;
			layout(rgba8) uniform image2D d;
			layout(rgba8) uniform writeonly image2D e;
			layout(rg16) uniform image2D f;
			layout(constant_id = 0) const float TILT = 0.6;`, `
			imageStore(a, p, keelWithNormal(imageLoad(a, p), vec3(0.8, 0.0, TILT)));
			vec3 paint = textureLod(stripes, keelScreenUV(p), 0.0).rgb;
			imageStore(c, p, keelSwapRedBlue(keelWithBaseColor(keelSwapRedBlue(imageLoad(c, p)), paint)));
			imageStore(b, p, imageLoad(b, p)), imageStore(d, p, imageLoad(d, p)), imageStore(e, p, vec4(1.0)), imageStore(f, p, imageLoad(f, p));`),
	}
	world := uniform(0)
	world.Add(scene.Sun(vec3{0, 0, -1}, math.Pi))
	world.Add(scene.Node{Mesh: meshgen.Mesh(matte(grey(0.5)), card(20, 20)), Transform: mgl32.Ident4()})
	s := shot{world: world, camera: fromFront, settings: plain("scale=0.7 shadows=off"), debug: debug{Poison: &notANumber}}
	used := func(passes ...CustomPass) (*hdr.Image, uint64) {
		setPasses(t, passes...)
		m := s.draw(t)
		check(t, shared.device.WaitIdle())
		return m, shared.device.UsedBytes() - shared.passes.Runner().Memory().Transient // That follows the plan.
	}
	m, _ := used(paint)
	near(t, "the left", m.At(10, 36), vec3{0, 0.2, 0}.Mul(0.6), 0.02)
	near(t, "the right", m.At(127, 36), vec3{1, 0.2, 0}.Mul(0.6), 0.02)

	for y := range stripes.Rect.Dy() {
		stripes.SetNRGBA(0, y, color.NRGBA{0, 0, 255, 255})
	}
	check(t, shared.UpdateImage(stripes, stripes.Rect))
	near(t, "the left, updated", s.draw(t).At(10, 36), vec3{0, 0, 1}.Mul(0.6), 0.02)

	_, before := used()
	paint.Bindings[0] = SampleTexture(checkerboard(256, 4))
	_, with := used(paint)
	if _, after := used(); with < before+256*256*4 || after != before {
		t.Errorf("%d bytes are in use before the pass, %d with it and %d after", before, with, after)
	}
}

func TestCustomImagesNarrowAndShareMemory(t *testing.T) {
	half := &PassImage{Name: "Half", Format: RGBA32F, Size: SizeOfScene(2)}
	unread := &PassImage{Name: "Unread"}
	ramp := perPixel(t, "keelSceneSize(2)", "uniform writeonly image2D ramp;", "imageStore(ramp, p, vec4((vec2(p) + 0.5) / vec2(keelSceneSize(2)), 0.0, 0.0));")
	flip := perPixel(t, "keelSceneSize(2)", "uniform writeonly image2D to;\nuniform sampler2D from;",
		"imageStore(to, p, keelFetch(from, keelSceneSize(2) - 1 - p, keelSceneSize(2)));")
	show := perPixel(t, "keel.sceneSize", "uniform sampler2D ramp;\nuniform sampler2D old;\nlayout(r11f_g11f_b10f) uniform writeonly image2D color;",
		"imageStore(color, p, keelForSceneColor(keelSample(ramp, keelScreenUV(p), keelSceneSize(2)).rgb + keelFetchScene(old, p + 1).rgb * vec3(0, 0, 1)));")
	play := func(flips int, changes string) (*hdr.Image, Stats) {
		passes := []CustomPass{
			{Name: "ramp", At: AfterGBuffer, SPIRV: ramp, Bindings: bind(half.Write()), Async: true},
			{Name: "idle", At: AfterGBuffer, SPIRV: ramp, Bindings: bind(unread.Write())},
		}
		for i := range flips {
			passes = append(passes, CustomPass{Name: fmt.Sprint("flip", i), At: AfterLighting, SPIRV: flip, Bindings: bind(half.Write(), half.Sample())})
		}
		setPasses(t, append(passes, CustomPass{Name: "show", At: AfterLighting, SPIRV: show, Bindings: bind(half.Sample(), SceneColor.Sample(), SceneColor.Write())})...)
		s := shot{world: uniform(2), settings: plain(changes), debug: debug{Poison: &notANumber}}
		return s.draw(t), s.play(t)
	}
	for _, changes := range []string{"scale=1", "scale=0.51"} {
		m, _ := play(1, changes)
		near(t, changes+": the middle", m.At(32, 17), vec3{1 - 32.5/128, 1 - 17.5/72, 2}, 0.015)
		near(t, changes+": the corner", m.At(127, 71), vec3{map[string]float32{"scale=1": 0.5 / 64, "scale=0.51": 0.5 / 33}[changes], 0.5 / 36, 2}, 0.015)
	}
	_, few := play(3, "")
	_, many := play(13, "")
	const each = 64 * 36 * 16
	if many.UnaliasedBytes < few.UnaliasedBytes+10*each || many.TransientBytes != few.TransientBytes {
		t.Errorf("ten more images take the transient bytes from %d to %d, and the unaliased from %d to %d",
			few.TransientBytes, many.TransientBytes, few.UnaliasedBytes, many.UnaliasedBytes)
	}
	if !slices.Contains(few.Targets, TargetStats{"Half", "VK_FORMAT_R32G32B32A32_SFLOAT", [2]int{64, 36}}) || passNamed(few, "idle") >= 0 {
		t.Errorf("the frame has the targets %v and the passes %v", few.Targets, few.Passes)
	}
}

func TestCustomHistoriesAndBuffers(t *testing.T) {
	trail, marks := &PassImage{Name: "Trail", Format: R32F}, &PassImage{Name: "Marks", Format: R8}
	count, total := &PassBuffer{Name: "Count", Bytes: 4}, &PassBuffer{Name: "Total", Bytes: 8}
	setPasses(t, CustomPass{
		Name: "count", At: AfterLighting, Async: true, Bindings: bind(trail.Previous(), trail.Write(), count.Modify(), marks.Modify()),
		SPIRV: perPixel(t, "keel.sceneSize", `
			uniform sampler2D last;
			uniform writeonly image2D trail;
			buffer Count { uint count; };
			layout(r8) uniform image2D marks;`, `
			imageStore(trail, p, keelSample(last, keelScreenUV(p), keel.previousSceneSize) + 1.0);
			if (p.y == 0) atomicAdd(count, 1u), imageStore(marks, p, imageLoad(marks, p) + 0.2);`),
	}, CustomPass{
		Name: "sum", At: AfterTAA, Threads: FixedSize(1, 1), Bindings: bind(count.Read(), total.Previous(), total.Write()),
		SPIRV: perPixel(t, "ivec2(1)", "readonly buffer A { uint count; };\nreadonly buffer B { uint last; };\nwriteonly buffer C { uint total; };", "total = last + count;"),
	}, CustomPass{
		Name: "show", At: AfterTAA, Bindings: bind(trail.Sample(), total.Read(), marks.Sample(), Resolved.Write()),
		SPIRV: perPixel(t, "keel.outputSize", "uniform sampler2D trail;\nreadonly buffer B { uint total; };\nuniform sampler2D marks;\nuniform writeonly image2D result;",
			"imageStore(result, p, vec4(keelFetchScene(trail, keelScenePixel(p)).r, total, keelFetchScene(marks, keelScenePixel(p)).r, 0.0));", "--target-env=vulkan1.2", "-O"),
	})
	m := shot{world: uniform(0), frames: 4, debug: debug{Poison: &notANumber}, before: func(frame int, s *shot) {
		s.settings = plain("scale=" + []string{"0.5", "1", "0.75", "1"}[frame])
	}}.draw(t)
	near(t, "the first row", m.At(127, 0), vec3{4, 64 + 128 + 96 + 128, 0.2}, 0.001)
	near(t, "the second row", m.At(127, 1), vec3{4, 64 + 128 + 96 + 128, 0}, 0.001)
}

func TestCustomConstantsChangeForNothing(t *testing.T) {
	constants := &affine{}
	pass := CustomPass{Name: "lift", At: AfterLighting, SPIRV: affineShader(t, "keel.sceneSize", "r11f_g11f_b10f"), Bindings: bind(SceneColor.Modify()), Constants: constants}
	setPasses(t, pass)
	s := shot{world: uniform(0), settings: plain("taa=on"), width: 16, height: 16, frames: 4}
	s.play(t)
	runner, before := shared.passes.Runner(), shared.device.Allocations()
	if n := testing.AllocsPerRun(4, func() { constants.Lift++; must(shared.Render(s.world, s.camera, step)) }); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
	if shared.device.Allocations() != before || shared.passes.Runner() != runner {
		t.Errorf("Vulkan allocated %d times, or the frame was compiled again", shared.device.Allocations()-before)
	}
	near(t, "a still scene, which TAA would have averaged", must(shared.Linear()).At(8, 8), grey(5), 0.01)

	pass.SPIRV = perPixel(t, "keel.sceneSize", "layout(r11f_g11f_b10f) uniform image2D color;", "imageStore(color, p, vec4(keel.age));")
	pass.Constants, pass.Animated = nil, true
	setPasses(t, pass)
	near(t, "an animated pass", s.draw(t).At(8, 8), grey(3), 0.01)
	check(t, shared.Resize(20, 20))
	must(shared.Render(s.world, s.camera, step))
	must(shared.Render(s.world, s.camera, step))
	near(t, "the second frame at a new size", must(shared.Linear()).At(19, 19), grey(1), 0.01)

	check(t, shared.Prepare(t.Context(), plain()))
	check(t, shared.SetSettings(plain()))
	for range 3 {
		must(shared.Render(s.world, s.camera, step))
	}
	near(t, "three frames on, since new settings keep the histories", must(shared.Linear()).At(19, 19), grey(4), 0.01)
}

// From straight ahead, a turned box is 32 pixels wide, with a crease down its middle.
func TestTheOutlineExampleInksSilhouettesAndCreases(t *testing.T) {
	setPasses(t, CustomPass{
		Name: "outline", At: AfterLighting, SPIRV: must(os.ReadFile("../examples/outline/outline.comp.spv")),
		Bindings: bind(Depth.Sample(), GBufferA.Sample(), SceneColor.Modify()), Constants: &[...]float32{0, 0, 8, 2, 0.8},
	})
	world := uniform(0)
	world.Add(scene.Node{Mesh: meshgen.Mesh(matte(vec3{}), meshgen.Box(math.Sqrt2, 2, math.Sqrt2)), Transform: mgl32.HomogRotate3DY(math.Pi / 4)})
	for _, scale := range []string{"scale=1", "scale=0.5"} {
		m := shot{world: world, camera: fromFront, settings: plain(scale), debug: debug{Poison: &notANumber}}.draw(t)
		var inked []int
		for x := range m.Width {
			if m.At(x, 36)[2] > 4 { // Half of the ink.
				inked = append(inked, x)
			}
		}
		if want := []int{48, 49, 62, 63, 78, 79}; !slices.Equal(inked, want) {
			t.Errorf("%s: the columns %v are inked, want %v", scale, inked, want)
		}
	}
}

package engine

import (
	"errors"
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/slow"
)

func TestBadCustomPassesAreRefusedAndTheOldStay(t *testing.T) {
	slow.Test(t)
	good := CustomPass{
		Name: "good", At: AfterLighting, SPIRV: affineShader(t, "keel.sceneSize", "r11f_g11f_b10f"),
		Bindings: bind(SceneColor.Modify()), Constants: &affine{0, 2},
	}
	setPasses(t, good)
	refused := func(want string, passes ...CustomPass) {
		t.Helper()
		if err := shared.SetPasses(passes...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	code := func(spirv []byte) func(*CustomPass) { return func(p *CustomPass) { p.SPIRV = spirv } }
	// A shader keeps what it declares and does not use, unless it is optimised.
	declaring := func(glsl string, bindings ...PassBinding) func(*CustomPass) {
		spirv := glslc(t, "layout(local_size_x = 1) in;\n"+glsl+"\nvoid main() {}")
		bindings = append(bindings, SceneColor.Modify())
		return func(p *CustomPass) { p.SPIRV, p.Bindings = spirv, bindings }
	}
	binding := func(at FramePoint, bindings ...PassBinding) func(*CustomPass) {
		return func(p *CustomPass) { p.At, p.Bindings = at, bindings }
	}
	also := func(bindings ...PassBinding) func(*CustomPass) {
		return binding(AfterLighting, append(bind(SceneColor.Modify()), bindings...)...)
	}
	mask, sums := &PassImage{Name: "Mask"}, &PassBuffer{Name: "Sums", Bytes: 16}
	future := slices.Clone(good.SPIRV)
	future[5] = 7
	for want, change := range map[string]func(*CustomPass){
		`pass "good": not SPIR-V`:      code([]byte("#version 460\nvoid main() {}\n")),
		"not SPIR-V":                   code(nil),
		"cut short":                    code(good.SPIRV[:len(good.SPIRV)-4]),
		"version 1.7":                  code(future),
		"no compute shader named main": code(must(os.ReadFile("../passes/internal/ui/spv/ui.frag.spv"))),
		"binding 0 is for the block":   code(must(os.ReadFile("../passes/internal/taa/spv/resample.comp.spv"))),
		"threads in a work group":      code(glslc(t, "layout(local_size_x = 128, local_size_y = 128) in; void main() {}")),

		"capability Float64":                   declaring("double precise_;"),
		"4000000 bytes of shared memory":       declaring("shared float big[1000][1000];"),
		"132 bytes of push constants, and the": declaring("layout(push_constant) uniform P { mat4 a, b; float c; };"),
		"28 bytes of push constants, and Cons": declaring("layout(push_constant) uniform P { float a; vec3 b; };"),
		"binding 1 is in set 2":                declaring("layout(set = 2, binding = 1) uniform sampler2D m;"),
		"binding 1 is an array":                declaring("layout(binding = 1) uniform sampler2D m[2];"),
		"binding 1 must be a sampler2D":        declaring("layout(binding = 1) uniform usampler2D m;"),
		"binding 2 must be a sampler2D":        declaring("layout(binding = 2) uniform samplerCube m;"),
		"binding 3 must be a sampler2D":        declaring("layout(binding = 3) uniform texture2D m;"),
		"at binding 2, and Bindings ends at 1": declaring("layout(binding = 2) uniform sampler2D m;"),
		"Sums has 16 bytes, and the shader's":  declaring("layout(binding = 1) buffer B { vec4 a; float b; float c[]; };", sums.Modify()),
		"Sums is only read":                    declaring("layout(binding = 1) buffer B { float a; };", sums.Previous(), sums.Modify()),

		"binding 1: Depth is given as a sampled image, and the shader has a storage image": binding(AfterLighting, Depth.Sample(), SceneColor.Write()),

		"Resolved is rgba16f, and the shader says r11f":           binding(AfterTAA, Resolved.Modify()),
		"SceneColor is only written, so the shader must":          binding(AfterLighting, SceneColor.Write()),
		"Resolved does not exist at AfterLighting, only from":     binding(AfterLighting, Resolved.Modify()),
		"SceneColor does not exist at AfterTAA":                   binding(AfterTAA, SceneColor.Modify()),
		"GBufferA cannot be written at AfterLighting":             also(GBufferA.Modify()),
		"Depth can only be sampled":                               also(Depth.Write()),
		"binding 2: SceneColor is written, and bound a second":    also(SceneColor.Sample()),
		"binding 3: Mask is written, and bound a second":          also(mask.Write(), mask.Write()),
		"Mask is read before any pass writes it":                  also(mask.Sample()),
		"Mask is never written":                                   also(mask.Previous()),
		"binding 2: it binds nothing":                             also(PassBinding{}),
		"binding 3: it binds nothing":                             also(Depth.Sample(), (*PassImage)(nil).Write()),
		"binding 4: it binds nothing":                             also(Depth.Sample(), Depth.Sample(), SampleTexture(nil)),
		"binding 3: the image is empty":                           also(SampleTexture(checkerboard(2, 1)), SampleTexture(&image.NRGBA{})),
		"there is no target 99":                                   also(FrameTarget(99).Sample()),
		"there is no format 99":                                   also((&PassImage{Format: 99}).Write()),
		"has a divisor of 0":                                      also((&PassImage{Size: SizeOfOutput(0)}).Write()),
		"Wide would be 1000000x1":                                 also((&PassImage{Name: "Wide", Size: FixedSize(1e6, 1)}).Write()),
		"an unnamed buffer has 0 bytes":                           also(new(PassBuffer).Write()),
		"it has 32 bindings":                                      also(slices.Repeat(bind(Depth.Sample()), 31)...),
		"it writes nothing":                                       binding(AfterLighting, Depth.Sample()),
		"it writes no image, so it must say how many Threads":     binding(AfterLighting, sums.Write()),
		"no point of the frame":                                   func(p *CustomPass) { p.At = 0 },
		"it needs a name":                                         func(p *CustomPass) { p.Name = "" },
		"its Threads is 5x-1":                                     func(p *CustomPass) { p.Threads = FixedSize(5, -1) },
		"threads, and the limit for its work group":               func(p *CustomPass) { p.Threads = FixedSize(1, 1<<40) },
		"8 bytes of push constants, and Constants is nil":         func(p *CustomPass) { p.Constants = nil },
		"give Constants as a pointer":                             func(p *CustomPass) { p.Constants = affine{} },
		"the type of Constants holds a float64; use only float32": func(p *CustomPass) { p.Constants = &struct{ A [2]float64 }{} },
	} {
		bad := good
		change(&bad)
		refused(want, bad)
		if strings.HasPrefix(want, "capability") && !errors.Is(shared.SetPasses(bad), ErrUnsupported) {
			t.Errorf("a missing %s is not ErrUnsupported", want)
		}
	}
	refused("another pass has that name", good, good)
	for words := 5; words < len(good.SPIRV)/4; words += 3 {
		cut := good
		cut.SPIRV = cut.SPIRV[:4*words]
		refused("SPIR-V", cut)
	}
	near(t, "the old pass", shot{world: uniform(0)}.draw(t).At(5, 5), grey(2), 0.001)
}

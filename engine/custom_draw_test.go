package engine

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/test/slow"
)

const (
	cornersVertex = `#include "keel/frame.glsl"
layout(binding = 1) readonly buffer Corners { vec4 corners[]; };
layout(location = 0) out float red;
void main() {
    gl_Position = keel.viewToClip * keel.worldToView * vec4(corners[gl_VertexIndex].xyz, 1.0);
    red = corners[gl_VertexIndex].w;
}`
	// It counts the fragments that pass the depth test.
	countingFragment = `layout(early_fragment_tests) in;
layout(binding = 2) buffer Count { uint count; };
layout(push_constant) uniform P { float alpha; };
layout(location = 0) in float red;
layout(location = 0) out vec4 color;
void main() { atomicAdd(count, 1u); color = vec4(red, 0.0, 0.0, alpha); }`
)

// band returns two triangles that face +Z, from x = -2 to 2, with a brightness.
func band(bottom, top, z, red float32) []mgl32.Vec4 {
	return []mgl32.Vec4{{-2, bottom, z, red}, {2, bottom, z, red}, {2, top, z, red}, {-2, bottom, z, red}, {2, top, z, red}, {-2, top, z, red}}
}

func drawingPass(t *testing.T, corners []mgl32.Vec4, count *uint32) CustomPass {
	return CustomPass{
		Name: "bands", At: AfterLighting, SPIRV: glslc(t, countingFragment, "-fshader-stage=frag"), Constants: new(float32(0.5)),
		Bindings: bind((&PassBuffer{Upload: corners}).Read(), (&PassBuffer{Name: "Count", ReadBack: count}).Modify()),
		Draw:     &PassDraw{SPIRV: glslc(t, cornersVertex, "-fshader-stage=vert"), Vertices: len(corners), Target: SceneColor.Modify()},
	}
}

func TestACustomPassDrawsWhereTheSceneDoesNotHideIt(t *testing.T) {
	slow.Test(t)
	world := uniform(0)
	place(world, glowing(vec3{0, 1, 0}), card(2, 4), 1, 0, 0)
	var count uint32
	pass := drawingPass(t, append(band(1, 2, 1, 4), band(-1, 2, -1, 2)...), &count)
	for name, c := range map[string]struct {
		settings              string
		late, blend, onTop    bool
		hidden, both, forward vec3
		squareMetres          float32
	}{
		"opaque":    {hidden: vec3{0, 1, 0}, both: vec3{4, 0, 0}, forward: vec3{4, 0, 0}, squareMetres: 8},
		"narrowed":  {settings: "scale=0.5", hidden: vec3{0, 1, 0}, both: vec3{4, 0, 0}, forward: vec3{4, 0, 0}, squareMetres: 8.0 / 2},
		"blended":   {settings: "geometry=compute", blend: true, hidden: vec3{0, 1, 0}, both: vec3{4, 0, 0}, forward: vec3{4, 0.5, 0}, squareMetres: 10},
		"on top":    {onTop: true, hidden: vec3{2, 0, 0}, both: vec3{2, 0, 0}, forward: vec3{2, 0, 0}, squareMetres: 16},
		"after TAA": {settings: "scale=0.5", late: true, hidden: vec3{0, 1, 0}, both: vec3{4, 0, 0}, forward: vec3{4, 0, 0}, squareMetres: 8},
	} {
		if pass.At, pass.Draw.Target, pass.Draw.Blend, pass.Draw.OnTop = AfterLighting, SceneColor.Modify(), c.blend, c.onTop; c.late {
			pass.At, pass.Draw.Target = AfterTAA, Resolved.Modify()
		}
		setPasses(t, pass)
		s := shot{world: world, camera: fromFront, settings: plain(c.settings), debug: debug{Poison: &notANumber}}
		m := s.draw(t)
		near(t, name+": the far band", s.at(m, vec3{-1, 0, 0}), vec3{2, 0, 0}, 0.01)
		near(t, name+": the far band behind the card", s.at(m, vec3{1, 0, 0}), c.hidden, 0.01)
		near(t, name+": both bands", s.at(m, vec3{-1, 1.5, 0}), c.both, 0.01)
		near(t, name+": the near band over the card", s.at(m, vec3{1, 1.5, 0}), c.forward, 0.01)
		near(t, name+": beside them", s.at(m, vec3{-2.5, 0, 0}), vec3{}, 0)
		if want := uint32(c.squareMetres * 16 * 16); count != want {
			t.Errorf("%s: %d fragments were counted, want %d", name, count, want)
		}
	}
}

// A band's edge is on the centres of a row of pixels, and a card's too, so jitter moves both across them.
func TestACustomDrawIsJitteredWithTheSceneAndReadBackWithItsStats(t *testing.T) {
	slow.Test(t)
	const halfPixel = 1.0 / 32
	world, corners := uniform(0), band(halfPixel-1, halfPixel, -1, 1)
	place(world, glowing(vec3{0, 1, 0}), card(8, 1), 0, halfPixel-0.5, 0)
	var count uint32
	pass := drawingPass(t, corners, &count)
	setPasses(t, pass)
	s := shot{world: world, camera: fromFront, settings: plain("taa=on"), frames: 8}
	s.after = func(frame int) {
		if count != 0 {
			t.Errorf("frame %d: %d fragments of the band show past the card", frame, count)
		}
	}
	s.play(t)

	wanted := map[int]uint32{}
	s.settings, s.after = plain(), nil
	first := s.play(t).Frame + 1
	frame := func(rows int) {
		copy(corners, band(1, 1+float32(rows)/16, 1, 1))
		if stats := must(shared.Render(world, s.camera, step)); stats.Frame != 0 && count != wanted[stats.Frame] {
			t.Errorf("with the statistics of frame %d came %d, want %d", stats.Frame, count, wanted[stats.Frame])
		}
	}
	for i := range 5 {
		wanted[first+i] = uint32(64 * (i + 1))
		frame(i + 1)
	}
	if pass.Draw.Vertices = 0; count != 64*3 {
		t.Errorf("two frames on, the count is %d", count)
	}
	if n := testing.AllocsPerRun(4, func() { must(shared.Render(world, s.camera, step)) }); n > 0 || count != 0 {
		t.Errorf("a frame allocates %v times, and with no vertices counts %d", n, count)
	}
	pass.Draw.Vertices = -3
	if _, err := shared.Render(world, s.camera, step); err == nil || !strings.Contains(err.Error(), `pass "bands" has -3 Vertices`) {
		t.Errorf("got %v", err)
	}
}

func TestBadCustomDrawsAreRefused(t *testing.T) {
	slow.Test(t)
	good := drawingPass(t, band(0, 1, 0, 1), new(uint32))
	vertex := func(glsl string) func(*CustomPass) {
		return func(p *CustomPass) { p.Draw.SPIRV = glslc(t, glsl+"\nvoid main() {}", "-fshader-stage=vert") }
	}
	buffer := func(b PassBuffer) func(*CustomPass) {
		return func(p *CustomPass) { p.Bindings = bind(p.Bindings[0], b.Modify()) }
	}
	for want, change := range map[string]func(*CustomPass){
		"its vertex shader: not SPIR-V":                  func(p *CustomPass) { p.Draw.SPIRV = nil },
		"no vertex shader named main":                    func(p *CustomPass) { p.Draw.SPIRV = p.SPIRV },
		"no fragment shader named main":                  func(p *CustomPass) { p.SPIRV = p.Draw.SPIRV },
		"one output, a vec4 at location 0":               func(p *CustomPass) { p.SPIRV = glslc(t, "void main() {}", "-fshader-stage=frag") },
		"there are no vertex attributes":                 vertex("layout(location = 0) in vec3 position;"),
		"location 0, where the vertex shader has no":     vertex(""),
		"location 0 has another type":                    vertex("layout(location = 0) out int red;"),
		"binding 2 must be readonly there":               vertex("layout(binding = 2) buffer Count { uint count; };"),
		"at binding 2, and Bindings ends at 1":           func(p *CustomPass) { p.Bindings = p.Bindings[:1] },
		"its Target: it binds nothing":                   func(p *CustomPass) { p.Draw.Target = PassBinding{} },
		"its Target must be the Modify or the Write":     func(p *CustomPass) { p.Draw.Target = SceneColor.Sample() },
		"of SceneColor, Resolved or a PassImage":         func(p *CustomPass) { p.At, p.Draw.Target = AfterGBuffer, GBufferA.Modify() },
		"its Target: SceneColor does not exist at After": func(p *CustomPass) { p.At = AfterTAA },
		"neither Async nor Threads":                      func(p *CustomPass) { p.Async = true },
		"binding 2: give ReadBack as a pointer":          buffer(PassBuffer{ReadBack: 5}),
		"the type of Upload holds a float64":             buffer(PassBuffer{Upload: []float64{1}}),
		"has 8 bytes, which is more than its own 4":      buffer(PassBuffer{Bytes: 4, ReadBack: new([2]uint32)}),
	} {
		bad := good
		bad.Draw = new(*good.Draw)
		change(&bad)
		if err := shared.SetPasses(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

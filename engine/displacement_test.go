package engine

import (
	"image"
	"image/color"
	"math"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/shader"
	"github.com/keel/keel/asset/water"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// It has no surface function, so it adds one small pipeline. The first parameter weighs what drives
// the offset, which is along the second.
const testVertices = `
void keelVertex(KeelPoint p, inout KeelVertex v) {
    float height = keelReadMap(KEEL_THICKNESS_MAP, p.uv, vec2(0.0), vec2(0.0)).g;
    v.offset = (p.parameters[1].xyz + p.nodeParameters.xyz) * dot(p.parameters[0], vec4(p.time, abs(p.position.x), p.uv.y, height));
    v.normal = p.parameters[2].xyz;
}`

var (
	vertexShader = sync.OnceValue(func() *scene.Shader {
		return must(shader.Options{FS: fstest.MapFS{"move.glsl": {Data: []byte(testVertices)}}}.Load("move.glsl"))
	})
	byTime, byX, byV, byMap = mgl32.Vec4{0: 1}, mgl32.Vec4{1: 1}, mgl32.Vec4{2: 1}, mgl32.Vec4{3: 1}
)

func displaced(m *scene.Material, by mgl32.Vec4, along vec3, reach float32) *scene.Material {
	m.Shader, m.ShaderParameters, m.ShaderReach = vertexShader(), [4]mgl32.Vec4{by, along.Vec4(0)}, reach
	return m
}

// sheet is a card of many cells, which simplifying would make two triangles.
func sheet(side float32) scene.Primitive {
	return meshgen.Patch(32, 32, func(u, v float32) (vec3, vec3) { return vec3{u - 0.5, 0.5 - v, 0}.Mul(side), vec3{0, 0, 1} })
}

func TestDisplacedVerticesTakeTheirBoundsAndShadowsAlong(t *testing.T) {
	slow.Test(t)
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		// At rest it is out of view. Its node turns and shrinks it, and its reach stops it at x = 2.
		world, roof := uniform(0), displaced(glowing(vec3{0, 3, 0}), byTime, vec3{1, 0, 0}, 8)
		world.Add(scene.Sun(vec3{0, -1, 1}, math.Pi*math.Sqrt2))
		place(world, matte(grey(1)), meshgen.Floor(10), 0, 0, 0)
		world.Add(scene.Node{Mesh: meshgen.Mesh(roof, meshgen.Floor(4)), Transform: mgl32.Translate3D(-6, 2, -1).Mul4(mgl32.HomogRotate3DY(math.Pi / 2)).Mul4(mgl32.Scale3D(0.25, 0.25, 0.25))})
		s := shot{world: world, camera: fromAbove, settings: plain(geometry), frames: 3}.preloaded(t)
		for seconds, x := range map[float64]float32{4: -2, 6: 0, 20: 2} {
			s.settings.TracedShadows = x == 0
			s.before = func(frame int, _ *shot) { world.SetTime([...]float64{0, 7, seconds}[frame]) }
			m := s.draw(t)
			near(t, "the roof", s.at(m, vec3{x, 2, -1}), vec3{0, 3, 0}, 0.02)
			near(t, "its shadow", s.at(m, vec3{x, 0, 1}), vec3{}, 0)
			near(t, "where its shadow was", s.at(m, vec3{1, 0, 1}), grey(1), 0.03)
		}
		if s.before = nil; s.play(t).ShadowMaps != 0 {
			t.Error("shadows are drawn again while the clock stands")
		}
		if n := testing.AllocsPerRun(4, func() { world.Advance(step); must(shared.Render(world, s.camera, step)) }); n > 0 {
			t.Errorf("a frame allocates %v times", n)
		}
	})
}

func TestDisplacedVerticesHaveTheVelocityOfAMovedNode(t *testing.T) {
	slow.Test(t)
	inBothFrontEnds(t, func(t *testing.T, geometry string) {
		world := uniform(0)
		place(world, displaced(matte(grey(1)), byTime, vec3{1, 0, 0}, 0), card(3, 1), 0, 1, 0)
		moved := place(world, matte(grey(1)), card(3, 1), 0, -1, 0)
		s := shot{world: world, camera: fromFront, settings: plain(geometry), view: "velocity", frames: 3}.preloaded(t)
		var shown [2]vec3
		for i, times := range [...][3]float32{{0, 0.25, 0.5}, {0, 0.5, 0.5}} {
			s.before = func(frame int, _ *shot) {
				world.SetTime(float64(times[frame]))
				check(t, world.Move(moved, mgl32.Translate3D(times[frame], -1, 0)))
			}
			m := s.draw(t)
			shown[i] = s.at(m, vec3{0.5, -1, 0})
			near(t, "the velocity", s.at(m, vec3{0.5, 1, 0}), shown[i], 0.01)
		}
		if shown[0] == shown[1] {
			t.Errorf("moving and standing both show %v", shown[0])
		}
	})
}

func TestNormalsFollowADisplacement(t *testing.T) {
	slow.Test(t)
	world, nan := uniform(0), float32(math.NaN())
	fold, given, mapped := displaced(matte(grey(1)), byX, vec3{0, 0, 0.75}, 9), displaced(matte(grey(1)), byV, vec3{0, 0, 1}, 0), displaced(matte(grey(1)), byMap, vec3{0, 0, 0.375}, 0)
	given.ShaderParameters[2] = mgl32.Vec4{0, 3, 4}
	mapped.ThicknessMap.Image = painted(2, func(x, _ int) color.NRGBA { return color.NRGBA{0, uint8(255 * x), 0, 255} })
	shape := meshgen.Mesh(fold, sheet(1))
	folded := world.Add(scene.Node{Mesh: shape, Transform: mgl32.Translate3D(0, 1, 0)})
	mirrored := world.Add(scene.Node{Mesh: shape, Transform: mgl32.Translate3D(-2, 1, 0).Mul4(mgl32.Scale3D(-1, 1, 1))})
	world.Add(scene.Node{Mesh: meshgen.Mesh(displaced(matte(grey(1)), byV, vec3{0, 0, 0.75}, 0), sheet(4)), Transform: mgl32.Translate3D(2, 1, 0).Mul4(mgl32.Scale3D(0.4, 0.25, 3))})
	place(world, given, sheet(1), -2, -1, 0)
	place(world, mapped, sheet(1), 0, -1, 0)
	place(world, displaced(matte(grey(1)), byV, vec3{nan, nan, nan}, 0), sheet(1), 2, -1, 0)
	s := shot{world: world, camera: fromFront, view: "normal"}.preloaded(t)
	m := s.draw(t)
	for what, c := range map[string]struct{ at, normal vec3 }{
		"the left of a fold":           {vec3{-0.25, 1, 0}, vec3{0.6, 0, 0.8}},
		"its right":                    {vec3{0.25, 1, 0}, vec3{-0.6, 0, 0.8}},
		"a mirrored instance":          {vec3{-2, 1, 0}, vec3{0.6, 0, 0.8}},
		"a ramp by UV, scaled":         {vec3{2, 1, 0}, vec3{0, 0.6, 0.8}},
		"a normal of the shader's own": {vec3{-2, -1, 0}, vec3{0, 0.6, 0.8}},
		"a height map":                 {vec3{0, -1, 0}, vec3{-0.6, 0, 0.8}},
		"an offset of NaN":             {vec3{2, -1, 0}, vec3{0, 0, 1}},
	} {
		near(t, what, s.at(m, c.at).Add(grey(2)), c.normal.Add(grey(2)), 0.015)
	}

	// The clock stands, so only the edits have it done again.
	mapped.ShaderParameters[1][2], given.Shader = -0.375, nil
	check(t, shared.UpdateMaterial(mapped))
	check(t, shared.UpdateMaterial(given))
	check(t, world.SetAppearance(mirrored, scene.Appearance{Parameters: mgl32.Vec4{2: -1.5}}))
	check(t, world.Move(folded, mgl32.Translate3D(0.5, 1, 0)))
	m = s.draw(t)
	near(t, "new parameters", s.at(m, vec3{0, -1, 0}).Add(grey(2)), vec3{2.6, 2, 2.8}, 0.015)
	near(t, "a node's new parameters", s.at(m, vec3{-2, 1, 0}).Add(grey(2)), vec3{1.4, 2, 2.8}, 0.015)
	near(t, "no more shader", s.at(m, vec3{-2, -1, 0}).Add(grey(2)), vec3{2, 2, 3}, 0.015)
	near(t, "the fold, moved off its crease", s.at(m, vec3{0.25, 1, 0}).Add(grey(2)), vec3{1.4, 2, 2.8}, 0.015)
}

func TestAnOpenVolumeAbsorbsAsFarAsItsBed(t *testing.T) {
	slow.Test(t)
	world, pond := uniform(0), matte(grey(1))
	pond.Transmission, pond.Roughness, pond.Thickness, pond.IOR = 1, 0, float32(math.Inf(1)), 1
	pond.AttenuationColor, pond.AttenuationDistance = vec3{0.25, 0.5, 1}, 1
	place(world, pond, card(8, 4), 0, 0, 0)
	place(world, glowing(grey(1)), card(2, 2), -2, 0, -1)
	place(world, glowing(grey(1)), card(2, 2), 2, 0, -2)
	for _, reference := range []bool{false, true} {
		s := shot{world: world, camera: fromFront, reference: reference, frames: 4}
		m := s.draw(t)
		near(t, "a bed at 1 m", s.at(m, vec3{-2, 0, 0}), vec3{0.25, 0.5, 1}, 0.03)
		near(t, "a bed at 2 m", s.at(m, vec3{2, 0, 0}), vec3{0.0625, 0.25, 1}, 0.03)
	}
}

// It is opaque here, since picking looks through glass.
func TestWaterHasItsWaveHeight(t *testing.T) {
	slow.Test(t)
	const height, frames = 0.4, 96
	world, mesh := uniform(0), water.Options{WaveHeight: height, Wavelength: 4}.Mesh(5, 5)
	mesh.Primitives[0].Material.Transmission = 0
	world.Add(scene.Node{Mesh: mesh})
	s := shot{world: world, camera: fromAbove, width: 16, height: 16, view: "normal"}.preloaded(t)
	s.play(t)
	var sum, squares float64
	for frame := range frames {
		world.SetTime(1.7 * float64(frame))
		shared.Pick(image.Pt(8, 8))
		must(shared.Render(world, s.camera, step))
		y := float64(must(shared.Finish())[0].Pick.Position.Y())
		sum, squares = sum+y, squares+y*y
	}
	if level, significant := sum/frames, 4*math.Sqrt(squares/frames); math.Abs(level) > height/10 || math.Abs(significant/height-1) > 0.25 {
		t.Errorf("its mean level is %.3f m, and its significant height %.3f m; want 0 and %g", level, significant, height)
	}
}

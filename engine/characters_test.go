package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/scene"
)

func give(t *testing.T, world *scene.Scene, id scene.NodeID, shadows scene.Shadows) {
	n, _ := world.Node(id)
	n.Shadows = shadows
	check(t, world.Set(id, n))
}

func TestAnInsetShadowIsSharperAndDarkensOnlyOnce(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s, roof := roofed(matte(grey(1)))
		place(s.world, matte(grey(1)), meshgen.Floor(60), 0, -1, 0)  // Makes the cascades coarse.
		place(s.world, matte(grey(1)), meshgen.Floor(2), -3, 3, 1.2) // Its shadow overlaps the roof's.
		s.world.Environment.Color = grey(0.25)
		give(t, s.world, roof, scene.InsetShadow)
		s.settings = plain(scale, "shadow-size=128")
		inside, outside := vec3{0, 0, -0.42}, vec3{0, 0, -0.6}
		m := s.draw(t)
		near(t, "just inside the edge", s.at(m, inside), grey(0.25), 0.02)
		near(t, "just outside it", s.at(m, outside), grey(1.25), 0.02)
		near(t, "where both shadows fall", s.at(m, vec3{0, 0, 0.4}), grey(0.25), 0.02)
		if got := s.at(s.using(plain(scale, "shadow-size=128 inset-shadows=0")).draw(t), inside)[0]; got < 0.35 || got > 1 {
			t.Errorf("the cascades alone should blur the edge, and give %v", got)
		}

		s.frames = 3
		s.before = func(frame int, _ *shot) { check(t, s.world.Move(roof, mgl32.Translate3D(-2, 2, -0.5*float32(frame)))) }
		if maps := s.play(t).ShadowMaps; maps != 1 {
			t.Errorf("moving the object drew %d maps", maps)
		}
		near(t, "the shadow's new place", s.at(must(shared.Linear()), vec3{0, 0, -1}), grey(0.25), 0.02)
	})
}

func TestOnlyPixelsWithTheBitCastContactShadows(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		// Two slabs 5 cm high under a sun of slope 1/3 have shadows 15 cm long, far under a map's texel.
		s := shot{world: &scene.Scene{}, camera: scene.Camera{Eye: vec3{0, 150, 0}, OrthoHeight: 0.9}}
		place(s.world, matte(grey(1)), meshgen.Floor(900), 0, 0, 0)
		s.world.Add(scene.Sun(vec3{3, -1, 0}, math.Pi*float32(math.Sqrt(10))))
		give(t, s.world, place(s.world, matte(grey(1)), meshgen.Box(0.3, 0.05, 0.3), -0.15, 0.025, -0.2), scene.ContactShadow)
		place(s.world, matte(grey(1)), meshgen.Box(0.3, 0.05, 0.3), -0.15, 0.025, 0.2)
		m := s.using(plain(scale, "shadow-size=128")).draw(t)
		near(t, "beside the slab that asks", s.at(m, vec3{0.08, 0, -0.2}), vec3{}, 0)
		near(t, "past the end of its shadow", s.at(m, vec3{0.2, 0, -0.2}), grey(1), 0.02)
		near(t, "on top of it", s.at(m, vec3{-0.1, 0, -0.2}), grey(1), 0.02)
		near(t, "beside the other", s.at(m, vec3{0.08, 0, 0.2}), grey(1), 0.02)
		near(t, "with them off", s.at(s.using(plain(scale, "shadow-size=128 contact-shadows=off")).draw(t), vec3{0.08, 0, -0.2}), grey(1), 0.02)
	})
}

func TestCapsulesShadowTheSkyAndTheSun(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		// A sphere of radius r at distance d hides (r/d)² cos θ of the sky.
		s := shot{world: uniform(1), camera: scene.Camera{Eye: vec3{0, 0.4, 0}, OrthoHeight: 4.5}, settings: plain(scale)}
		place(s.world, matte(grey(1)), meshgen.Floor(20), 0, 0, 0)
		joint := s.world.Add(scene.Node{Transform: mgl32.Translate3D(0, 1, 0)})
		give(t, s.world, s.world.Add(skinned(meshgen.Sphere(0.5, 16), joint)), scene.CapsuleShadow)
		m := s.draw(t)
		near(t, "the floor under it", s.at(m, vec3{}), grey(0.75), 0.04)
		near(t, "the floor a metre off", s.at(m, vec3{0, 0, 1}), grey(1-0.125/math.Sqrt2), 0.03)
		near(t, "the floor with them off", s.at(s.using(plain(scale, "capsule-shadows=off")).draw(t), vec3{}), grey(1), 0.01)

		// Four metres from the sphere, a sun of 3 degrees gives a penumbra from 0.29 to 0.71 m.
		s.world.Environment.Color = vec3{}
		s.world.Add(scene.Sun(vec3{0, -1, 0}, math.Pi))
		check(t, s.world.Move(joint, mgl32.Translate3D(1, 4, 0)))
		m = s.using(plain(scale, "shadow-size=1024")).draw(t)
		near(t, "the umbra", s.at(m, vec3{1, 0, 0}), vec3{}, 0)
		near(t, "the floor outside", s.at(m, vec3{1, 0, 0.85}), grey(1), 0.02)
		if inner, outer := s.at(m, vec3{1, 0, 0.4})[0], s.at(m, vec3{1, 0, 0.58})[0]; inner < 0.05 || outer > 0.95 || outer < inner+0.3 {
			t.Errorf("the penumbra runs from %v to %v", inner, outer)
		}
	})
}

// posedOnTheCPU returns a scene of rigid meshes that stand as the given one's are posed.
func posedOnTheCPU(world *scene.Scene) *scene.Scene {
	rigid := &scene.Scene{}
	for id, n := range world.Nodes() {
		if n.Mesh == nil {
			continue
		}
		if n.Weights == nil {
			n.Weights = n.Mesh.Weights
		}
		for _, p := range n.Mesh.Primitives {
			positions, normals := slices.Clone(p.Positions), slices.Clone(p.Normals)
			for v := range positions {
				for i, target := range p.Targets[:min(len(p.Targets), len(n.Weights))] {
					if target.Positions != nil {
						positions[v] = positions[v].Add(target.Positions[v].Mul(n.Weights[i]))
					}
					if target.Normals != nil {
						normals[v] = normals[v].Add(target.Normals[v].Mul(n.Weights[i]))
					}
				}
				toWorld := world.World(id)
				if n.Skin != nil {
					toWorld = mgl32.Mat4{}
					for _, set := range p.Influences {
						for i, j := range set[v].Joints {
							toWorld = toWorld.Add(world.World(n.Skin.Joints[j]).Mul4(n.Skin.InverseBind[j]).Mul(set[v].Weights[i]))
						}
					}
				}
				positions[v], normals[v] = toWorld.Mul4x1(positions[v].Vec4(1)).Vec3(), toWorld.Mat3().Inv().Transpose().Mul3x1(normals[v]).Normalize()
			}
			rigid.Add(scene.Node{Mesh: meshgen.Mesh(p.Material, scene.Primitive{Positions: positions, Normals: normals, UV: p.UV, Indices: p.Indices})})
		}
	}
	return rigid
}

func TestAnimatedModelsMatchPosesComputedOnTheCPU(t *testing.T) {
	for _, name := range []string{"Fox", "RiggedFigure", "AnimatedMorphCube", "MorphPrimitivesTest", "InterpolationTest"} {
		world := must(gltf.Load(assettest.Path(t, "models", name+".glb")))
		for _, seconds := range []float64{0.3, 0.9} {
			world.SetTime(seconds)
			for _, view := range []string{"normal", "depth"} {
				s := shot{world: world, camera: world.Overview(16.0 / 9), view: view, frames: 3}
				s.before = func(frame int, _ *shot) { world.SetTime(seconds - 0.1*float64(2-frame)) }
				got := s.draw(t)
				s.world, s.before, s.frames = posedOnTheCPU(world), nil, 1
				want := s.draw(t)
				covered, wrong := 0, 0
				for i := 0; i < len(want.Pix); i += 3 {
					a, b := vec3(got.Pix[i:]), vec3(want.Pix[i:])
					if b.Len() > 0 {
						covered++
					}
					if a.Sub(b).Len() > 0.005*b.Len() {
						wrong++
					}
				}
				if covered < 200 || wrong > 2 { // An edge may pass either side of a pixel's centre.
					t.Errorf("%s at %v s: %d of %d pixels have another %s", name, seconds, wrong, covered, view)
				}
			}
		}
	}
}

func TestDeformedVerticesHaveTheirOwnVelocity(t *testing.T) {
	atEachScale(t, func(t *testing.T, scale string) {
		s := shot{world: &scene.Scene{}, camera: fromFront, view: "velocity", settings: plain(scale), frames: 3}
		joint := s.world.Add(scene.Node{})
		s.world.Add(skinned(card(1, 1), joint))
		morphed := card(1, 1)
		morphed.Targets = []scene.MorphTarget{{Positions: slices.Repeat([]vec3{{0, 1, 0}}, 4)}}
		morph := scene.Node{Mesh: meshgen.Mesh(nil, morphed), Transform: mgl32.Translate3D(-2, 0, 0)}
		id := s.world.Add(morph)
		s.before = func(frame int, _ *shot) {
			check(t, s.world.Move(joint, mgl32.Translate3D(0.25*float32(min(frame, 2)), 0, 0)))
			morph.Weights = []float32{0.125 * float32(min(frame, 2))}
			check(t, s.world.Set(id, morph))
		}
		m := s.draw(t)
		near(t, "the skinned card", s.at(m, vec3{0.5, 0, 0}), vec3{4, 0, 0}, 0.01)
		near(t, "the morphed card", s.at(m, vec3{-2, 0.25, 0}), vec3{0, -2, 0}, 0.01)
		s.frames = 4
		near(t, "the skinned card, once it has stopped", s.at(s.draw(t), vec3{0.5, 0, 0}), vec3{}, 0)
	})
}

func TestAnimatedModelsLeaveNoTrails(t *testing.T) {
	for _, name := range []string{"Fox", "RiggedFigure", "AnimatedMorphCube", "InterpolationTest"} {
		world := must(gltf.Load(assettest.Path(t, "models", name+".glb")))
		world.Environment.Color = grey(1)
		world.SetTime(0.5)
		s := shot{world: world, camera: world.Overview(16.0 / 9), settings: neutral("ssao=off ssr=off"), frames: 16}
		s.before = func(frame int, _ *shot) { world.SetTime(0.5 + float64(frame)/30) }
		moving := s.draw(t)
		s.before, s.frames, s.view = nil, 1, "depth"
		depth := s.draw(t)
		for i := range 128 * 72 {
			x, y, sky := i%128, i/128, true
			for j := range 25 {
				sky = sky && depth.At(min(max(x+j%5-2, 0), 127), min(max(y+j/5-2, 0), 71))[0] == 0
			}
			if c := moving.At(x, y); sky && slices.Min(c[:]) < 0.98 {
				t.Fatalf("%s leaves %v at %d,%d, over two pixels from it", name, c, x, y)
			}
		}
	}
}

func TestALargeRigidPartOfACharacterGetsACapsule(t *testing.T) {
	s := shot{world: &scene.Scene{}, camera: scene.Camera{Eye: vec3{0, 0.4, 0}, OrthoHeight: 4.5}}
	place(s.world, matte(grey(1)), meshgen.Floor(20), 0, 0, 0)
	s.world.Add(scene.Sun(vec3{0, -1, 0}, math.Pi))
	body := s.world.Add(scene.Node{Shadows: scene.CapsuleShadow, Transform: mgl32.Translate3D(0, 2, 0)})
	must(s.world.AddChild(body, skinned(meshgen.Sphere(0.5, 8), body)))
	must(s.world.AddChild(body, scene.Node{Mesh: meshgen.Mesh(nil, meshgen.Sphere(0.4, 8)), Transform: mgl32.Translate3D(1.5, 0, 0)}))
	near(t, "the floor under it", s.at(s.draw(t), vec3{1.5, 0, 0}), vec3{}, 0)
}

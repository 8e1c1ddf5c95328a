package engine

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"weak"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// afresh draws a shot once the renderer has forgotten all that it knew of its scene.
func (s shot) afresh(t *testing.T) *hdr.Image {
	t.Helper()
	shot{world: &scene.Scene{}, camera: s.camera, settings: s.settings}.play(t)
	s.frames, s.before = 1, nil
	return s.draw(t)
}

// sameAfresh fails if what a shot shows owes anything to earlier frames.
func (s shot) sameAfresh(t *testing.T, what string) {
	t.Helper()
	got := s.draw(t)
	if _, largest := difference(got, s.afresh(t)); largest > 0.02 {
		t.Errorf("%s: a pixel is %g off that of a new scene", what, largest)
	}
}

// editor changes a scene at random, in every way that a host can.
type editor struct {
	*rand.Rand
	t         *testing.T
	world     *scene.Scene
	nodes     [8]scene.NodeID // The first three may have shadows of their own, and the next two a light.
	joint     scene.NodeID
	meshes    [4]*scene.Mesh
	materials [3]*scene.Material
	done      []string
}

func oneOf[T any](e *editor, all []T) T { return all[e.IntN(len(all))] }

func (e *editor) primitive() (p scene.Primitive) {
	switch e.IntN(8) {
	case 0:
		return p
	case 1:
		p = meshgen.Box(1, 1, 1)
		p.Topology, p.Normals = scene.Lines+scene.Topology(e.IntN(2)), nil
	case 2, 3:
		p = meshgen.Sphere(0.3+0.3*e.Float32(), 4+e.IntN(12))
	default:
		p = meshgen.Box(0.3+e.Float32(), 0.3+e.Float32(), 0.3+e.Float32())
	}
	if e.IntN(3) == 0 {
		p.Targets = []scene.MorphTarget{{Positions: slices.Repeat([]vec3{{0.4, 0.5, 0}}, len(p.Positions))}}
	}
	if e.IntN(3) == 0 {
		p.Influences = [][]scene.Influence{slices.Repeat([]scene.Influence{{Joints: [4]uint16{1}, Weights: [4]float32{1}}}, len(p.Positions))}
	}
	p.Material = oneOf(e, e.materials[:])
	return p
}

func (e *editor) transform() mgl32.Mat4 {
	return mgl32.Translate3D(5*e.Float32()-2.5, 0.3+e.Float32(), 3*e.Float32()-2).Mul4(mgl32.HomogRotate3DY(e.Float32())).Mul4(mgl32.Scale3D(float32(1-2*e.IntN(2)), 1, 1))
}

func (e *editor) node(i int) scene.Node {
	n := scene.Node{Transform: e.transform(), Mesh: oneOf(e, e.meshes[:]), Hidden: e.IntN(8) == 0}
	if i < 3 {
		n.Shadows = scene.Shadows(e.IntN(8))
	} else if i < 5 && e.IntN(2) == 0 {
		n.Light, n.Mesh = scene.Light{Kind: scene.Point, Intensity: 1, Range: 5}, nil
	}
	if e.IntN(3) == 0 {
		n.Skin = &scene.Skin{Joints: []scene.NodeID{e.joint, oneOf(e, e.nodes[:])}[:1+e.IntN(2)]}
	}
	return n
}

// edit ignores the errors of the scene, which are all about nodes that have been removed.
func (e *editor) edit() {
	i, mesh, m := e.IntN(len(e.nodes)), oneOf(e, e.meshes[:]), oneOf(e, e.materials[:])
	id := e.nodes[i]
	edits := []struct {
		name  string
		apply func()
	}{
		{"replace", func() { _ = e.world.Remove(id); e.nodes[i] = e.world.Add(e.node(i)) }},
		{"remove", func() { _ = e.world.Remove(id) }},
		{"set", func() { _ = e.world.Set(id, e.node(i)) }},
		{"move", func() { _ = e.world.Move(id, e.transform()) }},
		{"move the joint", func() { _ = e.world.Move(e.joint, e.transform()) }},
		{"hide", func() { _ = e.world.SetHidden(id, e.IntN(2) == 0) }},
		{"hang", func() {
			_, _ = e.world.Move(id, mgl32.Translate3D(0.3, 0.2, 0)), e.world.SetParent(id, oneOf(e, e.nodes[:3]))
		}},
		{"morph", func() { _ = e.world.SetWeights(id, []float32{e.Float32()}) }},
		{"joints", func() {
			if n, _ := e.world.Node(id); n.Skin != nil {
				n.Skin.Joints = []scene.NodeID{e.joint, oneOf(e, e.nodes[:])}[:1+e.IntN(2)]
				check(e.t, e.world.Set(id, n))
			}
		}},
		{"vertices", func() {
			for _, p := range mesh.Primitives {
				for v := range p.Positions {
					p.Positions[v][0] = 0.3 - p.Positions[v][0]*0.9
					p.Positions[v][2] *= -1
				}
			}
			check(e.t, shared.UpdateMesh(mesh))
		}},
		{"default weights", func() { mesh.Weights = []float32{e.Float32()}; check(e.t, shared.UpdateMesh(mesh)) }},
		{"primitives", func() {
			mesh.Primitives = append(mesh.Primitives[:min(e.IntN(2), len(mesh.Primitives))], e.primitive())[e.IntN(8)/7:]
			check(e.t, shared.UpdateMesh(mesh))
		}},
		{"material", func() {
			m.AlphaMode, m.DoubleSided, m.Transmission = scene.AlphaMode(e.IntN(3)), e.IntN(2) == 0, float32(e.IntN(6)/5)
			check(e.t, shared.UpdateMaterial(m))
		}},
		{"sway", func() { m.Sway.Bend = 0.3 * float32(e.IntN(2)); check(e.t, shared.UpdateMaterial(m)) }},
		{"wind", func() { e.world.Wind.Velocity[0] = 15 * float32(e.IntN(2)) }},
		{"texels", func() {
			picture, part := m.BaseColorMap.Image, image.Rect(0, e.IntN(16), 16, e.IntN(16))
			draw.Draw(picture, part, image.NewUniform(color.NRGBA{uint8(e.Int()), 128, 128, uint8(255 * e.IntN(2))}), image.Point{}, draw.Src)
			check(e.t, shared.UpdateImage(picture, part))
		}},
		{"a failed frame", func() {
			broken := matte(grey(1))
			if broken.Shader = new(scene.Shader); e.IntN(4) == 0 {
				broken.BaseColorMap.Image = &image.NRGBA{}
			}
			id := place(e.world, broken, card(1, 1), 0, 0, 0)
			if _, err := shared.Render(e.world, fromFront, step); err == nil {
				e.t.Error("a broken material was drawn")
			}
			check(e.t, e.world.Remove(id))
		}},
	}
	chosen := oneOf(e, edits)
	chosen.apply()
	e.done = append(e.done, chosen.name)
}

func newEditor(t *testing.T, seed uint64) *editor {
	e := &editor{Rand: rand.New(rand.NewPCG(seed, 3)), t: t, world: uniform(0.3)}
	e.world.Add(scene.Sun(vec3{-1, -1.5, -0.5}, 2))
	place(e.world, matte(grey(0.8)), meshgen.Floor(20), 0, 0, 0)
	// These keep the scene's bounds, and so the cascades, the same.
	place(e.world, nil, meshgen.Box(1, 1, 1), 9, 7, 9)
	place(e.world, nil, meshgen.Box(1, 1, 1), 9, -4, 9)
	e.joint = e.world.Add(scene.Node{})
	for i := range e.materials {
		e.materials[i] = matte(vec3{e.Float32(), e.Float32(), e.Float32()})
		e.materials[i].BaseColorMap.Image = holes()
	}
	for i := range e.meshes {
		e.meshes[i] = &scene.Mesh{Primitives: []scene.Primitive{e.primitive()}}
	}
	for i := range e.nodes {
		e.nodes[i] = e.world.Add(e.node(i))
	}
	return e
}

var editSeeds = flag.Uint64("edit-seeds", 1, "how many scenes to edit at random")

func TestNoOrderOfEditsLeavesATrace(t *testing.T) {
	slow.Frames(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		for seed := range *editSeeds {
			e := newEditor(t, 100*seed+uint64(len(geometry)))
			s := shot{world: e.world, camera: yard().camera, settings: plain(geometry), frames: 2}
			s.afresh(t)
			s.before = func(int, *shot) { e.edit(); e.edit(); e.edit() }
			for round := range 5 {
				e.done = nil
				got := s.draw(t)
				if _, largest := difference(got, s.afresh(t)); largest > 0.02 {
					t.Errorf("seed %d, round %d: after %q, a pixel is %g off that of a new scene", seed, round, e.done, largest)
				}
			}
		}
	})
}

func TestANodeIsPickedWhileItsMeshIsRemade(t *testing.T) {
	s := shot{world: uniform(1), camera: fromFront, frames: 4}
	mesh := meshgen.Mesh(nil, meshgen.Sphere(1, 4))
	id := s.world.Add(scene.Node{Mesh: mesh})
	s.play(t)
	for frame := range 4 {
		mesh.Primitives[0] = meshgen.Sphere(1, 5+frame)
		check(t, shared.UpdateMesh(mesh))
		shared.Pick(image.Pt(64, 36))
		if stats := must(shared.Render(s.world, s.camera, step)); frame >= 2 && (stats.Pick.Node != id || stats.OcclusionReset != "") {
			t.Errorf("frame %d picks %v, and drops its history for %q", frame, stats.Pick.Node, stats.OcclusionReset)
		}
	}
}

func TestADecalIsEditedWhileAnotherSceneIsDrawn(t *testing.T) {
	paint := matte(grey(1))
	paint.BaseColorMap.Image = checkerboard(8, 8)
	var shots [2]shot
	for i := range shots {
		shots[i] = shot{world: uniform(1), camera: fromAbove}
		place(shots[i].world, matte(grey(0.2)), meshgen.Floor(8), 0, 0, 0)
		shots[i].world.Add(scene.Node{Decal: paint, Transform: onFloor(0, 0)})
	}
	shots[0].play(t)
	draw.Draw(paint.BaseColorMap.Image, paint.BaseColorMap.Image.Rect, image.White, image.Point{}, draw.Src)
	check(t, shared.UpdateMaterial(paint))
	near(t, "the decal", shots[1].at(shots[1].draw(t), vec3{}), grey(1), 0.05)
}

func TestShadowsFollowTheLimitOnTextures(t *testing.T) {
	lattice := matte(grey(1))
	lattice.AlphaMode, lattice.BaseColorMap.Sampler.NoMips = scene.AlphaMask, true
	lattice.BaseColorMap.Image = painted(256, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(255 * (x % 2))} })
	s, _ := roofed(lattice)
	s.play(t)
	s.using(plain("world-texture-size=64")).sameAfresh(t, "with smaller textures")
}

func TestShadowsSharpenAgainOnceAMeshIsBackFromAfar(t *testing.T) {
	s, roof := roofed(matte(grey(1)))
	s.frames, s.before = 3, func(frame int, s *shot) {
		check(t, s.world.Move(roof, mgl32.Translate3D(-2, 2-1e4*float32(frame%2), 0)))
	}
	s.play(t)
	s.frames, s.before = 1, nil
	s.sameAfresh(t, "after the fall")
}

func TestAHiddenProbeGivesNoLight(t *testing.T) {
	s := shot{world: uniform(1), camera: fromAbove}
	place(s.world, matte(grey(0.5)), meshgen.Floor(1), 0, -1, 0)
	s.world.Add(scene.Node{Probe: true, Hidden: true, Transform: mgl32.Scale3D(4, 4, 4)})
	s.play(t)
	s.world.Environment.Color = grey(0.2)
	near(t, "the floor", s.at(s.draw(t), vec3{}), grey(0.1), 0.03)
}

func TestWhatIsNotFiniteLeavesTheRestOfThePicture(t *testing.T) {
	nan := float32(math.NaN())
	nowhere, torn := mgl32.Translate3D(nan, 0, 0).Mul4(mgl32.HomogRotate3DX(nan)), meshgen.Sphere(0.01, 12)
	torn.Positions[5][1] = nan
	for name, n := range map[string]scene.Node{
		"a lamp":   {Transform: nowhere, Light: scene.Light{Kind: scene.Point, Intensity: 1}},
		"a sun":    {Transform: nowhere, Light: scene.Light{Kind: scene.Directional, Intensity: 10}},
		"a decal":  {Transform: nowhere, Decal: matte(vec3{})},
		"a caster": {Transform: nowhere, Mesh: meshgen.Mesh(nil, card(1, 1)), Shadows: scene.InsetShadow | scene.CapsuleShadow},
		"a vertex": {Transform: mgl32.Translate3D(0, -0.1, 0), Mesh: meshgen.Mesh(nil, torn), Shadows: scene.InsetShadow | scene.CapsuleShadow},
	} {
		s, _ := roofed(matte(grey(1)))
		s.world.Add(n)
		m := s.draw(t)
		near(t, "the shadow, beside "+name, s.at(m, vec3{}), vec3{}, 0)
		near(t, "the floor, beside "+name, s.at(m, vec3{2, 0, 1}), grey(1), 0.02)
	}
}

func TestAnImageThatShrinksAfterItsUpdateIsAnError(t *testing.T) {
	s, picture := shot{world: uniform(1), camera: fromFront}, checkerboard(8, 2)
	place(s.world, screenOf(picture), card(1, 1), 0, 0, 0)
	s.play(t)
	check(t, shared.UpdateImage(picture, picture.Rect))
	picture.Pix = nil
	if _, err := shared.Render(s.world, s.camera, step); err == nil {
		t.Error("an image with no pixels was accepted")
	}
}

func TestEditsReachARendererWhoseSiblingFails(t *testing.T) {
	s := shot{world: uniform(0), camera: fromFront}
	mesh := meshgen.Mesh(glowing(grey(1)), card(1, 1))
	s.world.Add(scene.Node{Mesh: mesh})
	s.play(t)
	other, broken := beside(t, Config{Width: 8, Height: 8, Settings: plain(), Outputs: Linear}), &scene.Scene{}
	place(broken, &scene.Material{Shader: new(scene.Shader)}, card(1, 1), 0, 0, 0)
	if _, err := other.Render(broken, s.camera, step); err == nil {
		t.Error("a broken material was drawn")
	}
	for i := range mesh.Primitives[0].Positions {
		mesh.Primitives[0].Positions[i][0] += 2
	}
	check(t, shared.UpdateMesh(mesh))
	if _, err := other.Render(broken, s.camera, step); err == nil {
		t.Error("a broken material was drawn")
	}
	near(t, "the card", s.at(s.draw(t), vec3{2, 0, 0}), grey(1), 0.01)
}

func TestAnIdleRendererKeepsNothingAliveAndCatchesUp(t *testing.T) {
	lit := glowing(grey(1))
	s := shot{world: uniform(0), camera: fromFront}
	place(s.world, lit, card(1, 1), 0, 0, 0)
	s.play(t)
	busy, first, empty := beside(t, Config{Width: 8, Height: 8, Settings: plain(), Outputs: Linear}), weak.Pointer[scene.Material]{}, &scene.Scene{}
	lit.Emissive = grey(0.5)
	check(t, busy.UpdateMaterial(lit))
	for frame := range 20 {
		for i := range 20 {
			m := scene.NewMaterial()
			if check(t, busy.UpdateMaterial(m)); frame+i == 0 {
				first = weak.Make(m)
			}
		}
		must(busy.Render(empty, s.camera, step))
	}
	if runtime.GC(); first.Value() != nil {
		t.Error("a material that nothing shows is kept")
	}
	near(t, "the card", s.at(s.draw(t), vec3{}), grey(0.5), 0.01)
}

// A host may destroy its device as soon as Close returns.
func TestCloseEndsAPreload(t *testing.T) {
	r, model := beside(t, Config{Width: 8, Height: 8, Settings: plain(), Outputs: Linear}), &scene.Scene{}
	for i := range 40 {
		place(model, screenOf(checkerboard(128, 1+i)), card(1, 1), 0, 0, 0)
	}
	must(r.Render(&scene.Scene{}, fromFront, step)) // So that the load has to wait for more frames.
	started, result := make(chan bool, 1000), make(chan error, 1)
	go func() {
		_, err := r.Preload(context.Background(), model, PreloadOptions{BytesPerFrame: 100 << 10, Progress: func(float64) { started <- true }})
		result <- err
	}()
	<-started
	check(t, r.Close())
	heard := len(started)
	if err := <-result; !errors.Is(err, errClosed) || len(started) != heard {
		t.Errorf("the load went on for %d steps, and gave %v", len(started)-heard, err)
	}
}

// The race detector has the most to say here.
func TestRenderersAndLoadersShareADevice(t *testing.T) {
	s := yard()
	want := s.draw(t)
	var all sync.WaitGroup
	other := beside(t, Config{Width: 16, Height: 16, Settings: plain(), Outputs: Linear})
	defer all.Wait()
	all.Go(func() {
		random, world := rand.New(rand.NewPCG(5, 5)), uniform(1)
		for range 8 {
			id := world.Insert(s.world, anyNode(random, scene.NodeID{}))
			must(other.Render(world, s.camera, step))
			must(0, world.Remove(id))
			must(other.Render(world, s.camera, step))
		}
	})
	for i := range 2 {
		all.Go(func() {
			model := yard().world
			place(model, nil, meshgen.Sphere(1, 70), 0, 0, 0) // It outgrows the pools.
			held := must(other.Preload(t.Context(), model, PreloadOptions{BytesPerFrame: 1 << 30}))
			all.Go(held.Release)
			held.Release()
			must(0, other.Prepare(t.Context(), plain(fmt.Sprint("world-texture-size=", 64<<i))))
		})
	}
	for range 8 {
		if _, largest := difference(want, s.draw(t)); largest != 0 {
			t.Errorf("the others change a pixel by %g", largest)
		}
	}
}

func TestSizeFollowsResizingAndMinimising(t *testing.T) {
	r := beside(t, Config{Width: 8, Height: 4, Settings: plain()})
	r.screen.Swapchain = &gpu.Swapchain{}
	defer func() { r.screen.Swapchain = nil }()
	for _, c := range []struct {
		asked, want image.Point
		fails       bool
	}{
		{image.Pt(6, 5), image.Pt(6, 5), false}, {image.Pt(-1, 5), image.Pt(6, 5), true},
		{image.Pt(6, 0), image.Point{}, false}, {image.Pt(6, 5), image.Pt(6, 5), false},
	} {
		if err := r.Resize(c.asked.X, c.asked.Y); (err != nil) != c.fails || image.Pt(r.Size()) != c.want {
			t.Errorf("after asking for %v, the size is %v, and the error %v", c.asked, image.Pt(r.Size()), err)
		}
	}
	if n := testing.AllocsPerRun(4, func() { check(t, r.Resize(6, 5)) }); n != 0 {
		t.Errorf("the same size again takes %v allocations", n)
	}
}

package engine

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

func holes() *image.NRGBA {
	return painted(16, func(x, y int) color.NRGBA { return color.NRGBA{200, 200, 200, uint8(255 * ((x/4 + y/4) % 2))} })
}

func screenOf(m *image.NRGBA) *scene.Material {
	shown := glowing(grey(1))
	shown.EmissiveMap.Image = m
	return shown
}

// anyNode returns a node of any kind, with a mesh, a material and an image of its own. None looks
// different for having come before another.
func anyNode(random *rand.Rand, joint scene.NodeID) scene.Node {
	m := matte(vec3{random.Float32(), random.Float32(), random.Float32()})
	m.BaseColorMap.Image, m.AlphaMode = holes(), scene.AlphaMode(random.IntN(3))
	n := scene.Node{Mesh: meshgen.Mesh(m, meshgen.Sphere(0.3, 3+random.IntN(4)))}
	switch random.IntN(6) {
	case 0:
		n = skinned(meshgen.Box(0.4*random.Float32(), 1, 0.3), joint)
		n.Shadows = scene.CapsuleShadow
	case 1:
		n = lamp(vec3{}, 1)
		n.Light.NoShadow = true
	case 2:
		m.BaseColor = mgl32.Vec4{0, 1, 0, 1}
		n = scene.Node{Decal: m}
	}
	n.Transform = mgl32.Translate3D(6*random.Float32()-3, 2*random.Float32(), 4*random.Float32()-3).Mul4(mgl32.Scale3D(float32(1-2*random.IntN(2)), 1, 1))
	return n
}

// A copy of the scene has none of its history.
func TestASceneLooksTheSameHoweverItCameToBe(t *testing.T) {
	slow.Frames(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		random, s := rand.New(rand.NewPCG(8, 9)), yard().using(plain(geometry))
		joint := s.world.Add(scene.Node{})
		var nodes []scene.NodeID
		s.frames, s.before = effort(16, 200), func(int, *shot) {
			for range 4 {
				nodes = append(nodes, s.world.Add(anyNode(random, joint)))
				i, other := random.IntN(len(nodes)), anyNode(random, joint)
				switch random.IntN(6) {
				case 0, 1:
					check(t, s.world.Remove(nodes[i]))
					nodes = slices.Delete(nodes, i, i+1)
				case 2:
					check(t, s.world.Set(nodes[i], other))
				case 3:
					check(t, s.world.Move(nodes[i], other.Transform))
					check(t, s.world.Move(joint, other.Transform))
				case 4:
					check(t, s.world.SetHidden(nodes[i], random.IntN(3) > 0))
				}
			}
		}
		got := s.draw(t)
		fresh := uniform(0.3)
		fresh.Insert(s.world, scene.Node{})
		s.world, s.frames, s.before = fresh, 1, nil
		if rms, _ := difference(got, s.draw(t)); rms > 0.002 {
			t.Errorf("the two differ by %g", rms)
		}
	})
}

func TestThousandsOfRoundsOfChangeLeaveNothingBehind(t *testing.T) {
	slow.Test(t)
	const perFrame = 20
	rounds := effort(2000, 10000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2)) // The runtime fills caches for each core, which takes longer than this.
	random, s := rand.New(rand.NewPCG(1, 1)), shot{world: uniform(1), camera: fromFront, width: 16, height: 9}
	joint := s.world.Add(scene.Node{})
	type usage struct{ heap, device, goroutines int }
	churn := func(rounds int) usage {
		var nodes []scene.NodeID
		s.frames, s.before = rounds/perFrame+4, func(frame int, _ *shot) {
			for _, id := range nodes {
				check(t, s.world.Remove(id))
			}
			for nodes = nil; len(nodes) < perFrame && frame < rounds/perFrame; {
				nodes = append(nodes, s.world.Add(anyNode(random, joint)))
			}
		}
		device := s.play(t).DeviceBytes
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return usage{int(memory.HeapAlloc), int(device), runtime.NumGoroutine()}
	}
	before := churn(1000)
	after := churn(rounds)
	t.Logf("from %+v to %+v", before, after)
	// The helpers of parallel loops come and go.
	if after.heap > before.heap+64<<10 || after.device > before.device || after.goroutines > before.goroutines+runtime.GOMAXPROCS(0) {
		t.Error("something grows")
	}
}

func TestMemoryIsFreedWithItsLastUser(t *testing.T) {
	slow.Test(t)
	s := shot{world: uniform(1), camera: fromFront, frames: 4}
	bytes := func() int { return int(s.play(t).DeviceBytes) }
	empty, model := bytes(), &scene.Scene{}
	place(model, screenOf(checkerboard(1024, 8)), meshgen.Sphere(1, 200), 0, 0, 0)
	held := must(shared.Preload(t.Context(), model, PreloadOptions{BytesPerFrame: 1 << 30}))
	loaded := bytes()
	id := s.world.Insert(model, scene.Node{})
	if drawn := bytes(); loaded < empty+8<<20 || drawn > loaded+1<<20 {
		t.Errorf("%d bytes empty, %d preloaded and %d drawn", empty, loaded, drawn)
	}
	held.Release()
	held.Release()
	if got := s.draw(t); bytes() < loaded || got.At(64, 36) == [3]float32(grey(1)) {
		t.Error("what is still drawn has been freed")
	}
	check(t, s.world.Remove(id))
	if left := bytes(); left > empty+1<<20 {
		t.Errorf("%d bytes are left of %d, and there were %d", left, loaded, empty)
	}
}

func TestPreloadingKeepsToItsBudgetBesideFrames(t *testing.T) {
	slow.Test(t)
	model := &scene.Scene{}
	for i := range 8 {
		place(model, screenOf(checkerboard(256, 4+i)), meshgen.Sphere(0.4, 40), float32(i)-3.5, 0, 0)
	}
	s := yard()
	still := s.draw(t)
	var shares []float64
	done := make(chan *Preloaded)
	go func() {
		done <- must(shared.Preload(t.Context(), model, PreloadOptions{BytesPerFrame: 400 << 10, Progress: func(share float64) { shares = append(shares, share) }}))
	}()
	var held *Preloaded
	frames := 0
	for ; held == nil; frames++ {
		if _, largest := difference(still, s.draw(t)); largest != 0 {
			t.Errorf("loading changes a pixel by %g", largest)
		}
		select {
		case held = <-done:
		default:
		}
	}
	defer held.Release()
	// The images alone are 8 × 341 KiB.
	if frames < 6 || !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("it took %d frames, and its progress was %v", frames, shares)
	}
	s = shot{world: model, camera: fromFront}
	preloaded := s.draw(t)
	held.Release()
	yard().play(t)
	if _, largest := difference(preloaded, s.draw(t)); largest != 0 {
		t.Errorf("a preloaded scene differs by %g", largest)
	}
}

func TestAPreloadThatFailsLeavesNothing(t *testing.T) {
	s := shot{world: uniform(1), camera: fromFront, frames: 4}
	before, model := s.play(t).DeviceBytes, &scene.Scene{Name: "hall"}
	for range 8 {
		place(model, screenOf(checkerboard(512, 4)), card(1, 1), 0, 0, 0)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := shared.Preload(ctx, model, PreloadOptions{BytesPerFrame: 1 << 30, Progress: func(float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled load gives %v", err)
	}
	model.Add(scene.Node{Mesh: &scene.Mesh{Name: "Door", Primitives: []scene.Primitive{{Indices: []uint32{0, 1, 812}, Positions: make([]vec3, 3)}}}})
	if _, err := shared.Preload(t.Context(), model, PreloadOptions{BytesPerFrame: 1 << 30}); err == nil || !strings.Contains(err.Error(), `hall: mesh "Door"`) {
		t.Errorf("a bad mesh gives %v", err)
	}
	if after := s.play(t).DeviceBytes; after != before {
		t.Errorf("%d bytes became %d", before, after)
	}
}

func TestEditsInPlaceGiveThePictureOfANewScene(t *testing.T) {
	slow.Frames(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		s, m := yard().using(plain(geometry)), matte(grey(1))
		m.BaseColorMap.Image, m.NormalMap.Image = holes(), bumps()
		mesh := meshgen.Mesh(m, meshgen.Sphere(0.5, 24))
		s.world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(0, 0.8, 2)})
		s.world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(-1.5, 0.8, 1), Shadows: scene.InsetShadow})
		paint := func(picture *image.NRGBA, with color.NRGBA) error {
			part := image.Rect(0, 0, picture.Rect.Dx(), picture.Rect.Dy()/2)
			draw.Draw(picture, part, image.NewUniform(with), image.Point{}, draw.Src)
			return shared.UpdateImage(picture, part)
		}
		for _, edit := range []struct {
			name  string
			apply func() error
		}{
			{"vertices", func() error {
				for i := range mesh.Primitives[0].Positions {
					mesh.Primitives[0].Positions[i][0] += 0.8
				}
				return shared.UpdateMesh(mesh)
			}},
			{"indices", func() error {
				mesh.Primitives[0].Indices = mesh.Primitives[0].Indices[:2400]
				return shared.UpdateMesh(mesh)
			}},
			{"texels", func() error { return paint(m.BaseColorMap.Image, color.NRGBA{255, 0, 0, 255}) }},
			{"alpha test", func() error {
				m.AlphaMode, m.BaseColorMap.Image = scene.AlphaMask, holes()
				return shared.UpdateMaterial(m)
			}},
			{"normals", func() error { return paint(m.NormalMap.Image, color.NRGBA{230, 128, 200, 255}) }},
			{"colour", func() error { m.BaseColor[0] = 0.1; return shared.UpdateMaterial(m) }},
			{"holes", func() error { return paint(m.BaseColorMap.Image, color.NRGBA{0, 255, 0, 40}) }},
			{"blending", func() error { m.AlphaMode = scene.AlphaBlend; return shared.UpdateMaterial(m) }},
			{"material", func() error { mesh.Primitives[0].Material = glowing(grey(1)); return shared.UpdateMesh(mesh) }},
		} {
			before := s.draw(t)
			check(t, edit.apply())
			got := s.draw(t)
			shot{world: uniform(1), camera: fromFront, settings: s.settings}.play(t)
			change, _ := difference(before, got)
			if rms, _ := difference(got, s.draw(t)); rms > change/20 || change < 0.002 {
				t.Errorf("an edit of %s changes the picture by %g, and is %g off", edit.name, change, rms)
			}
		}
		m.NormalMap.Image, mesh.Primitives[0].Material = checkerboard(8, 2), m
		check(t, shared.UpdateMesh(mesh))
		s.play(t)
		m.NormalMap.Image.Rect.Max.X = 4
		mesh.Primitives[0].Indices[0] = 1 << 20
		if shared.UpdateImage(m.NormalMap.Image, m.NormalMap.Image.Rect) == nil || shared.UpdateMesh(mesh) == nil {
			t.Error("an image of another size, or a bad mesh, is accepted")
		}
	})
}

func TestOneRendererDrawsIntoATextureOfAnother(t *testing.T) {
	monitor, world := image.NewNRGBA(image.Rect(0, 0, 32, 32)), &scene.Scene{}
	place(world, screenOf(monitor), card(4, 4), 0, 0, 0)
	place(world, screenOf(monitor), card(0.2, 0.2), 3, 0, 0) // This one reads a mip.
	s := shot{world: world, camera: fromFront}
	s.play(t)
	camera := must(New(Config{Width: 32, Height: 32, Settings: plain(), Share: shared}))
	defer func() { check(t, camera.Close()) }()
	must(camera.Render(&scene.Scene{Environment: scene.Environment{Color: vec3{0.5, 0.2, 0.1}}}, fromFront, step))
	check(t, camera.DrawInto(monitor))
	// The tone map takes 0.04 off such a colour, and leaves the rest.
	got := s.draw(t)
	near(t, "the monitor", s.at(got, vec3{}), vec3{0.46, 0.16, 0.06}, 0.05)
	near(t, "the small monitor", s.at(got, vec3{3, 0, 0}), vec3{0.46, 0.16, 0.06}, 0.05)
	if err := camera.DrawInto(checkerboard(8, 2)); err == nil || !strings.Contains(err.Error(), "8x8") {
		t.Errorf("an image of another size gives %v", err)
	}
}

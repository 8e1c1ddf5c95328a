package engine

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// eachGeometry runs a test once for each rasteriser, and gives it the setting that chooses it.
func eachGeometry(t *testing.T, test func(t *testing.T, geometry string)) {
	t.Helper()
	for _, name := range []string{"raster", "compute"} {
		t.Run(name, func(t *testing.T) { test(t, "geometry="+name) })
	}
}

func randomDirection(random *rand.Rand) vec3 {
	return vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}.Normalize()
}

// clutter is walls, slivers and balls of every size, turned and mirrored at random, in a scene of some size.
func clutter(random *rand.Rand, size float32) (*scene.Scene, []scene.NodeID, func() mgl32.Mat4) {
	sheet := matte(grey(1))
	sheet.DoubleSided = true
	meshes := []*scene.Mesh{
		meshgen.Mesh(nil, meshgen.Sphere(1, 28)), meshgen.Mesh(nil, meshgen.Box(1, 1, 1)), meshgen.Mesh(nil, meshgen.Box(6, 6, 0.1)),
		meshgen.Mesh(sheet, card(4, 0.02)), meshgen.Mesh(nil, meshgen.Sphere(0.2, 4), meshgen.Rod(5, vec3{}, vec3{3, 1, 0}, 0.02)),
	}
	anywhere := func() mgl32.Mat4 {
		scale := func() float32 {
			return float32(math.Exp(random.Float64()*2-1.4) * math.Copysign(1, random.Float64()-0.1))
		}
		return mgl32.Scale3D(size, size, size).Mul4(mgl32.Translate3D(randomDirection(random).Mul(8 * random.Float32()).Elem())).
			Mul4(mgl32.HomogRotate3D(7*random.Float32(), randomDirection(random))).Mul4(mgl32.Scale3D(scale(), scale(), scale()))
	}
	world := &scene.Scene{}
	var nodes []scene.NodeID
	for range 20 + random.IntN(100) {
		nodes = append(nodes, world.Add(scene.Node{Mesh: meshes[random.IntN(len(meshes))], Transform: anywhere()}))
	}
	return world, nodes, anywhere
}

// The reference draws every cluster. The frames of each case follow one another, so that culling
// has a history that is good, stale or useless.
func TestCullingNeverChangesDepth(t *testing.T) {
	slow.Frames(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		occluded := 0
		for seed := range uint64(effort(6, 60)) {
			play := func(unculled bool, changes string) (depths [][]float32) {
				random := rand.New(rand.NewPCG(seed, 7))
				size := []float32{0.01, 1, 1, 300}[seed%4]
				world, nodes, anywhere := clutter(random, size)
				s := shot{
					world: world, width: 1 + random.IntN(210), height: 1 + random.IntN(140), view: "depth", frames: 6, debug: debug{Unculled: unculled},
					settings: plain(geometry, changes, "shadows=off", []string{"taa=on", "scale=0.73", "detail-error=1"}[seed%3]),
				}
				s.before = func(frame int, s *shot) {
					if frame%2 == 0 {
						s.camera = scene.Camera{Eye: randomDirection(random).Mul(12 * size * random.Float32()), FieldOfView: 20 + 100*random.Float32(), Near: size / 20}
					}
					if s.camera.Eye[0] += size / 10; seed%5 == 0 {
						s.camera.OrthoHeight, s.camera.Far = 12*size, 40*size
					}
					check(t, world.Move(nodes[random.IntN(len(nodes))], anywhere()))
				}
				s.after = func(int) { depths = append(depths, must(shared.Linear()).Pix) }
				occluded += s.play(t).Occluded
				return depths
			}
			want, got := play(true, "occlusion-culling=off"), play(false, "")
			for frame := range want {
				if !slices.Equal(got[frame], want[frame]) {
					t.Errorf("seed %d: culling changes frame %d", seed, frame)
				}
			}
		}
		if occluded < effort(20, 200) {
			t.Errorf("only %d instances were occluded, which proves little", occluded)
		}
	})
}

// A roof hides most of the casters from the sun. It then slides and jumps away, so that what the last frame found hidden shows.
func TestCullingNeverChangesShadows(t *testing.T) {
	slow.Test(t)
	eachGeometry(t, func(t *testing.T, geometry string) {
		for seed := range uint64(effort(1, 20)) {
			play := func(unculled bool) (frames [][]float32) {
				random := rand.New(rand.NewPCG(3+seed, 4))
				world, nodes, anywhere := clutter(random, 1)
				roof := place(world, nil, meshgen.Box(14, 0.2, 14), 4, 9, 2)
				world.Add(scene.Sun(vec3{-1, -2, -0.5}, 2))
				world.Add(lamp(vec3{0, 1, 0}, 20))
				s := shot{world: world, frames: 5, debug: debug{Unculled: unculled}, settings: plain(geometry)}
				s.before = func(frame int, s *shot) {
					s.camera = scene.Camera{Eye: vec3{3 + float32(frame)/10, 3, 9}}
					check(t, world.Move(roof, mgl32.Translate3D(4+[]float32{0, 0, 1, 12, 0}[frame], 9, 2)))
					check(t, world.Move(nodes[frame], anywhere()))
				}
				s.after = func(int) { frames = append(frames, must(shared.Linear()).Pix) }
				s.play(t)
				return frames
			}
			want, got := play(true), play(false)
			for frame := range want {
				if !slices.Equal(got[frame], want[frame]) {
					t.Errorf("seed %d: culling changes frame %d", seed, frame)
				}
			}
		}
	})
}

// walled is 100 balls behind a wall, and the nodes of both.
func walled() (s shot, wall scene.NodeID, balls []scene.NodeID) {
	world, ball := uniform(1), meshgen.Mesh(matte(grey(1)), meshgen.Sphere(0.1, 6))
	wall = place(world, matte(grey(0.5)), meshgen.Box(40, 40, 0.2), 0, 0, 0)
	for i := range 100 {
		balls = append(balls, world.Add(scene.Node{Mesh: ball, Transform: mgl32.Translate3D(float32(i%10)/4-1, float32(i/10)/4-1, -5)}))
	}
	return shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 5}}}, wall, balls
}

// oneMoreFrame draws one with the renderer as it stands.
func oneMoreFrame(t *testing.T, world *scene.Scene, camera scene.Camera, dt time.Duration) Stats {
	t.Helper()
	must(shared.Render(world, camera, dt))
	stats := must(shared.Finish())
	return stats[len(stats)-1]
}

func TestOnlyTheNamedReasonsDropOcclusionHistory(t *testing.T) {
	eachGeometry(t, func(t *testing.T, geometry string) {
		s, _, _ := walled()
		s.settings = plain(geometry)
		if stats := s.play(t); stats.OcclusionReset != "first-frame" || stats.Occluded != 100 {
			t.Errorf("the first frame has the reason %q, and %d occluded", stats.OcclusionReset, stats.Occluded)
		}
		here, cut, away, rolled := s.camera, s.camera, scene.Camera{Eye: vec3{0, 0, 16}}, scene.Camera{Eye: vec3{6, 0, 1}, Target: vec3{0, 0, -3}}
		cut.Cut = true
		for _, c := range []struct {
			camera scene.Camera
			dt     time.Duration
			reason string
		}{
			{here, step, ""}, {cut, step, ""}, {here, 0, ""}, {here, 7 * time.Second, ""}, {here, -step, "time-backward"},
			{here, 9 * time.Second, "probably-visible-time"}, {here, step, "forced"}, {here, step, ""},
			{rolled, step, "camera-rotation-threshold"}, {here, step, "camera-rotation-threshold"}, {away, step, "camera-translation-threshold"},
		} {
			if c.reason == "forced" {
				shared.ResetOcclusion()
			}
			// Even without a history, the wall is drawn first, and nothing behind it is.
			if stats := oneMoreFrame(t, s.world, c.camera, c.dt); stats.OcclusionReset != c.reason || stats.Occluded != 100 || stats.Triangles != 12 {
				t.Errorf("want the reason %q: got %q, with %d occluded and %d triangles", c.reason, stats.OcclusionReset, stats.Occluded, stats.Triangles)
			}
		}
	})
}

func TestVisibilityAndTheOccludedViewFollowAWall(t *testing.T) {
	s, wall, balls := walled()
	s.view = "occluded"
	if m := s.draw(t); mean(m) == 0 || m.At(3, 3) != [3]float32{} {
		t.Errorf("the outlines cover %g of the view, and its corner is %v", mean(m), m.At(3, 3))
	}
	if !shared.Visible(s.world, wall) || shared.Visible(s.world, balls[0]) || !shared.Visible(s.world, scene.NodeID{}) {
		t.Error("the wall should be visible, and not what is behind it")
	}
	check(t, s.world.SetHidden(wall, true))
	if stats := oneMoreFrame(t, s.world, s.camera, step); stats.Occluded != 0 || shared.Visible(s.world, wall) || !shared.Visible(s.world, balls[0]) {
		t.Errorf("with the wall hidden, %d are occluded", stats.Occluded)
	}
}

func TestDetailFollowsTheErrorInPixels(t *testing.T) {
	eachGeometry(t, func(t *testing.T, geometry string) {
		world := &scene.Scene{}
		ball := scene.Node{Mesh: meshgen.Mesh(glowing(grey(1)), meshgen.Sphere(1, 64))}
		id, all := world.Add(ball), len(ball.Mesh.Primitives[0].Indices)/3
		s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 4}}, settings: plain(geometry), debug: debug{Unculled: true}}
		whole := s.draw(t)
		if got := s.play(t).Triangles; got != all {
			t.Errorf("with no error allowed, %d of %d triangles are drawn", got, all)
		}
		s.settings = plain(geometry, "detail-error=0.25")
		fine, simple := s.play(t).Triangles, s.draw(t)
		// An outline that is a quarter of a pixel off changes at most that share of the pixels along it.
		outline := 2 * math.Sqrt(math.Pi*mean(whole)*128*72)
		if lost := math.Abs(mean(whole)-mean(simple)) * 128 * 72; fine > all/2 || lost > outline/4 {
			t.Errorf("%d of %d triangles are drawn, and %g pixels of an outline of %g are lost", fine, all, lost, outline)
		}
		ball.Coarseness = 16
		check(t, world.Set(id, ball))
		if coarse := s.play(t).Triangles; coarse >= fine {
			t.Errorf("a coarse node has %d triangles, and a usual one %d", coarse, fine)
		}
	})
}

func TestPickingFindsTheNodeAndThePoint(t *testing.T) {
	eachGeometry(t, func(t *testing.T, geometry string) {
		world := uniform(1)
		back, front := place(world, nil, card(4, 4), 0, 0, -1), place(world, nil, meshgen.Box(1, 1, 1), 1, 0.5, 0)
		place(world, glass(0), card(8, 8), 0, 0, 2)
		for _, camera := range []scene.Camera{fromFront, {Eye: vec3{0.3, 0.2, 6}}} {
			s := shot{world: world, camera: camera, settings: plain(geometry, "taa=on scale=0.8"), frames: 2, view: "depth"}
			s.play(t)
			for point, want := range map[vec3]scene.NodeID{{1.1, 0.6, 0.5}: front, {-1, -1, -1}: back, {-3, 0, -1}: {}} {
				pixel := image.Pt(s.pixelOf(point))
				shared.Pick(pixel)
				got := oneMoreFrame(t, world, camera, step).Pick
				if !got.Asked || got.Pixel != pixel || got.Node != want || want != (scene.NodeID{}) && got.Position.Sub(point).Len() > 0.15 {
					t.Errorf("the pick at %v is %+v", point, got)
				}
			}
		}
		shared.Pick(image.Pt(-5, 1000))
		if got := oneMoreFrame(t, world, fromFront, step).Pick; !got.Asked || got.Node != (scene.NodeID{}) {
			t.Errorf("the pick outside the output is %+v", got)
		}
		if got := oneMoreFrame(t, world, fromFront, step).Pick; got != (Pick{}) {
			t.Errorf("a pick that nobody asked for is %+v", got)
		}
	})
}

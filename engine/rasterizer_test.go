package engine

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/assettest"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// gbufferViews are what the G-buffer holds, each with the function from a value to its code.
var gbufferViews = map[string]func(float32) float64{
	"base-color":    func(x float32) float64 { return 255 * hdr.EncodeSRGB(float64(x)) },
	"normal":        func(x float32) float64 { return 1023 * float64(x) / 2 },
	"roughness":     func(x float32) float64 { return 255 * float64(x) },
	"metallic":      func(x float32) float64 { return 127 * float64(x) },
	"specular":      func(x float32) float64 { return 255 * float64(x) },
	"material-ao":   func(x float32) float64 { return 255 * float64(x) },
	"shading-model": func(x float32) float64 { return 255 * float64(x) },
}

// disagreement returns the share of pixels in which any channel of the two rasterisers' G-buffers
// is over 2 codes apart, for each of some shots of one size.
func disagreement(t *testing.T, shots ...shot) (shares []float64) {
	t.Helper()
	apart := make([]map[int]bool, len(shots))
	var pixels int
	for view, code := range gbufferViews {
		var drawn [2][]*hdr.Image
		for i, geometry := range []string{"geometry=raster", "geometry=compute"} {
			for _, s := range shots {
				s.view, s.settings = view, plain(geometry, "probes=off")
				drawn[i] = append(drawn[i], s.draw(t))
			}
		}
		for n := range shots {
			if pixels = len(drawn[0][n].Pix) / 3; apart[n] == nil {
				apart[n] = map[int]bool{}
			}
			for i, x := range drawn[0][n].Pix {
				if !(math.Abs(code(x)-code(drawn[1][n].Pix[i])) <= 2.01) {
					apart[n][i/3] = true
				}
			}
		}
	}
	for _, differing := range apart {
		shares = append(shares, float64(len(differing))/float64(pixels))
	}
	return shares
}

func TestBothRasterisersFillTheSameGBuffer(t *testing.T) {
	slow.Frames(t)
	s := everything()
	s.width, s.height, s.frames = 256, 144, 2
	if share := disagreement(t, s)[0]; share > 0.01 {
		t.Errorf("%.2f%% of pixels differ", 100*share)
	}
	for _, view := range []string{"velocity", "final"} {
		s.view = view
		if rms, _ := difference(s.using(plain("geometry=raster probes=off")).draw(t), s.using(plain("geometry=compute probes=off")).draw(t)); rms > 0.01 {
			t.Errorf("the view %s differs by %g", view, rms)
		}
	}
}

func TestBothRasterisersAgreeOnTheSharedModels(t *testing.T) {
	slow.Test(t)
	folder := assettest.Path(t, "models")
	paths := slices.Concat(must(filepath.Glob(filepath.Join(folder, "*.gl*"))), must(filepath.Glob(filepath.Join(folder, "*", "*.gltf"))))
	paths = append(paths, assettest.Path(t, "scene", "Sponza.gltf"))
	if effort(0, 1) == 0 {
		paths = []string{filepath.Join(folder, "NegativeScaleTest.glb"), filepath.Join(folder, "WaterBottle", "WaterBottle.gltf")}
	}
	for _, path := range paths {
		world := must(gltf.Load(path))
		s := shot{world: world, camera: world.Overview(16.0 / 9), width: 320, height: 180}
		if filepath.Base(path) == "Sponza.gltf" {
			s.camera = scene.Camera{Eye: vec3{9, 1.7, -0.3}, Target: vec3{-9, 3, -0.3}, FieldOfView: 60}
		}
		share := disagreement(t, s)[0]
		if t.Logf("%s: %.3f%% of pixels differ", filepath.Base(path), 100*share); share > 0.01 {
			t.Fail()
		}
	}
}

// closedBall is a sphere of radius 1 whose triangles share their vertices exactly.
func closedBall(rings int) scene.Primitive {
	p := meshgen.Sphere(1, rings)
	for i, position := range p.Positions {
		for axis, x := range position {
			p.Positions[i][axis] = float32(math.Round(float64(x)*4096) / 4096)
		}
	}
	return p
}

// From inside, a crack shows the sky. From outside it shows the sky or the far side.
func TestAClosedMeshHasNoCracks(t *testing.T) {
	slow.Frames(t)
	const width, height, slope = 128, 72, 0.7
	both := matte(grey(1))
	both.DoubleSided = true
	world, random := &scene.Scene{}, rand.New(rand.NewPCG(5, 6))
	place(world, both, closedBall(48), 0, 0, 0)
	s := shot{world: world, width: width, height: height, view: "depth", settings: plain("geometry=compute"), frames: effort(100, 1000)}
	var camera scene.Camera
	s.before = func(frame int, s *shot) {
		// The near plane cuts through triangles to the sides of the view, but through none within it.
		distance := []float32{0.98 * random.Float32(), 0.97, 1.02, 1.02 + 5*random.Float32()}[frame%4]
		camera = scene.Camera{Eye: randomDirection(random).Mul(distance), Target: randomDirection(random), Near: 0.005, FieldOfView: float32(math.Atan(slope) * 360 / math.Pi)}
		s.camera = camera
	}
	s.after = func(frame int) {
		depth, toWorld, eye := must(shared.Linear()), camera.View().Mat3().Transpose(), camera.Eye
		for i := range width * height {
			x, y := i%width, i/width
			ray := toWorld.Mul3x1(vec3{(float32(x) + 0.5 - width/2) * 2 * slope / height, (height/2 - float32(y) - 0.5) * 2 * slope / height, -1})
			nearest, got := -eye.Dot(ray)/ray.Dot(ray), depth.At(x, y)[0]
			inside, hits := eye.Len() < 1, nearest > 0 && eye.Add(ray.Mul(nearest)).Len() < 0.99
			if got == 0 && (inside || hits) || !inside && hits && got > nearest {
				t.Fatalf("camera %d, at %v: pixel %d, %d is at a depth of %g", frame, eye, x, y, got)
			}
		}
	}
	s.play(t)
}

func TestAFullQueueOfStripsDropsNothing(t *testing.T) {
	s := everything().using(plain("geometry=compute probes=off shadow-size=128")) // Lavapipe would end a thread that filled a larger map.
	leaves := matte(grey(1))
	leaves.AlphaMode, leaves.BaseColorMap.Image = scene.AlphaMask, holes()
	place(s.world, leaves, card(2, 2), 0, 1, 0)
	want := s.draw(t)
	s.debug.StripRoom = 7
	if _, largest := difference(want, s.draw(t)); largest != 0 {
		t.Errorf("a pixel differs by %g", largest)
	}
}

// Far more cross each tile than it takes at once, and the last two coincide.
func TestLargeTrianglesAreDrawnAlikeByTilesAndByRows(t *testing.T) {
	world, random := &scene.Scene{}, rand.New(rand.NewPCG(8, 9))
	var meshes []*scene.Mesh
	for i := range 5 {
		meshes = append(meshes, meshgen.Mesh(matte(grey(float32(i)/4)), card(5, 3)))
	}
	for i := range 2200 {
		turn := mgl32.HomogRotate3DZ(7 * random.Float32()).Mul4(mgl32.HomogRotate3DX(random.Float32() / 4))
		world.Add(scene.Node{Mesh: meshes[i%5], Transform: mgl32.Translate3D(2*random.Float32()-1, random.Float32()-0.5, 0).Mul4(turn)})
	}
	for _, mesh := range meshes[1:3] {
		world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(3.5, 0, 1)})
	}
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, 4}}, view: "base-color", settings: plain("geometry=compute probes=off")}
	byTiles := s.draw(t)
	s.debug.StripRoom = 7
	if byRows := s.draw(t); !slices.Equal(byTiles.Pix, byRows.Pix) || len(slices.Compact(slices.Sorted(slices.Values(byRows.Pix)))) < 5 {
		t.Error("the pictures differ, or lack some of the five greys")
	}
}

// The floor runs through the near plane, and its holes come from a turned map on the second coordinates, and from its vertices.
func TestBothRasterisersCutTheSameHoles(t *testing.T) {
	leaves := matte(grey(1))
	leaves.AlphaMode, leaves.DoubleSided = scene.AlphaMask, true
	leaves.BaseColorMap = scene.Map{Image: holes(), UVSet: 1, Transform: mgl32.HomogRotate2D(0.4).Mul3(mgl32.Scale2D(3, 2))}
	p := card(8, 8)
	p.UV[1], p.UV[0] = p.UV[0], make([]mgl32.Vec2, len(p.Positions))
	for _, position := range p.Positions {
		p.Colors = append(p.Colors, mgl32.Vec4{1, 1, 1, 0.6 + 0.1*position[0]})
	}
	world := &scene.Scene{}
	place(world, leaves, p, 0, 0, 0)
	s := shot{world: world, camera: scene.Camera{Eye: vec3{0, -1, 0.8}, Target: vec3{0.2, 1, 0}}, width: 96, height: 54, view: "base-color"}
	want, got := s.using(plain("geometry=raster probes=off")).draw(t), s.using(plain("geometry=compute probes=off")).draw(t)
	covered, apart := 0, 0
	for i, x := range want.Pix {
		if x > 0.5 {
			covered++
		}
		if x > 0.5 != (got.Pix[i] > 0.5) {
			apart++
		}
	}
	if all := len(want.Pix); covered < all/10 || covered > all/2 || apart > all/200 {
		t.Errorf("of %d values, %d are covered and %d differ", all, covered, apart)
	}
}

package engine

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/internal/test/slow"
	"github.com/keel/keel/scene"
)

// boulder is a closed mesh of 4·rings² triangles, about 1 m in radius, which glows.
func boulder(rings int) *scene.Mesh {
	p := meshgen.Sphere(1, rings)
	for i, at := range p.Positions {
		p.Positions[i] = at.Mul(boulderRadius(at))
	}
	return meshgen.Mesh(glowing(grey(1)), p)
}

func boulderRadius(direction vec3) float32 {
	x, y, z := float64(direction[0]), float64(direction[1]), float64(direction[2])
	return float32(1 + 0.15*math.Sin(4*x+1)*math.Sin(3*y+z) + 0.03*math.Sin(17*z+9*y)*math.Sin(13*x))
}

// offBoulder returns the distance from a point to a boulder's surface, or a little more.
func offBoulder(p vec3) float32 {
	best, distance := p.Normalize(), float32(math.MaxFloat32)
	for i := range 9 * 24 {
		aside := vec3{float32(i%3 - 1), float32(i/3%3 - 1), float32(i/9%3 - 1)}.Mul(0.1 / float32(int(1)<<(i/27)))
		try := best.Add(aside).Normalize()
		if d := try.Mul(boulderRadius(try)).Sub(p).Len(); d < distance {
			best, distance = try, d
		}
	}
	return distance
}

// strayPixels counts those of a picture whose value no pixel within one of them has in the reference.
func strayPixels(m, reference *hdr.Image) (count int) {
	const radius = 1
	for y := radius; y < m.Height-radius; y++ {
		for x := radius; x < m.Width-radius; x++ {
			found := false
			for k := range (2*radius + 1) * (2*radius + 1) {
				found = found || m.At(x, y)[0] > 0.5 == (reference.At(x+k%(2*radius+1)-radius, y+k/(2*radius+1)-radius)[0] > 0.5)
			}
			if !found {
				count++
			}
		}
	}
	return count
}

// A crack would show the black background, far from any that the finest level shows.
func TestClustersOfEveryLevelMeetAndStayWithinTheError(t *testing.T) {
	slow.Test(t)
	world, mesh := &scene.Scene{}, boulder(96)
	world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Scale3D(1, 0.7, 3)})
	eachGeometry(t, func(t *testing.T, geometry string) {
		last := math.MaxInt
		for i, distance := range []float32{1.5, 3, 6, 12, 24, 48, 80} {
			eye := vec3{0.5 * distance, 0.2 * distance, 2 + distance}
			s := shot{world: world, camera: scene.Camera{Eye: eye, Target: vec3{float32(i%2) * distance / 2, 0, 0}}, debug: debug{Unculled: true}}
			finest := s.using(plain(geometry)).draw(t)
			s.settings = plain(geometry, "detail-error=1")
			drawn, stray := s.play(t).Triangles, strayPixels(must(shared.Linear()), finest)
			if stray > 0 || drawn >= last || mean(finest) == 0 {
				t.Errorf("from %g m, %d pixels are off, with %d triangles after %d", distance, stray, drawn, last)
			}
			last = drawn
		}
		if last > 256 {
			t.Errorf("%d triangles are drawn for a few pixels", last)
		}
	})
}

// Outlines show only some of the error. Here every pixel's point is measured against the true surface.
func TestEveryPixelIsWithinTheErrorOfTheSurface(t *testing.T) {
	slow.Test(t)
	world := &scene.Scene{}
	world.Add(scene.Node{Mesh: boulder(64), Transform: mgl32.Scale3D(4, 4, 4)})
	eachGeometry(t, func(t *testing.T, geometry string) {
		var worst float32
		for _, c := range []struct{ distance, pixels float32 }{{7, 1}, {7, 3}, {14, 1}, {14, 4}, {40, 1}, {90, 1}} {
			s := shot{world: world, camera: scene.Camera{Eye: vec3{1, 0, c.distance}, Target: vec3{1, 0, 0}}, view: "depth", settings: plain(geometry)}
			s.settings.DetailError = c.pixels
			m, tangent := s.draw(t), 1/mgl32.Abs(s.camera.Projection(1)[5])
			for y := range m.Height {
				for x := range m.Width {
					pixel, depth := 2*tangent/float32(m.Height), m.At(x, y)[0]
					ray := vec3{(float32(x-m.Width/2) + 0.5) * pixel, (float32(m.Height/2-y) - 0.5) * pixel, -1}
					if depth > 0 {
						worst = max(worst, 4*offBoulder(s.camera.Eye.Add(ray.Mul(depth)).Mul(0.25))/(c.pixels*pixel*depth))
					} else if s.camera.Eye.Cross(ray.Normalize()).Len() < 4*0.82-c.pixels*pixel*c.distance {
						t.Fatalf("%+v: the background shows at %d, %d", c, x, y)
					}
				}
			}
		}
		if worst > 1 || worst < 0.25 {
			t.Errorf("the farthest point is off by %g of what is allowed", worst)
		}
	})
}

func TestTranslucentMeshesHaveLevelsToo(t *testing.T) {
	world, mesh := &scene.Scene{}, boulder(48)
	m := mesh.Primitives[0].Material
	m.AlphaMode, m.BaseColor[3] = scene.AlphaBlend, 0.8
	world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Scale3D(3, 2, 3)})
	last := 4 * 48 * 48
	for _, distance := range []float32{20, 45, 100} {
		s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, distance}}}
		finest := s.draw(t)
		drawn := s.using(plain("detail-error=1")).play(t).Triangles
		if stray := strayPixels(must(shared.Linear()), finest); stray > 0 || drawn >= last || mean(finest) == 0 {
			t.Errorf("from %g m, %d pixels are off, with %d triangles after %d", distance, stray, drawn, last)
		}
		last = drawn
	}
}

// boulderField is side² boulders in a square, 3 m apart, seen from above.
func boulderField(side, rings int) shot {
	world, mesh := &scene.Scene{}, boulder(rings)
	for i := range side * side {
		world.Add(scene.Node{Mesh: mesh, Transform: mgl32.Translate3D(3*float32(i%side-side/2), 0, -3*float32(i/side))})
	}
	return shot{world: world, camera: scene.Camera{Eye: vec3{0, 2.5 * float32(side), -float32(side)}, Target: vec3{0, 0, -1.5 * float32(side)}}}
}

func TestFullListsCoarsenAndDropNothing(t *testing.T) {
	eachGeometry(t, func(t *testing.T, geometry string) {
		s := boulderField(6, 32)
		s.settings, s.frames = plain(geometry, "occlusion-culling=off"), 4
		warned := func(stats Stats) bool {
			return slices.ContainsFunc(stats.Warnings, func(w string) bool { return strings.Contains(w, "coarser than detail-error") })
		}
		roomy, want := s.play(t), must(shared.Linear())
		s.debug.ClusterRoom = 300
		tight, stray := s.play(t), strayPixels(must(shared.Linear()), want)
		if warned(roomy) || !warned(tight) || 2*tight.Triangles > roomy.Triangles || stray > 0 {
			t.Errorf("%d triangles become %d, with %d pixels off and the warnings %q", roomy.Triangles, tight.Triangles, stray, tight.Warnings)
		}
	})
}

func TestDrawRangesChooseALevelAndItsShadow(t *testing.T) {
	world := uniform(0)
	place(world, matte(grey(1)), card(9, 9), 0, 0, -2)
	world.Add(scene.Sun(vec3{0, -1, -1}, math.Pi*math.Sqrt2))
	all := world.Add(scene.Node{Range: &scene.DrawRange{MaxDistance: 30}})
	// The picture is 8 by 4.5 m, of which a sphere of 1 m covers 8.7%.
	for i, r := range []scene.DrawRange{{MaxDistance: 10}, {MinDistance: 10, MinCoverage: 0.08}, {MinDistance: 10, MaxCoverage: 0.08}} {
		r.Center, r.Radius = vec3{1 - float32(i), -1, 0}, 1
		must(world.AddChild(all, scene.Node{Mesh: meshgen.Mesh(matte(vec3{}), card(0.5, 0.5)), Transform: mgl32.Translate3D(float32(i)-1, 1, 0), Range: &r}))
	}
	for _, c := range []struct {
		distance, height float32
		level            int
	}{{10.9, 4.5, 0}, {11.1, 4.5, 1}, {11.1, 4.8, 2}, {31, 4.5, -1}, {5, 4.8, 0}} {
		s := shot{world: world, camera: scene.Camera{Eye: vec3{0, 0, c.distance}, OrthoHeight: c.height}}
		m := s.draw(t)
		for i := range 3 {
			if seen, shaded := s.at(m, vec3{float32(i) - 1, 1, 0})[0] < 0.5, s.at(m, vec3{float32(i) - 1, -1, 0})[0] < 0.5; seen != (i == c.level) || shaded != seen {
				t.Errorf("%+v: level %d is seen: %v, and casts a shadow: %v", c, i, seen, shaded)
			}
		}
	}
}

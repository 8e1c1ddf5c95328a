package meshgen

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// A shape with a hole, or with triangles that wind the wrong way, encloses the wrong volume.
func TestShapesEncloseTheirVolumeAndFaceOutward(t *testing.T) {
	var planes []float32
	for x := float32(-1.23); x < 1.3; x += 0.07 {
		planes = append(planes, x)
	}
	merged, material := new(scene.Mesh), scene.NewMaterial()
	Merge(merged, material, Box(1, 1, 1), mgl32.Translate3D(5, 0, 0), mgl32.Vec3{})
	Merge(merged, material, Sphere(1, 32), mgl32.Scale3D(1, 2, 3), mgl32.Vec3{})
	for name, c := range map[string]struct {
		shape  scene.Primitive
		volume float32
	}{
		"bevelled box": {BevelBox(mgl32.Vec3{1, 2, 3}, 0.1), 6 - 24*0.005},
		"cylinder":     {Lathe(64, []mgl32.Vec2{{0, 2}, {1, 2}, {1, 2}, {1, 0}, {1, 0}, {0, 0}}...), 2 * math.Pi},
		"torus": {Tube(48, 96, func(t float32) (mgl32.Vec3, float32) {
			return mgl32.Rotate3DY(2 * math.Pi * t).Mul3x1(mgl32.Vec3{2, 0, 0}), 0.5
		}), math.Pi * math.Pi},
		"surface": {Surface(64, 32, func(u, v float32) mgl32.Vec3 {
			return mgl32.Rotate3DY(2 * math.Pi * u).Mul3(mgl32.Rotate3DX(math.Pi * v)).Col(1)
		}), 4 * math.Pi / 3},
		"isosurface": {Isosurface([3][]float32{planes, planes, planes}, func(p mgl32.Vec3) float32 { return p.Len() - 1 }), 4 * math.Pi / 3},
		"merged":     {merged.Primitives[0], 1 + 8*math.Pi},
	} {
		p := c.shape
		if err := p.Validate(); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var volume float32
		for i := 0; i < len(p.Indices); i += 3 {
			corner := p.Positions[p.Indices[i]]
			area := p.Positions[p.Indices[i+1]].Sub(corner).Cross(p.Positions[p.Indices[i+2]].Sub(corner))
			if volume += corner.Dot(area) / 6; area.Len() > 1e-5 && unit(area).Dot(p.Normals[p.Indices[i]]) < 0.5 {
				t.Fatalf("%s: triangle %d disagrees with its normals", name, i/3)
			}
		}
		if mgl32.Abs(volume/c.volume-1) > 0.01 {
			t.Errorf("%s: encloses %v, want %v", name, volume, c.volume)
		}
	}
}

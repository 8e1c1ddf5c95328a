package meshmap

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
	"github.com/keel/keel/shape"
)

func trianglesOf(mesh *scene.Mesh) (triangles []Triangle) {
	p := mesh.Primitives[0]
	for i := 0; i < len(p.Indices); i += 3 {
		var t Triangle
		for k, index := range p.Indices[i : i+3] {
			t.Positions[k], t.Normals[k] = p.Positions[index], p.Normals[index]
		}
		if t.Face().Len() > 1e-9 {
			triangles = append(triangles, t)
		}
	}
	return triangles
}

// groove is 1 wide and 1 deep, and runs 100 along Z.
func groove() (triangles []Triangle) {
	profile := []mgl32.Vec2{{-1, 1}, {-0.5, 1}, {-0.5, 0}, {0.5, 0}, {0.5, 1}, {1, 1}}
	for i, b := range profile[1:] {
		a := profile[i]
		n := mgl32.Vec3{a[1] - b[1], b[0] - a[0], 0}.Normalize()
		triangles = append(triangles,
			Triangle{[3]mgl32.Vec3{a.Vec3(-50), a.Vec3(50), b.Vec3(50)}, [3]mgl32.Vec3{n, n, n}},
			Triangle{[3]mgl32.Vec3{a.Vec3(-50), b.Vec3(50), b.Vec3(-50)}, [3]mgl32.Vec3{n, n, n}})
	}
	return triangles
}

// widen is the reference formula, rearranged.
func widen(roughness, length float64) float32 {
	v := (1-length)/length - 0.00004
	added := 2 * v * (1 - math.Pow(roughness, 4))
	return float32(math.Pow((added+math.Pow(roughness, 4))/(added+1), 0.25))
}

func TestWiden(t *testing.T) {
	for _, c := range [][3]float32{{0.2, 0.99, 0.381860}, {0.5, 0.9, 0.688027}, {0.3, 1, 0.3}, {0, 1, 0}} {
		if got := Widen(c[0], c[1]); mgl32.Abs(got-c[2]) > 1e-5 {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestKnownValues(t *testing.T) {
	const radius, own = 0.25, 0.5
	prepare := func(triangles []Triangle) *Shape {
		s, err := New(triangles, Options{Radius: radius, Rays: 4096})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	sphere, cube, trench := prepare(trianglesOf(shape.Sphere(nil, 1))), prepare(trianglesOf(shape.Box(nil, mgl32.Vec3{1, 1, 1}))), prepare(groove())
	onSphere := func(height float32) Values { // The weighted mean of d² is r²/3, and a normal's share is 1 - d²/2.
		return Values{height, 1, 0, 0.5 + radius*5*math.Pi/16, widen(0, 1-radius*radius/6), widen(own, 1-radius*radius/6)}
	}
	// Through a slit, the open share is half the difference of the sines of its sides' angles.
	slit := func(x float64) float32 { return float32((0.5-x)/math.Hypot(0.5-x, 1)+(0.5+x)/math.Hypot(0.5+x, 1)) / 2 }
	sharp, sharpOwn, up := widen(0, math.Sqrt(0.5)), widen(own, math.Sqrt(0.5)), mgl32.Vec3{0, 1, 0}
	const unknown = -1
	for name, c := range map[string]struct {
		shape      *Shape
		at, facing mgl32.Vec3
		want       Values
	}{
		"sphere, pole":    {sphere, up, up, onSphere(1)},
		"sphere, equator": {sphere, mgl32.Vec3{0.6, 0, 0.8}, mgl32.Vec3{0.6, 0, 0.8}, onSphere(0.5)},
		"cube, face":      {cube, mgl32.Vec3{0.5, -0.2, 0.1}, mgl32.Vec3{1, 0, 0}, Values{0.3, 1, 0, 0.5, 0, own}},
		"cube, edge":      {cube, mgl32.Vec3{0.499, 0.5, 0}, up, Values{1, 1, 0, 1, sharp, sharpOwn}},
		"groove, floor":   {trench, mgl32.Vec3{}, up, Values{0, slit(0), 0, 0.5, 0, own}},
		"groove, corner":  {trench, mgl32.Vec3{0.4995, 0, 0}, up, Values{0, slit(0.5), 1, 0, sharp, sharpOwn}},
		"groove, lip":     {trench, mgl32.Vec3{0.501, 1, 0}, up, Values{1, 1, 0, 1, sharp, sharpOwn}},
		// Half a radius from a wall, the rays that reach it are a segment of the disc.
		"groove, by the wall": {trench, mgl32.Vec3{0.375, 0, 0}, up, Values{0, slit(0.375), float32(2 * (math.Pi/3 - math.Sqrt(3)/4) / math.Pi), unknown, unknown, unknown}},
	} {
		hit, found := c.shape.tree.Nearest(c.at.Add(c.facing.Mul(0.1)), c.facing.Mul(-1), 1)
		got := c.shape.At(hit.Triangle, hit.U, hit.V, own, 1)
		list := func(v Values) []float32 {
			return []float32{v.Height, v.AO, v.Cavity, v.Curvature, v.Roughness, v.Composite}
		}
		for i, want := range list(c.want) {
			if !found || want != unknown && !(mgl32.Abs(list(got)[i]-want) < 0.015) {
				t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
				break
			}
		}
	}
}

func TestATinyRadiusIsRefused(t *testing.T) {
	if _, err := New(groove(), Options{Radius: 1e-6}); err == nil {
		t.Error("it was not")
	}
}

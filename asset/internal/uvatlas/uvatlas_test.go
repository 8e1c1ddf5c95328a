package uvatlas

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestTexelsGetTheNearestPoint(t *testing.T) {
	r := Rasterize([][3]mgl32.Vec2{{{0, 0}, {0.5, 0}, {0, 0.5}}, {{0.9, 0.9}, {0.901, 0.9}, {0.9, 0.901}}}, 8, 8)
	if got := r.Texels[1]; got != (Texel{0, 0.375, 0.125, 0}) || r.Covered != 10 || r.Contested != 0 {
		t.Errorf("got %+v, with %d covered and %d contested", got, r.Covered, r.Contested)
	}
	if got := r.Texels[4]; got.Triangle != 0 || got.U != 1 || r.Texels[7].Triangle != -1 || r.Texels[63].Triangle != 1 {
		t.Errorf("outside: %+v, %+v and %+v", got, r.Texels[7], r.Texels[63])
	}
	if sources := r.Sources(); sources[7] != 4 || slices.Contains(sources, -1) {
		t.Errorf("sources: %v", sources)
	}
}

func cross(a, b mgl32.Vec2) float32 { return a[0]*b[1] - a[1]*b[0] }

// band winds a strip twice round an axis: as a ramp, which covers itself, or as a wall.
func band(width mgl32.Vec2) (triangles [][3]mgl32.Vec3) {
	at := func(step int, side float32) mgl32.Vec3 {
		sin, cos := math.Sincos(float64(step) * math.Pi / 12)
		return mgl32.Vec3{float32(cos) * (1 + side*width[0]), float32(step)/40 + side*width[1], float32(sin) * (1 + side*width[0])}
	}
	for i := range 48 {
		triangles = append(triangles, [3]mgl32.Vec3{at(i, 0), at(i+1, 0), at(i, 1)}, [3]mgl32.Vec3{at(i, 1), at(i+1, 0), at(i+1, 1)})
	}
	return triangles
}

func TestUnwrappedTrianglesKeepApartAndKeepTheirShare(t *testing.T) {
	for _, triangles := range [][][3]mgl32.Vec3{band(mgl32.Vec2{1, 0}), band(mgl32.Vec2{0, 0.5})} {
		uvs, raster, err := Unwrap(triangles, 128)
		if err != nil || raster.Contested != 0 || raster.Covered < 128*128/5 {
			t.Fatalf("%v; %d covered, %d contested", err, raster.Covered, raster.Contested)
		}
		var shares []float32
		for i, c := range triangles {
			uv := uvs[i]
			shares = append(shares, cross(uv[2].Sub(uv[0]), uv[1].Sub(uv[0]))/c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Len())
			for _, p := range uv {
				if min(p[0], p[1]) <= 0 || max(p[0], p[1]) >= 1 {
					t.Fatalf("%v is outside", p)
				}
			}
		}
		if low, high := slices.Min(shares), slices.Max(shares); low < 0.62*high {
			t.Errorf("texels to an area run from %v to %v", low, high)
		}
		if _, _, err := Unwrap(triangles, 8); err == nil {
			t.Error("8×8 was enough")
		}
	}
}

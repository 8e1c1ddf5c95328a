package uvatlas

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

const (
	// margin is the texels around each chart.
	margin = 2
	// minFacing is the cosine of the most that a triangle may lean from its chart's plane.
	// It bounds the stretch at 1.6.
	minFacing = 0.625
)

// chart is a connected patch that is laid flat by projection.
type chart struct {
	triangles []int
	right, up mgl32.Vec3
	low, size mgl32.Vec2 // Of the projection.
	at        [2]int     // In texels.
}

// Unwrap returns texture coordinates for a texture of size×size, at one density throughout,
// such that no two triangles hold the same texel's centre.
func Unwrap(triangles [][3]mgl32.Vec3, size int) ([][3]mgl32.Vec2, *Raster, error) {
	return unwrap(triangles, func(charts []*chart) (float32, int, int, error) {
		density, ok := packTightly(charts, size)
		if !ok {
			return 0, 0, 0, fmt.Errorf("its %d patches do not fit in %d×%d texels", len(charts), size, size)
		}
		return density, size, size, nil
	})
}

// UnwrapAt is Unwrap at so many texels to a unit, for a texture of whatever size that takes.
// It fails if that has a side of over maxSide.
func UnwrapAt(triangles [][3]mgl32.Vec3, density float32, maxSide int) ([][3]mgl32.Vec2, *Raster, error) {
	return unwrap(triangles, func(charts []*chart) (float32, int, int, error) {
		sizes := make([][2]int, len(charts))
		for i, c := range charts {
			sizes[i] = c.texels(density)
		}
		places, size := Pack(sizes, [2]int{maxSide, maxSide})
		if places == nil {
			return 0, 0, 0, fmt.Errorf("its %d patches do not fit in %d×%d texels", len(charts), maxSide, maxSide)
		}
		for i, c := range charts {
			c.at = places[i]
		}
		return density, size[0], size[1], nil
	})
}

func unwrap(triangles [][3]mgl32.Vec3, place func([]*chart) (density float32, width, height int, err error)) ([][3]mgl32.Vec2, *Raster, error) {
	for alone := map[int]bool{}; ; {
		charts := cut(triangles, alone)
		density, width, height, err := place(charts)
		if err != nil {
			return nil, nil, err
		}
		uvs := make([][3]mgl32.Vec2, len(triangles))
		for _, c := range charts {
			origin := mgl32.Vec2{float32(c.at[0] + margin), float32(c.at[1] + margin)}
			for _, t := range c.triangles {
				for k, p := range triangles[t] {
					at := c.project(p).Sub(c.low).Mul(density).Add(origin)
					uvs[t][k] = mgl32.Vec2{at[0] / float32(width), at[1] / float32(height)}
				}
			}
		}
		// A spiral faces one way, and yet covers itself. What it covers gets charts of its own.
		raster, before := Rasterize(uvs, width, height), len(alone)
		for t := range raster.intruders {
			alone[t] = true
		}
		if len(alone) == before {
			return uvs, raster, nil
		}
	}
}

// texels returns the room that a chart takes.
func (c *chart) texels(density float32) [2]int {
	const endless = 1 << 24
	return [2]int{int(min(c.size[0]*density, endless)) + 1 + 2*margin, int(min(c.size[1]*density, endless)) + 1 + 2*margin}
}

func (c *chart) project(p mgl32.Vec3) mgl32.Vec2 { return mgl32.Vec2{p.Dot(c.right), -p.Dot(c.up)} }

// cut grows charts from the largest triangles.
func cut(triangles [][3]mgl32.Vec3, alone map[int]bool) (charts []*chart) {
	normals, order, byEdge := make([]mgl32.Vec3, len(triangles)), make([]int, len(triangles)), map[[2]mgl32.Vec3][]int{}
	for i, t := range triangles {
		normals[i], order[i] = t[1].Sub(t[0]).Cross(t[2].Sub(t[0])), i
		for k := range t {
			edge := [2]mgl32.Vec3{t[k], t[(k+1)%3]}
			byEdge[edge] = append(byEdge[edge], i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(normals[b].LenSqr(), normals[a].LenSqr()) })
	taken := make([]bool, len(triangles))
	for _, seed := range order {
		if taken[seed] {
			continue
		}
		taken[seed] = true
		c, facing := &chart{triangles: []int{seed}}, normals[seed].Normalize()
		for next := 0; next < len(c.triangles) && !alone[seed]; next++ {
			t := triangles[c.triangles[next]]
			for k := range t {
				for _, other := range byEdge[[2]mgl32.Vec3{t[(k+1)%3], t[k]}] {
					if !taken[other] && !alone[other] && normals[other].Dot(facing) >= minFacing*normals[other].Len() {
						taken[other], c.triangles = true, append(c.triangles, other)
					}
				}
			}
		}
		c.orient(triangles, facing)
		charts = append(charts, c)
	}
	return charts
}

// orient turns a chart to whichever edge of its first triangle gives the smallest box, long side across.
func (c *chart) orient(triangles [][3]mgl32.Vec3, facing mgl32.Vec3) {
	first, best := triangles[c.triangles[0]], vecmath.Inf
	for k := range 6 {
		try := chart{triangles: c.triangles, right: first[(k+1)%3].Sub(first[k%3]).Normalize()}
		if k >= 3 {
			try.right = facing.Cross(try.right)
		}
		try.up = facing.Cross(try.right)
		try.low = try.project(first[0])
		high := try.low
		for _, t := range c.triangles {
			for _, corner := range triangles[t] {
				p := try.project(corner)
				try.low, high = mgl32.Vec2{min(try.low[0], p[0]), min(try.low[1], p[1])}, mgl32.Vec2{max(high[0], p[0]), max(high[1], p[1])}
			}
		}
		try.size = high.Sub(try.low)
		if area := try.size[0] * try.size[1]; area < best && try.size[0] >= 0.999*try.size[1] {
			best, *c = area, try
		}
	}
}

// packTightly places the charts at the most texels to a unit that it can.
func packTightly(charts []*chart, size int) (density float32, ok bool) {
	slices.SortStableFunc(charts, func(a, b *chart) int { return cmp.Compare(b.size[1], a.size[1]) })
	widest := float32(1e-20)
	for _, c := range charts {
		widest = max(widest, c.size[0])
	}
	for step := float32(size) / widest / 2; step > 1e-4/widest; step /= 2 {
		if pack(charts, size, density+step) {
			density += step
		}
	}
	return density, density > 0 && pack(charts, size, density)
}

func pack(charts []*chart, size int, density float32) bool {
	line := make(skyline, size)
	for _, c := range charts {
		var fits bool
		if c.at, fits = line.place(c.texels(density), size); !fits {
			return false
		}
	}
	return true
}

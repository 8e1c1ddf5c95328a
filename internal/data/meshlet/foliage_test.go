package meshlet

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// crown is square leaves that face every way, in a ball of radius 1.
func crown(leaves int, side float64) (m Mesh) {
	random := rand.New(rand.NewPCG(1, 2))
	direction := func() vector {
		return vector{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Unit()
	}
	for i := range uint32(leaves) {
		center, x := direction().Mul(math.Cbrt(random.Float64())), direction().Mul(side/2)
		y := x.Cross(direction()).Unit().Mul(side / 2)
		m.Positions = append(m.Positions, center.Sub(x).Sub(y).Vec3(), center.Add(x).Sub(y).Vec3(), center.Add(x).Add(y).Vec3(), center.Sub(x).Add(y).Vec3())
		m.Indices = append(m.Indices, 4*i, 4*i+1, 4*i+2, 4*i, 4*i+2, 4*i+3)
	}
	return m
}

// covered counts the points of a grid that the triangles hide, from along each axis.
func (b built) covered(indices []uint32) (count int) {
	const side, span = 96, 3
	for axis := range 3 {
		var hidden [side][side]bool
		for v := range slices.Chunk(indices, 3) {
			var c [3]flat
			for k := range c {
				p := b.whole.Positions[v[k]]
				c[k] = flat{float64(p[axis]), float64(p[(axis+1)%3])}.scale(side / span).add(flat{side / 2, side / 2})
			}
			for y := int(min(c[0].y, c[1].y, c[2].y)); y <= int(max(c[0].y, c[1].y, c[2].y)); y++ {
				for x := int(min(c[0].x, c[1].x, c[2].x)); x <= int(max(c[0].x, c[1].x, c[2].x)); x++ {
					p := flat{float64(x), float64(y)}
					a, b, c := c[0].sub(p).cross(c[1].sub(p)), c[1].sub(p).cross(c[2].sub(p)), c[2].sub(p).cross(c[0].sub(p))
					if a*b > 0 && b*c > 0 && !hidden[y][x] {
						hidden[y][x], count = true, count+1
					}
				}
			}
		}
	}
	return count
}

func TestFoliageKeepsItsBulk(t *testing.T) {
	for name, m := range map[string]Mesh{"sparse": crown(3000, 0.035), "dense": crown(1500, 0.2)} {
		b := build(m, leafy)
		checkLayout(t, m, b)
		want := b.covered(m.Indices)
		for _, allowed := range b.errors() {
			share := float64(b.covered(b.at(allowed))) / float64(want)
			if t.Logf("%s: at %.3f, %d triangles hide %.2f times as much", name, allowed, b.Triangles(allowed), share); math.Abs(share-1) > 0.15 {
				t.Fail()
			}
		}
		if left := len(b.coarsest()) / 3; left > MaxTriangles {
			t.Errorf("%s: %d triangles are left", name, left)
		}
	}
}

func TestThinnedFoliageIsWithinItsError(t *testing.T) {
	for name, m := range map[string]Mesh{"sparse": crown(1000, 0.035), "dense": crown(1000, 0.25)} {
		t.Run(name, func(t *testing.T) {
			b := build(m, leafy)
			if slack := checkError(t, b); slack > 2 || len(b.errors()) < 6 {
				t.Errorf("%d levels, with errors of up to %.1f times the distance", len(b.errors()), slack)
			}
		})
	}
}

func TestOnlyLoosePiecesOfFoliageMerge(t *testing.T) {
	m, joined := crown(200, 0.1), leafy
	joined.Neighbours = slices.Values([]Mesh{m})
	for name, o := range map[string]Options{"no foliage": rigid, "joined to another mesh": joined} {
		if b := build(m, o); b.Roots() != len(b.Clusters) {
			t.Errorf("%s: it has levels", name)
		}
	}
}

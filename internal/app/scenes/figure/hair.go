package figure

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// obstacle is what hair lies on: the head, its ears, the shoulders, and a plumb line from the back
// of the skull that keeps it from following the nape.
var obstacle meshgen.Field = func(p vec) float32 {
	p[0] = vecmath.Abs(p[0])
	d := join(skull(p), ellipsoid(p, vec{0.06, -0.012, -0.008}, vec{0.018, 0.03, 0.022}), 0.02)
	return join(min(d, cone(p, vec{0, 0.01, -0.028}, vec{0, -0.2, -0.035}, 0.068, 0.062)), shoulders(p), 0.03)
}

// grow covers the scalp in layers of cards: dense and dark below, wispy and pale on top.
func (h head) grow(mesh *scene.Mesh, at mgl32.Mat4) {
	const parting = 0.018
	material := paint.Hair()
	material.Sway.Flutter = 0.06
	width := 0.15 / curve.Sqrt(curve.Sqrt(float32(h.cards)))
	for i := range h.cards {
		random := func(k int) float32 { return curve.Hash(i, k) }
		// Roots spiral down from the crown by the golden angle, and every third is at the parting.
		height, turns := 1-1.35*float32(i)/float32(h.cards), float32(i)*0.381966
		out := vec{curve.Sin(turns) * curve.Sqrt(1-height*height), height, curve.Cos(turns) * curve.Sqrt(1-height*height)}
		side := float32(i/3%2*2 - 1)
		if i%3 == 0 {
			along := vecmath.Lerp(-0.05, 0.185, float32(i)/float32(h.cards))
			out = vec{parting/0.1 - 0.025*side, curve.Cos(along), curve.Sin(along)}
		}
		root := out.Mul(0.1)
		for range 3 {
			root = root.Sub(obstacle.Normal(root, 0.004).Mul(obstacle(root)))
		}
		if root[1] < hairline(root) {
			continue
		}
		if i%3 != 0 {
			side = mgl32.Clamp(1e3*(root[0]-parting), -1, 1)
		}
		layer := vecmath.Smoothstep(0, 0.11, root[1]) * vecmath.Lerp(0.35, 1, random(0))
		comb := vec{side * vecmath.Smoothstep(-0.06, 0, root[2]), -0.15 - 2*vecmath.Smoothstep(0.07, 0, root[1]), vecmath.Lerp(-0.7, -0.05, vecmath.Smoothstep(-0.05, 0.04, root[2])) + 0.15*(random(1)-0.5)}
		length := (h.hairLength + root[1] - 0.1) * vecmath.Lerp(0.85, 1.1, random(2))
		clearance, lock := 0.002+0.015*layer, min(int(layer*2.6+random(3)*1.2), paint.Locks-1)
		if random(5) < 0.12 { // Strays soften the outline.
			clearance, lock = clearance+0.008*random(6), paint.Locks-1
		}
		spine := h.drape(root, comb, max(length, 0.05), clearance)
		meshgen.Merge(mesh, material, card(spine, width, lock), at, h.hair.Mul(vecmath.Lerp(0.55, 1.15, layer)*vecmath.Lerp(0.8, 1.2, random(4))))
	}
}

// drape follows a lock from its root. It hugs the head at the given clearance, and then falls free.
func (h head) drape(root, heading vec, length, clearance float32) []vec {
	const substeps = 2
	step := length / float32(h.segments*substeps)
	spine, p := []vec{root}, root
	for i := 1; i <= h.segments*substeps; i++ {
		heading = heading.Normalize().Add(vec{0, -22 * step, 0})
		heading[1] -= vecmath.Smoothstep(0.02, -0.02, p[1])
		if p[1] < 0.07 { // Sweeps it back off the face.
			heading[2] -= 60 * step * vecmath.Smoothstep(0.02, 0.07, p[2])
		}
		next := p.Add(heading.Normalize().Mul(step))
		gap := obstacle(next) - clearance*curve.Sqrt(min(float32(i)*step/0.05, 1)) - 0.001
		if gap > 0 {
			gap *= vecmath.Smoothstep(0, 0.04, next[1])
		}
		next = next.Sub(obstacle.Normal(next, 0.004).Mul(gap))
		if heading, p = next.Sub(p), next; i%substeps == 0 {
			// Neighbouring locks wave together.
			wave := 0.007 * vecmath.Smoothstep(0.03, -0.1, p[1]) * curve.Sin(9*p[1]+5*root[2]+3*root[0])
			spine = append(spine, p.Add(vec{wave, 0, wave * mgl32.Clamp(20*p[0], -1, 1)}))
		}
	}
	return spine
}

// card is a ribbon along a spine. Its normals are those of the hair as a whole, not its own.
func card(spine []vec, width float32, lock int) scene.Primitive {
	p := meshgen.Patch(1, len(spine)-1, func(u, v float32) (vec, vec) {
		p := curve.Spline(v, spine...)
		normal := vecmath.Lerp3(obstacle.Normal(p, 0.01), vec{p[0], max(p[1], 0), p[2] + 0.01}.Normalize(), vecmath.Smoothstep(0.02, -0.04, p[1]))
		right := normal.Cross(curve.Spline(v+0.02, spine...).Sub(p)).Normalize().Mul((u - 0.5) * width * vecmath.Lerp(0.6, 1, vecmath.Smoothstep(0, 0.2, v)))
		return p.Add(right), normal.Add(right.Mul(8)).Normalize()
	})
	for i, uv := range p.UV[0] {
		p.UV[0][i][0] = (float32(lock) + uv[0]) / paint.Locks
	}
	return meshgen.Colored(p, func(_ vec, uv vec2) vec { return white.Mul(vecmath.Lerp(0.5, 1, vecmath.Smoothstep(0, 0.35, uv[1]))) })
}

package valley

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/app/scenes/paint"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// kit is the meshes that are placed many times.
type kit struct {
	spruces, larches, birches, shrubs, boulders []*scene.Mesh
	// grasses go from green to straw.
	grasses []*scene.Mesh
	reeds   *scene.Mesh
}

var up = vec{0, 1, 0}

func newKit() *kit {
	k, bark := new(kit), paint.Plain("bark", 0.9)
	bark.Sway = trunkSway
	spruce, larch, leaf, blade := bough("spruce", 30, vec{0.35, 0.45, 0.2}), bough("larch", 21, vec{0.8, 0.7, 0.35}), leaves(), blades()
	for i, tint := range [...]vec{{0.05, 0.105, 0.045}, {0.075, 0.125, 0.04}, {0.045, 0.09, 0.05}} {
		k.spruces = append(k.spruces, conifer(&randomStream{seed: i}, spruce, bark, tint, 3.5+0.4*float32(i), 0.45))
	}
	for i, tint := range [...]vec{{0.56, 0.34, 0.045}, {0.52, 0.26, 0.035}, {0.38, 0.33, 0.05}} {
		k.larches = append(k.larches, conifer(&randomStream{seed: 10 + i}, larch, bark, tint, 4.4-0.3*float32(i), 0.15))
	}
	for i, tint := range [...]vec{{0.62, 0.44, 0.05}, {0.26, 0.31, 0.05}, {0.54, 0.2, 0.04}} {
		k.birches = append(k.birches, birch(&randomStream{seed: 20 + i}, leaf, bark, tint))
	}
	for i, tint := range [...]vec{{0.15, 0.21, 0.05}, {0.42, 0.13, 0.04}} {
		shrub, d := new(scene.Mesh), &randomStream{seed: 30 + i}
		for range 4 {
			addClump(shrub, d, leaf, tint, d.inBall(0.9).Add(up.Mul(0.6)), 0.8, 30, 0.8)
		}
		k.shrubs = append(k.shrubs, shrub)
	}
	rock := stone(512, 0)
	for i := range 4 {
		k.boulders = append(k.boulders, meshgen.Mesh(rock, boulder(&randomStream{seed: 40 + i}, 28)))
	}
	for i := range 4 {
		c := green.mix(straw, float32(i)/3).times(1.35)
		k.grasses = append(k.grasses, tufts(&randomStream{seed: 50 + i}, blade, vec{c.r, c.g, c.b}, 220, 3.8, 0.55))
	}
	k.reeds = tufts(&randomStream{seed: 60}, blade, vec{0.4, 0.31, 0.12}, 70, 2, 1.7)
	return k
}

// addCard adds a cut-out that grows from a root. Its normals lean toward a direction, so that a crown shades as a whole.
func addCard(mesh *scene.Mesh, m *scene.Material, root, along, across, toward, tint vec) {
	if across.Cross(along).Dot(toward) < 0 {
		across = across.Mul(-1)
	}
	card := meshgen.Quad(root.Add(along.Mul(0.5)), across, along.Mul(0.5))
	for i, n := range card.Normals {
		card.Normals[i] = n.Add(toward.Normalize().Mul(1.5)).Normalize()
	}
	meshgen.Merge(mesh, m, card, mgl32.Ident4(), tint)
}

func around(turns float32) vec { return vec{curve.Cos(turns), 0, curve.Sin(turns)} }

// conifer is 24 m high. Its boughs hang by droop at the bottom, and rise at the top.
func conifer(d *randomStream, needles, bark *scene.Material, tint vec, radius, droop float32) *scene.Mesh {
	const height, boughs = 24, 210
	mesh := &scene.Mesh{Name: needles.Name}
	trunk := meshgen.Tube(5, 3, func(t float32) (vec, float32) { return up.Mul(t*height - 1), 0.32 * (1.02 - t) })
	meshgen.Merge(mesh, bark, trunk, mgl32.Ident4(), vec{0.09, 0.065, 0.05})
	for i := range boughs {
		t := (float32(i) + 0.5) / boughs
		out, root := around(0.382*float32(i)+d.between(-0.06, 0.06)), up.Mul(vecmath.Lerp(2.6, height-0.8, t))
		along := out.Add(up.Mul(0.7*t*t*t - droop*(1.1-t) + d.between(-0.1, 0.1))).Mul((0.55 + radius*(1-t)*min(0.65+3*t, 1)) * d.between(0.7, 1.1))
		side, shade := out.Cross(up), tint.Mul(d.between(0.75, 1.2))
		width := 0.15 + 0.27*along.Len()
		for _, roll := range [...]float32{-0.8, 0.8} {
			addCard(mesh, needles, root, along, side.Add(up.Mul(roll+d.between(-0.3, 0.3))).Normalize().Mul(width), out.Add(up.Mul(0.7)), shade)
		}
	}
	for i := range 2 {
		addCard(mesh, needles, up.Mul(height-1.8), up.Mul(2.4), around(float32(i)/4).Mul(0.4), around(float32(i)/4+0.25), tint)
	}
	return mesh
}

// addClump adds a ball of leafy twigs of some length.
func addClump(mesh *scene.Mesh, d *randomStream, leaf *scene.Material, tint, center vec, radius float32, twigs int, length float32) {
	for range twigs {
		offset := d.inBall(radius)
		along := offset.Normalize().Add(d.inBall(0.9)).Normalize()
		toward := offset.Normalize().Add(vec{center[0], 0, center[2]}.Mul(0.4)).Add(up.Mul(0.6))
		addCard(mesh, leaf, center.Add(offset).Sub(along.Mul(length/2)), along.Mul(length), along.Cross(d.inBall(1)).Normalize().Mul(length/2), toward, tint.Mul(d.between(0.75, 1.15)))
	}
}

func birch(d *randomStream, leaf, bark *scene.Material, tint vec) *scene.Mesh {
	const height, limbs = 15, 22
	mesh, lean, white := &scene.Mesh{Name: "birch"}, d.inBall(1.2), vec{0.55, 0.53, 0.48}
	spine := func(t float32) vec { return up.Mul(t*height - 0.5).Add(lean.Mul(t * t)) }
	meshgen.Merge(mesh, bark, meshgen.Tube(5, 4, func(t float32) (vec, float32) { return spine(t), 0.2 * (1.05 - t) }), mgl32.Ident4(), white)
	for i := range limbs {
		t := 0.3 + 0.7*float32(i)/limbs
		end := spine(t).Add(around(0.382 * float32(i)).Mul(3.2 * curve.Sin(0.62*t-0.12) * d.between(0.6, 1.1)))
		if i%3 == 0 {
			meshgen.Merge(mesh, bark, meshgen.Rod(3, spine(t-0.16), end, 0.045), mgl32.Ident4(), white.Mul(0.4))
		}
		addClump(mesh, d, leaf, tint, end, 1.25, 22, 1.5)
	}
	return mesh
}

// tufts is a round patch of so many cards of blades.
func tufts(d *randomStream, blade *scene.Material, tint vec, cards int, radius, height float32) *scene.Mesh {
	mesh := &scene.Mesh{Name: "grass"}
	for range cards {
		root := around(d.between(0, 1)).Mul(radius * curve.Sqrt(d.between(0, 1))).Sub(up.Mul(0.05))
		along := up.Add(d.inBall(0.45)).Mul(height * d.between(0.6, 1.25))
		addCard(mesh, blade, root, along, around(d.between(0, 1)).Mul(0.45), up, tint.Mul(d.between(0.8, 1.2)))
	}
	return mesh
}

// boulder is a ball of about 1 m in radius, with flat faces broken off it.
func boulder(d *randomStream, rings int) scene.Primitive {
	var faces [22]vec
	for i := range faces {
		faces[i] = d.inBall(1).Normalize().Mul(1 / d.between(0.62, 0.95))
	}
	n, shift := sharedNoise(), d.between(0, 8)
	return meshgen.Surface(2*rings, rings, func(u, v float32) vec {
		p := vec{-curve.Sin(u) * curve.Sin(v/2), curve.Cos(v / 2), -curve.Cos(u) * curve.Sin(v/2)}
		out := float32(1)
		for _, face := range faces {
			out = smoothMax(out, p.Dot(face), 0.04)
		}
		p = p.Mul(1/out + 0.035*(n.at(p[0]+shift, p[1])+n.at(p[2], p[1]+shift)))
		return vec{1.25 * p[0], 0.8 * p[1], p[2]}
	})
}

// stone is granite with lichen on it, and is different for each seed.
func stone(side, seed int) *scene.Material {
	m, n, shift := paint.Plain("stone", 0.85), sharedNoise(), 8*curve.Hash(seed, 0)
	m.BaseColorMap = painted(side, func(u, v float32) vec {
		x, z := 2*vecmath.Abs(u-0.5), v // Mirrored, so that it has no seam.
		c := slate.mix(scree, vecmath.Saturate(0.65+0.5*n.at(5*x+shift, 5*z))).times(1 + 0.4*n.at(30*x, 30*z))
		c = c.mix(tone{0.17, 0.18, 0.06}, vecmath.Smoothstep(0.25, 0.5, n.at(7*x, 7*z+shift)+0.3-v))
		return encodeColor(vec{c.r, c.g, c.b})
	})
	return m
}

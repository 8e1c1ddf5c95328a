package valley

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/app/playback"
	"github.com/keel/keel/internal/app/scenes/curve"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/scenekit/meshgen"
	"github.com/keel/keel/scene"
)

// standing returns the transform of something upright, turned any way.
func standing(d *randomStream, at vec, width, height float32) mgl32.Mat4 {
	return mgl32.Translate3D(at.Elem()).Mul4(mgl32.HomogRotate3DY(d.between(0, 2*math.Pi))).Mul4(mgl32.Scale3D(width, height, width))
}

// lying is standing for something that follows the ground's slope.
func (l *land) lying(d *randomStream, at vec, size float32) mgl32.Mat4 {
	tilt := mgl32.QuatBetweenVectors(up, l.normal(at[0], at[2])).Mat4()
	return mgl32.Translate3D(at.Elem()).Mul4(tilt).Mul4(standing(d, vec{}, size, size))
}

// scatter calls place at about so many points of the land, which are as dense as a weight says.
func (l *land) scatter(d *randomStream, count int, weight func(x, z float32, s *site) float32, place func(at vec, s site)) {
	weights, total := make([]float32, len(l.sites)), 1e-9
	position := func(k int) (x, z float32) { return west + float32(k%l.width)*l.step, north + float32(k/l.width)*l.step }
	for k := range l.sites {
		x, z := position(k)
		weights[k] = weight(x, z, &l.sites[k])
		total += float64(weights[k])
	}
	for k, w := range weights {
		for due := w*float32(float64(count)/total) - curve.Hash(k, d.seed); due > 0; due-- {
			x, z := position(k)
			x, z = x+d.between(-0.5, 0.5)*l.step, z+d.between(-0.5, 0.5)*l.step
			s := l.sample(x, z)
			place(vec{x, s.height, z}, s)
		}
	}
}

// addForest has birches by the water, then spruces, and larches in stands and toward the tree line.
func (k *kit) addForest(world *scene.Scene, l *land, trees int) {
	d := &randomStream{seed: 100}
	l.scatter(d, trees, func(x, z float32, s *site) float32 {
		lone := 0.008 * vecmath.Saturate(s.height-1) * vecmath.Saturate(40-s.height)
		return (s.forest + lone) * vecmath.Lerp(1, 0.3, vecmath.Smoothstep(500, 1400, max(vecmath.Abs(x), z-600))) // Thinner where the flight is far.
	}, func(at vec, s site) {
		kinds, size := k.spruces, d.between(0.55, 1.15)*(0.7+0.3*s.forest)*(1-0.35*s.height/treeLine)
		switch stand := l.at(at[0]/190+4, at[2]/190+1) + d.between(-0.75, 0.75); {
		case s.height < 0.3:
			return
		case s.height < 14 && d.between(0, 1) < 0.7-0.5*s.forest:
			kinds, size = k.birches, d.between(0.6, 1.1)
		case stand+s.height/treeLine > 0.8:
			kinds = k.larches
		}
		world.Add(scene.Node{Mesh: pick(d, kinds), Transform: standing(d, at, size*d.between(0.95, 1.25), size)})
	})
}

// addBoulders puts them along the shores, and under the cliffs.
func (k *kit) addBoulders(world *scene.Scene, l *land, count int) {
	d := &randomStream{seed: 101}
	l.scatter(d, count, func(x, z float32, s *site) float32 {
		fallen := vecmath.Smoothstep(0.9, 0.5, s.slope) * vecmath.Smoothstep(snowLine, 300, s.height) * vecmath.Saturate(s.height) * (1 - s.forest)
		return (fallen + 25*curve.Bell(s.height, 0.7)) * vecmath.Smoothstep(-0.1, 0.6, l.at(x/45, z/45+6))
	}, func(at vec, s site) {
		size := (0.45 + s.height/200) / curve.Sqrt(d.between(0.025, 1))
		world.Add(scene.Node{Mesh: pick(d, k.boulders), Transform: l.lying(d, at.Add(up.Mul(0.12*size)), size)})
	})
}

// addThickets places enough of each plant that it is a crowd to the wind from the start, and stays on the device.
func (k *kit) addThickets(world *scene.Scene, l *land, count int) {
	d := &randomStream{seed: 102}
	add := func(meshes []*scene.Mesh, weight func(x, z float32, s *site) float32) {
		l.scatter(d, count*len(meshes), weight, func(at vec, _ site) {
			world.Add(scene.Node{Mesh: pick(d, meshes), Transform: l.lying(d, at, d.between(0.7, 1.2))})
		})
	}
	floor := func(s *site) float32 {
		return vecmath.Saturate(s.height-1) * vecmath.Saturate(40-s.height) * (1 - s.forest)
	}
	add(k.shrubs, func(_, _ float32, s *site) float32 { return floor(s) * (0.03 + s.forest) })
	add(k.grasses, func(_, _ float32, s *site) float32 { return floor(s) * s.forest })
	add([]*scene.Mesh{k.reeds}, func(x, z float32, s *site) float32 {
		return curve.Bell(s.height-0.3, 0.4) * vecmath.Saturate(l.at(x/30, z/30+2))
	})
}

// The floor of the valley is in regions of this side, which have their ground cover within this reach.
const regionSide, regionReach = 64, 420

// groundCover returns the regions. Share thins what they hold.
func (k *kit) groundCover(world *scene.Scene, l *land, share float32) *playback.Regions {
	regions := &playback.Regions{World: world, Reach: regionReach}
	const across = columns * tileSide / regionSide
	for i := range across * rows * tileSide / regionSide {
		x, z := west+(float32(i%across)+0.5)*regionSide, north+(float32(i/across)+0.5)*regionSide
		center := vec{x, l.sample(x, z).height, z}
		if center[1] < -6 || center[1] > 30 {
			continue
		}
		regions.All = append(regions.All, playback.Region{Center: center, Load: func() *scene.Scene { return k.region(l, &randomStream{seed: 1000 + i}, center, share) }})
	}
	return regions
}

// region has plants, and a mesh and a texture of its own for its stones.
func (k *kit) region(l *land, d *randomStream, center vec, share float32) *scene.Scene {
	model, stones := &scene.Scene{Name: "ground cover"}, &scene.Mesh{Name: "stones"}
	k.addPlants(model, l, d, center, 1+int(230*share))
	material, shape := stone(l.texels(256), d.seed), boulder(d, 4)
	toCenter := mgl32.Translate3D(center.Mul(-1).Elem())
	for range 1 + int(700*share) {
		if at, s := l.near(d, center); s.height > -0.3 && d.between(0, 1) < 0.04+curve.Bell(s.height-0.2, 0.6) {
			meshgen.Merge(stones, material, shape, toCenter.Mul4(l.lying(d, at, d.between(0.12, 0.45))), vec{1, 1, 1})
		}
	}
	if stones.Primitives != nil {
		model.Add(scene.Node{Name: stones.Name, Mesh: stones, Transform: mgl32.Translate3D(center.Elem())})
	}
	return model
}

// near returns some point on the ground of the region around a centre.
func (l *land) near(d *randomStream, center vec) (vec, site) {
	x, z := center[0]+d.between(-0.5, 0.5)*regionSide, center[2]+d.between(-0.5, 0.5)*regionSide
	s := l.sample(x, z)
	return vec{x, s.height, z}, s
}

func (k *kit) addPlants(to *scene.Scene, l *land, d *randomStream, center vec, tries int) {
	for range tries {
		switch at, s := l.near(d, center); {
		case s.height < 0.8:
			if s.height > -0.4 && l.at(at[0]/30, at[2]/30+2) > 0 {
				to.Add(scene.Node{Mesh: k.reeds, Transform: standing(d, at, 1, d.between(0.8, 1.2))})
			}
		case d.between(0, 1) > s.forest:
			dry := l.dryness(at[0], at[2], s.height)*float32(len(k.grasses)-1) + d.between(0.01, 0.99)
			to.Add(scene.Node{Mesh: k.grasses[int(dry)], Transform: l.lying(d, at, d.between(0.85, 1.15))})
		}
	}
}

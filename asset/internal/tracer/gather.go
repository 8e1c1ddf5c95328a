package tracer

import (
	"math"
	"math/rand/v2"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/bvh"
	"github.com/keel/keel/internal/data/lightmap"
)

// Cache returns all the light that is known to reach a point of a face, the lamps' too. A path
// that meets such a point ends there.
type Cache func(face int, u, v float32, back bool) (light vec3, known bool)

// Gathered is the light at a point from all but the lamps' own rays.
type Gathered struct {
	Light vec3
	// Lean is how its luminance changes as the normal tilts.
	Lean vec3
	// Variance is that of its luminance, as an estimate.
	Variance float32
	// Inside is the share of rays that say that the point is inside something.
	Inside float32
}

// maxBounces only ends a path between perfect reflectors. Chance ends the rest.
const maxBounces = 200

// path is the state of one Gather.
type path struct {
	*World
	random rand.PCG
	cache  Cache
	lean   vec3
	// These count first rays: those that met the back of a one-sided face, and of a double-sided one.
	backs, linings int
	// With bySource, throughput is the share of the light at the path's end that arrives at its start.
	bySource   *Contributions
	throughput vec3
}

// Gather traces paths from a point. The cache may be nil.
func (w *World) Gather(at Point, paths int, seed uint64, cache Cache) Gathered {
	p := path{World: w, cache: cache}
	return p.gather(at, paths, seed)
}

func (p *path) gather(at Point, paths int, seed uint64) (g Gathered) {
	seed = (seed + 1) * 0x9e3779b97f4a7c15
	p.random.Seed(seed, seed^seed>>29)
	shiftU, shiftV, count := p.uniform(), p.uniform(), float32(paths)
	// Evenly spread paths err far less than their own variance says, so it is that of interleaved sets.
	var sums, counts [4]float32
	for i := range paths {
		u, v := lattice(i, paths)
		light := p.arriving(at, fraction(u+shiftU), fraction(v+shiftV), 0)
		g.Light = g.Light.Add(light)
		sums[i%len(sums)] += Luminance(light)
		counts[i%len(sums)]++
	}
	g.Light, g.Lean = g.Light.Mul(1/count), p.lean.Mul(1/count)
	sets := min(paths, len(sums))
	for i := range sets {
		off := sums[i]/counts[i] - Luminance(g.Light)
		g.Variance += off * off / float32(sets*max(sets-1, 1))
	}
	g.Inside = insideShare(g.Light, float32(p.backs)/count, float32(p.linings)/count)
	return g
}

// insideShare asks for less proof in utter dark: boxes that abut show their fronts to each other's
// insides. A lining that is lit is the wall of a room.
func insideShare(light vec3, backs, linings float32) float32 {
	if light == (vec3{}) {
		return min(4*backs+linings, 1)
	}
	return backs
}

// FromSets sums up what a device has traced.
func FromSets(sets *[lightmap.PathSets]lightmap.PathSet) (g Gathered) {
	const n = lightmap.PathSets
	var backs, linings float32
	for _, set := range sets {
		g.Light, g.Lean = g.Light.Add(set.Light.Mul(1.0/n)), g.Lean.Add(set.Lean.Mul(1.0/n))
		backs, linings = backs+set.Backs/n, linings+set.Linings/n
	}
	for _, set := range sets {
		off := Luminance(set.Light.Sub(g.Light))
		g.Variance += off * off / (n * (n - 1))
	}
	g.Inside = insideShare(g.Light, backs, linings)
	return g
}

func (p *path) uniform() float32 { return float32(p.random.Uint64()>>40) / (1 << 24) }

// arriving estimates the light at a point, given two numbers from 0 to 1.
func (p *path) arriving(at Point, u, v float32, bounce int) (sum vec3) {
	add := func(direction, light vec3) {
		if sum = sum.Add(light); bounce == 0 {
			const grazing = 0.2 // Lower rays would add more noise than knowledge.
			cosine := direction.Dot(at.Normal)
			p.lean = p.lean.Add(direction.Sub(at.Normal.Mul(cosine)).Mul(Luminance(light) / max(cosine, grazing)))
		}
	}
	if len(p.sky.peaks) > 0 {
		direction, light := p.fromPeaks(at, u, v)
		if add(direction, light); p.bySource != nil {
			p.bySource.Sky += p.counted(light)
		}
	}
	if len(p.emitters.faces) > 0 {
		direction, light := p.fromEmitters(at, u, v)
		if add(direction, light); p.bySource != nil {
			p.bySource.Emissives += p.counted(light)
		}
	}
	direction := aroundNormal(at.Normal, u, v)
	density := direction.Dot(at.Normal) / math.Pi
	if below := direction.Dot(at.Face); below < 0 { // A smoothed normal has sent it into its own face.
		direction = direction.Sub(at.Face.Mul(2 * below))
	}
	add(direction, p.along(at.Position, direction, density, bounce))
	return sum
}

func (p *path) fromPeaks(at Point, u, v float32) (direction, light vec3) {
	direction, lux := p.sky.samplePeaks(u, v)
	cosine := direction.Dot(at.Normal)
	if cosine <= 0 || p.tree.BlockedBy(at.Position, direction, vecmath.Inf, func(hit bvh.Hit) bool {
		return p.Faces[hit.Triangle].castsShadow(direction, true) && p.covers(hit)
	}) {
		return direction, vec3{}
	}
	return direction, lux.Mul(cosine / math.Pi)
}

// fromEmitters shares their light with along, each by how likely it is to find that (Veach's balance).
func (p *path) fromEmitters(at Point, u, v float32) (direction, light vec3) {
	i, u := p.emitters.powers.pick(u)
	f := p.emitters.faces[i]
	u, v = inTriangle(u, v)
	to := f.position(u, v)
	offset := to.Sub(at.Position)
	direction = vecmath.UnitOr(offset, at.Normal)
	density, facing := direction.Dot(at.Normal)/math.Pi, -direction.Dot(f.Normal)
	if density <= 0 || facing == 0 || facing < 0 && !f.material.DoubleSided {
		return direction, vec3{}
	}
	if !p.Sees(at.Position, to.Add(f.Normal.Mul(clearance(to)*facing/vecmath.Abs(facing)))) {
		return direction, vec3{}
	}
	return direction, f.emission(u, v).Mul(density / (density + f.chance*offset.LenSqr()/vecmath.Abs(facing)))
}

// along returns the radiance that comes back along a ray, which was picked with some density.
func (p *path) along(from, direction vec3, density float32, bounce int) (radiance vec3) {
	hit, found := p.tree.NearestOf(from, direction, vecmath.Inf, p.covers)
	if !found {
		if radiance = p.sky.radiance(direction); p.bySource != nil {
			p.bySource.Sky += p.counted(radiance)
			p.bySource.OpenSky += p.counted(vec3{1, 1, 1})
		}
		return radiance
	}
	f := &p.Faces[hit.Triangle]
	facing := -direction.Dot(f.Normal)
	back := facing < 0
	switch {
	case back && !f.material.DoubleSided:
		if bounce == 0 {
			p.backs++
		}
		return vec3{}
	case back && bounce == 0:
		p.linings++
	}
	if f.emits() && density > 0 && facing != 0 {
		radiance = f.emission(hit.U, hit.V).Mul(density / (density + f.chance*hit.Distance*hit.Distance/vecmath.Abs(facing)))
		if p.bySource != nil {
			p.bySource.Emissives += p.counted(radiance)
		}
	}
	albedo := f.albedo(hit.U, hit.V)
	if p.cache != nil {
		if light, known := p.cache(hit.Triangle, hit.U, hit.V, back); known {
			return radiance.Add(times(albedo, light))
		}
	}
	survives := max(albedo[0], albedo[1], albedo[2])
	if survives == 0 {
		return radiance
	}
	at := f.At(hit.U, hit.V, back)
	light, lamp := p.direct(at, p.uniform())
	if p.bySource != nil && lamp == len(p.Lamps) {
		p.bySource.Sky += p.counted(times(albedo, light))
	} else if p.bySource != nil && lamp >= 0 {
		p.bySource.Lamps[lamp] += p.counted(times(albedo, light))
	}
	if survives = min(vecmath.Sqrt(survives), 0.97); bounce < maxBounces && p.uniform() < survives {
		before := p.throughput
		p.throughput = times(before, albedo).Mul(1 / survives)
		light = light.Add(p.arriving(at, p.uniform(), p.uniform(), bounce+1).Mul(1 / survives))
		p.throughput = before
	}
	return radiance.Add(times(albedo, light))
}

func fraction(x float32) float32 { return x - float32(int(x)) }

// lattice returns point i of n, spread evenly over the unit square.
func lattice(i, n int) (u, v float32) {
	_, turn := math.Modf(float64(i) * math.Phi)
	return (float32(i) + 0.5) / float32(n), float32(turn)
}

// inTriangle takes the unit square evenly to the weights of two corners.
func inTriangle(u, v float32) (float32, float32) {
	return vecmath.Sqrt(u) * (1 - v), vecmath.Sqrt(u) * v
}

// aroundNormal takes the unit square to directions, by their cosine from n.
func aroundNormal(n vec3, u, v float32) vec3 {
	sin, cos := math.Sincos(2 * math.Pi * float64(v))
	x, y, z := vecmath.Sqrt(u)*float32(cos), vecmath.Sqrt(u)*float32(sin), vecmath.Sqrt(1-u)
	right, up := Across(n)
	return right.Mul(x).Add(up.Mul(y)).Add(n.Mul(z))
}

package fluid

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// planes is the scene's fluids, as a view last saw them.
type planes struct {
	all     []snapshot
	seconds float64 // The scene's clock in the last frame.
	inView  []Plane // Of those in view, farthest first.
	kinds   uint8   // All that they hold.

	cells, particles int // Those in view have so many.
}

type snapshot struct {
	fluid.Snapshot
	source  *fluid.Fluid
	toWorld mgl32.Mat4
	seen    bool
	// Where it is in the buffers.
	firstCell, firstParticle int
}

func (s *planes) update(v *frame.View) {
	count := 0
	s.inView, s.kinds, s.cells, s.particles = s.inView[:0], 0, 0, 0
	for node, source := range v.Source.Fluids() {
		if count == len(s.all) {
			s.all = append(s.all, snapshot{})
		}
		p, toWorld, size := &s.all[count], v.Scene.World(node), source.Size()
		count++
		if p.toWorld = vecmath.Translated(p.toWorld, vecmath.To64(v.Shift)); p.source != source {
			p.source, p.toWorld = source, toWorld
		}
		bounds := scene.Box{Min: mgl32.Vec3{0, 0, -0.01}, Max: size.Vec3(0.01)}.Transformed(toWorld)
		if p.seen = !v.Source.Inherited(node).Hidden && toWorld.Det() != 0 && v.Frustum.Touches(bounds); p.seen {
			if source.Snapshot(&p.Snapshot) {
				v.Unsettle()
			}
			p.firstCell, p.firstParticle = s.cells, s.particles
			s.cells, s.particles, s.kinds = s.cells+len(p.Cells), s.particles+len(p.Particles), s.kinds|p.Kinds
			s.inView = append(s.inView, p.plane(&v.Constants, toWorld, float32(max(v.Source.Time()-s.seconds, 0))))
		}
		p.toWorld = toWorld
	}
	s.all, s.seconds = slices.Delete(s.all, count, len(s.all)), v.Source.Time()
	slices.SortStableFunc(s.inView, func(a, b Plane) int { return cmp.Compare(distanceTo(&b), distanceTo(&a)) })
	if s.kinds == 0 {
		s.inView = s.inView[:0]
	}
	s.inView = slices.Grow(s.inView, count-len(s.inView))
	v.Enable(spirv.FeatureFluids, len(s.inView) > 0)
}

func (p *snapshot) plane(c *spirv.Frame, toWorld mgl32.Mat4, seconds float32) Plane {
	toMetres := mgl32.Scale3D(p.CellSize, p.CellSize, 1).Mul4(mgl32.Translate3D(-1, -1, 0))
	toCells := mgl32.Translate3D(1, 1, 0).Mul4(mgl32.Scale3D(1/p.CellSize, 1/p.CellSize, 1))
	fromView := toCells.Mul4(toWorld.Inv()).Mul4(c.ViewToWorld)
	return Plane{
		FromView:       [3]mgl32.Vec4{fromView.Row(0), fromView.Row(1), fromView.Row(2)},
		ToPreviousClip: c.WorldToPreviousClip.Mul4(p.toWorld).Mul4(toMetres),
		Right:          toWorld.Col(0).Vec3().Normalize(), Up: toWorld.Col(1).Vec3().Normalize(),
		CellsPerMetre: 1 / p.CellSize, Seconds: seconds, Corner: toCells.Mul4x1(p.source.Size().Vec4(0, 1)).Vec2(),
		FirstCell: uint32(p.firstCell), FirstParticle: uint32(p.firstParticle), Columns: uint32(p.Columns), Glow: p.Glow,
	}
}

// distanceTo returns how far a plane is from the eye.
func distanceTo(p *Plane) float32 {
	return mgl32.Abs(p.FromView[2].W()) / p.FromView[2].Vec3().Len()
}

// upload declares the buffers of the cells and the particles in view.
func (s *planes) upload(b *frame.Builder) (cells, particles graph.Buffer) {
	declare := func(name string, bytes func() int, part func(*snapshot) (offset int, data []byte)) graph.Buffer {
		return b.Fill(b.Growing(name, 0, bytes), func(c *graph.Context, to *gpu.Buffer) {
			for i := range s.all {
				if offset, data := part(&s.all[i]); s.all[i].seen && len(s.inView) > 0 {
					c.Write(to, offset, data)
				}
			}
		})
	}
	cells = declare("FluidCells", func() int { return gpu.SizeOf[Cell](s.cells) }, func(p *snapshot) (int, []byte) {
		return gpu.SizeOf[Cell](p.firstCell), gpu.Bytes(p.Cells)
	})
	return cells, declare("FluidParticles", func() int { return gpu.SizeOf[Particle](s.particles) }, func(p *snapshot) (int, []byte) {
		return gpu.SizeOf[Particle](p.firstParticle), gpu.Bytes(p.Particles)
	})
}

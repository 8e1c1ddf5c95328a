package passes

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/fx/fluid"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/scene"
)

// pools is the scene's fluids, and the buffers that grow with them.
type pools struct {
	all     []pool
	seconds float64            // The scene's clock in the last frame.
	planes  []spirv.FluidPlane // Of those in view, farthest first.
	kinds   uint8              // All that they hold.

	planeBuffer, cells, particles *gpu.Buffer
}

// pool is a fluid as the last frame saw it.
type pool struct {
	fluid.Snapshot
	source  *fluid.Fluid
	toWorld mgl32.Mat4
	seen    bool
	// Where it is in the buffers.
	firstCell, firstParticle int
}

// fluidInputs are what the upload pass leaves for the fluids' passes.
type fluidInputs struct{ planes, cells, particles, counts graph.Buffer }

func (f *frame) prepareFluids(in drawing.Input) error {
	if !f.Settings.Fluids {
		return nil
	}
	s, count, cells, particles := &f.workspace.pools, 0, 0, 0
	s.planes, s.kinds = s.planes[:0], 0
	for node, source := range in.Scene.Fluids() {
		if count == len(s.all) {
			s.all = append(s.all, pool{})
		}
		p, toWorld, size := &s.all[count], in.Scene.World(node), source.Size()
		count++
		if p.source != source {
			p.source, p.toWorld = source, toWorld
		}
		bounds := scene.Box{Min: mgl32.Vec3{0, 0, -0.01}, Max: size.Vec3(0.01)}.Transformed(toWorld)
		if p.seen = !in.Scene.Inherited(node).Hidden && toWorld.Det() != 0 && f.eye.frustum.touches(bounds); p.seen {
			if source.Snapshot(&p.Snapshot) {
				f.unsettle()
			}
			p.firstCell, p.firstParticle = cells, particles
			cells, particles, s.kinds = cells+len(p.Cells), particles+len(p.Particles), s.kinds|p.Kinds
			s.planes = append(s.planes, f.planeOf(p, toWorld, float32(max(in.Scene.Time()-s.seconds, 0))))
		}
		p.toWorld = toWorld
	}
	s.all, s.seconds = slices.Delete(s.all, count, len(s.all)), in.Scene.Time()
	slices.SortStableFunc(s.planes, func(a, b spirv.FluidPlane) int { return cmp.Compare(distanceTo(&b), distanceTo(&a)) })
	if s.kinds == 0 {
		s.planes = s.planes[:0]
	}
	f.constants.Fluids = uint32(len(s.planes))
	return cmp.Or(
		f.compileMixes(),
		f.device.Reserve(&s.planeBuffer, "FluidPlanes", gpu.StorageRead, gpu.SizeOf[spirv.FluidPlane](count)),
		f.device.Reserve(&s.cells, "FluidCells", gpu.StorageRead, gpu.SizeOf[spirv.FluidCell](cells)),
		f.device.Reserve(&s.particles, "FluidParticles", gpu.StorageRead, gpu.SizeOf[spirv.FluidParticle](particles)),
	)
}

// unsettle tells TAA of a change that the scene's nodes do not show.
func (f *frame) unsettle() {
	if f.constants.History != spirv.HistoryNone {
		f.constants.History, f.eye.unsettled = spirv.HistoryMoved, settleFrames
	}
}

func (f *frame) planeOf(p *pool, toWorld mgl32.Mat4, seconds float32) spirv.FluidPlane {
	toMetres := mgl32.Scale3D(p.CellSize, p.CellSize, 1).Mul4(mgl32.Translate3D(-1, -1, 0))
	toCells := mgl32.Translate3D(1, 1, 0).Mul4(mgl32.Scale3D(1/p.CellSize, 1/p.CellSize, 1))
	fromView := toCells.Mul4(toWorld.Inv()).Mul4(f.constants.ViewToWorld)
	return spirv.FluidPlane{
		FromView:       [3]mgl32.Vec4{fromView.Row(0), fromView.Row(1), fromView.Row(2)},
		ToPreviousClip: f.constants.WorldToPreviousClip.Mul4(p.toWorld).Mul4(toMetres),
		Right:          toWorld.Col(0).Vec3().Normalize(), Up: toWorld.Col(1).Vec3().Normalize(),
		CellsPerMetre: 1 / p.CellSize, Seconds: seconds, Corner: toCells.Mul4x1(p.source.Size().Vec4(0, 1)).Vec2(),
		FirstCell: uint32(p.firstCell), FirstParticle: uint32(p.firstParticle), Columns: uint32(p.Columns), Glow: p.Glow,
	}
}

// distanceTo returns how far a plane is from the eye.
func distanceTo(p *spirv.FluidPlane) float32 {
	return mgl32.Abs(p.FromView[2].W()) / p.FromView[2].Vec3().Len()
}

// uploadFluids adds the fluids' buffers to a pass, and returns the function that fills them.
func (f *frame) uploadFluids(p *graph.Pass, in *fluidInputs) func(*graph.Context) {
	if !f.Settings.Fluids {
		return func(*graph.Context) {}
	}
	g, s := &f.graph, &f.workspace.pools
	*in = fluidInputs{
		planes: p.CopyTo(g.Import("FluidPlanes", &s.planeBuffer)), cells: p.CopyTo(g.Import("FluidCells", &s.cells)),
		particles: p.CopyTo(g.Import("FluidParticles", &s.particles)),
		counts:    p.CopyTo(g.Buffer("MixCounts", gpu.SizeOf[spirv.TileCount](spirv.FluidPermutations), graph.Transient)),
	}
	return func(c *graph.Context) {
		if !f.seesFluids() {
			return
		}
		c.Fill(c.Buffer(in.counts), 0)
		c.Write(c.Buffer(in.planes), 0, gpu.Bytes(s.planes))
		for i := range s.all {
			if p := &s.all[i]; p.seen {
				c.Write(c.Buffer(in.cells), gpu.SizeOf[spirv.FluidCell](p.firstCell), gpu.Bytes(p.Cells))
				c.Write(c.Buffer(in.particles), gpu.SizeOf[spirv.FluidParticle](p.firstParticle), gpu.Bytes(p.Particles))
			}
		}
	}
}

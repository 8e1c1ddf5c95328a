package gpuscene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/data/windfield"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Sway is the wind, and what it moves in a frame. Until a scene has wind or a shelter, nothing sways.
//
// A few instances of a mesh are deformed, and so have vertices of their own, which rays meet too.
// Many are a crowd, whose vertices are moved as they are drawn.
type Sway struct {
	windy           bool
	materialChanged bool // A material's Sway has changed.
	changed         bool // Those that do must be posed again.
	Field           windfield.Field
	Wind, lastWind  spirv.Wind
	shelter         *windfield.Shelter // That which is on the device.

	Jobs     []spirv.SwayJob
	Vertices int

	// HasCrowds says that there has been one. It stays set, so that shaders change once at most.
	HasCrowds bool
	crowds    []*model
	recast    []*family // Those that have become numerous in this frame.
	retiring  bool      // Some deformed instances may no longer need to be.
	bounds    scene.Box // Around all the places where crowds have stood.
	reach     float32   // The most that a vertex of one of their instances moves.
}

// MovesCrowds reports whether some instances are drawn in other places than rays meet them.
func (s *Sway) MovesCrowds() bool { return s.reach > 0 && s.Field.Velocity != mgl32.Vec3{} }

// UsualOffset is about how far a crowd is drawn from its rest: half of what the wind's speed allows.
func (s *Sway) UsualOffset() float32 {
	const stiffness = 12 // As in wind.glsl.
	if !s.MovesCrowds() {
		return 0
	}
	speed := s.Field.Velocity.Len()
	return s.reach / 2 * speed / mgl32.Vec2{speed, stiffness}.Len()
}

// A mesh with more instances, or more vertices in all of them, is a crowd.
const fewInstances, fewVertices = 1 << 10, 1 << 18

func isNumerous(mesh *scene.Mesh, instances int) bool {
	vertices := 0
	for i := range mesh.Primitives {
		vertices += len(mesh.Primitives[i].Positions)
	}
	return instances > fewInstances || instances*vertices > fewVertices
}

// HasCrowds reports whether a scene would have one in a wind.
func HasCrowds(s *scene.Scene) bool {
	instances := map[*scene.Mesh]int{}
	for _, n := range s.Nodes() {
		instances[n.Mesh]++
	}
	for mesh, count := range instances {
		if mesh != nil && isNumerous(mesh, count) && slices.ContainsFunc(mesh.Primitives, func(p scene.Primitive) bool { return materialOf(&p).Sway.Moves() }) {
			return true
		}
	}
	return false
}

// packSway returns zero for one that is still, or no number.
func packSway(s scene.Sway) spirv.Sway {
	packed := spirv.Sway{Bend: max(s.Bend, 0), Height: cmp.Or(max(s.Height, 0), 1), Flutter: max(s.Flutter, 0), Root: s.Root}
	if !s.Moves() || !vecmath.Finite(packed.Bend+packed.Height+packed.Flutter+packed.Root) {
		return spirv.Sway{}
	}
	return packed
}

// reachOf is swayReach in GLSL.
func reachOf(s spirv.Sway) float32 { return 1.25*s.Bend + s.Flutter }

func (m *model) isSwayingCrowd() bool { return m.reach > 0 }

func (m *model) sways() bool {
	return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.Sway.Moves() })
}

func (sc *Scene) deforms(m *model, skin *scene.Skin) bool {
	return skin != nil || m.morphs > 0 || m.cached || m.isDisplaced() || sc.Sway.windy && !m.numerous && m.sways()
}

// followWind comes after the changed nodes, and before the dynamic instances.
func (sc *Scene) followWind(on bool) error {
	sway, source := &sc.Sway, sc.source.Wind
	var field windfield.Field
	if on {
		field = windfield.NewField(source.Velocity, source.Gusts, (*windfield.Shelter)(source.Shelter), sc.source.Time()).From(sc.Origin)
	}
	wind := PackWind(&field)
	if field.Velocity != (mgl32.Vec3{}) {
		wind.Shake = mgl32.Vec2{float32(math.Mod(0.53*sc.source.Time(), 1)), float32(math.Mod(0.61*sc.source.Time(), 1))}
	}
	first := !sway.windy && field != windfield.Field{}
	sway.windy = sway.windy || first
	sway.changed, sway.Field, sway.Wind, sway.lastWind = field != sway.Field || wind != sway.Wind, field, wind, sway.Wind
	if first || sway.materialChanged {
		sway.recast = sc.familiesWith(func(m *model) bool { return m.sways() || m.isSwayingCrowd() })
	}
	for _, f := range sway.recast {
		if err := sc.recast(f); err != nil {
			return err
		}
	}
	for i := 0; sway.materialChanged && i < len(sc.dynamics); i++ {
		dyn := sc.dynamics[i]
		dyn.fresh, sway.retiring = dyn.fresh || dyn.deformed(), true // It may have swayed until now.
	}
	sc.Changed = sc.Changed || first || sway.materialChanged ||
		sway.changed && slices.ContainsFunc(sc.dynamics, func(dyn *dynamicInstance) bool { return sc.swaysNow(dyn) && !sc.nodes[dyn.node].hidden })
	sway.recast, sway.materialChanged = slices.Delete(sway.recast, 0, len(sway.recast)), false
	return sc.retireDeformed()
}

// recast follows a change in whether a family's members sway, or in how they do.
func (sc *Scene) recast(f *family) error {
	sway := &sc.Sway
	if !sway.windy || !slices.ContainsFunc(f.models, func(m *model) bool { return m.sways() || m.isSwayingCrowd() }) {
		return nil
	}
	for _, m := range f.models {
		sc.setSway(m)
	}
	bounds := vecmath.EmptyAABB
	for _, i := range f.members {
		if sc.instances[i].model.isSwayingCrowd() {
			sc.addBox(&bounds, i)
		}
	}
	sway.bounds, sway.retiring = sway.bounds.Union(scene.Box(bounds.OrZero())), true
	sc.Changed, sc.Invalidated = true, sc.Invalidated.Union(sway.swept())
	if f.numerous {
		return nil
	}
	for _, i := range slices.Clone(f.members) {
		if n := &sc.nodes[i]; !n.dynamic.deformed() && n.model.sways() {
			if err := sc.replaceInstance(i); err != nil {
				return err
			}
		}
	}
	return nil
}

// retireDeformed takes their own vertices from a few instances that need none. The rest sway as well as ever meanwhile.
func (sc *Scene) retireDeformed() error {
	left := 64
	for k := len(sc.dynamics) - 1; sc.Sway.retiring && k >= 0; k-- {
		if dyn := sc.dynamics[k]; dyn.deformed() && !sc.deforms(sc.nodes[dyn.node].model, dyn.skin) {
			sc.Changed, left = true, left-1
			if err := sc.replaceInstance(dyn.node); err != nil || left == 0 {
				return err
			}
		}
	}
	sc.Sway.retiring = false
	return nil
}

// replaceInstance gives one that has no skin the kind of vertices that it now needs.
func (sc *Scene) replaceInstance(i int) error {
	m := sc.nodes[i].model
	sc.removeInstance(i)
	if err := sc.addInstance(i, m, nil, true); err != nil {
		return err
	}
	sc.setTraits(i, sc.source.Inherited(sc.nodes[i].id))
	return nil
}

// setSway gives the submeshes of a numerous model their materials' sway, unless its instances are deformed anyway.
func (sc *Scene) setSway(m *model) {
	if !m.numerous || !sc.Sway.windy || sc.deforms(m, nil) {
		return
	}
	was := m.isSwayingCrowd()
	m.reach = 0
	for i := range m.submeshes {
		p := &m.submeshes[i]
		p.sway = packSway(p.material.Sway)
		m.reach = max(m.reach, reachOf(p.sway))
		sc.submeshes.set(p.index, p.packed())
	}
	if m.isSwayingCrowd() && !was {
		sc.Sway.crowds = append(sc.Sway.crowds, m)
	}
}

// swept is the box that crowds stay in.
func (s *Sway) swept() scene.Box {
	if s.bounds.Empty() {
		return s.bounds
	}
	return vecmath.Grown(s.bounds, mgl32.Vec3{s.reach, s.reach, s.reach})
}

// followCrowds comes after all other changes. Its cost does not follow the size of a crowd.
func (sc *Scene) followCrowds() {
	sway := &sc.Sway
	sway.crowds = slices.DeleteFunc(sway.crowds, func(m *model) bool { return !m.isSwayingCrowd() })
	var reach float32
	for _, m := range sway.crowds {
		if m.users.Load() > 0 {
			reach = max(reach, m.reach)
		}
	}
	if reach != sway.reach {
		sway.reach = max(sway.reach, reach)
		sc.Invalidated, sway.reach = sc.Invalidated.Union(sway.swept()), reach
	}
	if reach == 0 {
		sway.bounds = scene.Box{}
		return
	}
	sway.HasCrowds = true
	for _, i := range sc.altered {
		if m := sc.nodes[i].model; m != nil && m.isSwayingCrowd() {
			sway.bounds = sway.bounds.Union(sc.boxOf(i))
		}
	}
	if sc.enclose(sway.swept()); !sway.changed {
		return
	}
	sc.Changed, sc.Invalidated = true, sc.Invalidated.Union(sway.swept())
	for _, dyn := range sc.dynamics {
		if dyn.caster != nil && sc.nodes[dyn.node].model.isSwayingCrowd() {
			dyn.caster.Invalidated = dyn.caster.Invalidated.Union(dyn.box)
		}
	}
}

// PackWind leaves out its phases of swaying.
func PackWind(f *windfield.Field) spirv.Wind {
	packed := spirv.Wind{
		Velocity: f.Velocity, Gusts: f.Gusts, Aside: f.Aside, Turn: f.Turn, Heading: uint32(f.Heading),
		Phase: f.Phase, PerX: f.PerX, PerZ: f.PerZ, Stillest: windfield.Stillest, Origin: f.Origin,
	}
	if f.Shelter != nil { // Without cells, every point is outside them.
		g := f.Shelter.Grid()
		packed.Corner, packed.CellsPerMetre, packed.Fade, packed.Top = mgl32.Vec2{g.X - f.Origin[0], g.Z - f.Origin[2]}, g.CellsPerMetre, g.Fade, g.Top-f.Origin[1]
	}
	return packed
}

// swaysNow reports whether the wind gives a dynamic instance a new pose in this frame.
func (sc *Scene) swaysNow(dyn *dynamicInstance) bool {
	carried := sc.Sway.Field.Velocity != mgl32.Vec3{} && sc.instances[dyn.node].moved == sc.Tick
	return (sc.Sway.changed || carried) && dyn.deformed() && sc.nodes[dyn.node].model.sways()
}

// swayOf returns the job for one of a dynamic instance's submeshes, and how far that moves any
// vertex along each axis of the mesh. It reports whether there is such a job.
func (sc *Scene) swayOf(dyn *dynamicInstance, submesh int) (job spirv.SwayJob, reach mgl32.Vec3, sways bool) {
	s := packSway(sc.nodes[dyn.node].model.submeshes[submesh].material.Sway)
	if s == (spirv.Sway{}) || sc.Sway.Field.Velocity == (mgl32.Vec3{}) {
		return job, reach, false
	}
	toWorld := &sc.instances[dyn.node].toWorld
	job = spirv.SwayJob{
		ToWorld: *toWorld, FromWorld: vecmath.RowsOf(vecmath.Inverse(vecmath.MatrixOf(toWorld))), Ground: toWorld[1][3],
		Sway: s,
	}
	if dyn.skin != nil {
		job.Ground = dyn.pose.joint(0)[1][3]
	}
	for axis, row := range job.FromWorld {
		reach[axis] = row.Vec3().Len() * reachOf(s)
	}
	if !vecmath.Finite(reach.LenSqr()) {
		return job, mgl32.Vec3{}, false
	}
	return job, reach, true
}

// planSway lists the jobs of the dynamic instances that are due, and sends a new shelter.
func (sc *Scene) planSway() error {
	sway, most := &sc.Sway, 0
	if sway.windy {
		most = sc.Deformation.mostJobs
	}
	sway.Jobs, sway.Vertices = slices.Grow(sway.Jobs[:0], most), 0
	for _, dyn := range sc.Deformation.due {
		for i, index := range dyn.submeshes {
			if job, _, sways := sc.swayOf(dyn, i); sways {
				job.FirstThread, job.Target = uint32(sway.Vertices), sc.submeshes.items[index].Vertices
				sway.Jobs, sway.Vertices = append(sway.Jobs, job), sway.Vertices+sc.nodes[dyn.node].model.submeshes[i].vertices
			}
		}
	}
	var lees []byte
	if s := sway.Field.Shelter; s != sway.shelter && s != nil {
		sway.shelter, lees = s, gpu.Bytes(s.Lees())
	}
	err := sc.device.Reserve(&sc.Shelter.Buffer, "the wind's shelter", gpu.StorageRead, len(lees))
	if err != nil || lees == nil {
		return err
	}
	return sc.device.Write(sc.Shelter.Buffer, 0, lees)
}

package gpuscene

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/data/windfield"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// swayState is the wind, and what it moves in a frame. An instance that sways is deformed, and so
// has vertices of its own. Until a scene has wind or a shelter, none does.
type swayState struct {
	windy           bool
	materialChanged bool // A material's Sway has changed.
	changed         bool // Those that do must be posed again.
	field           windfield.Field
	shake           mgl32.Vec2
	shelter         *windfield.Shelter // That which is on the device.

	jobs    []spirv.SwayJob
	threads int
}

func (m *model) sways() bool {
	return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.Sway.Moves() })
}

func (w *Scene) deforms(m *model, skin *scene.Skin) bool {
	return skin != nil || m.morphs > 0 || m.cached || w.sway.windy && m.sways()
}

// followWind comes after the changed nodes, and before the actors.
func (w *Scene) followWind(on bool) error {
	b, source := &w.sway, w.source.Wind
	var field windfield.Field
	var shake mgl32.Vec2
	if on {
		field = windfield.NewField(source.Velocity, source.Gusts, (*windfield.Shelter)(source.Shelter), w.source.Time())
	}
	if field.Velocity != (mgl32.Vec3{}) {
		shake = mgl32.Vec2{float32(math.Mod(0.53*w.source.Time(), 1)), float32(math.Mod(0.61*w.source.Time(), 1))}
	}
	recast := b.materialChanged || !b.windy && field != windfield.Field{}
	b.windy = b.windy || field != windfield.Field{}
	b.changed, b.field, b.shake = field != b.field || shake != b.shake, field, shake
	if b.changed && slices.ContainsFunc(w.dynamics, func(a *dynamicInstance) bool { return w.swaysNow(a) && !w.nodes[a.node].hidden }) {
		w.Changed = true
	}
	for i := 0; recast && i < len(w.nodes); i++ {
		if n, m := &w.nodes[i], w.nodes[i].model; m != nil && n.dynamic.deformed() != w.deforms(m, n.dynamic.skinOrNil()) {
			w.removeInstance(i)
			if err := w.addInstance(i, m, nil, true); err != nil {
				return err
			}
			w.setTraits(i, w.source.Inherited(n.id))
		} else if b.materialChanged && n.dynamic.deformed() {
			n.dynamic.fresh = true // It may have swayed until now.
		}
	}
	w.Changed, b.materialChanged = w.Changed || recast, false
	return nil
}

// swaysNow reports whether the wind gives an actor a new pose in this frame.
func (w *Scene) swaysNow(a *dynamicInstance) bool {
	carried := w.sway.field.Velocity != mgl32.Vec3{} && w.instances.items[a.node].Moved == w.Tick
	return (w.sway.changed || carried) && a.deformed() && w.nodes[a.node].model.sways()
}

// swayOf returns the job for one of an actor's parts, and how far that moves any vertex along each
// axis of the mesh. It reports whether there is such a job.
func (w *Scene) swayOf(a *dynamicInstance, part int) (job spirv.SwayJob, reach mgl32.Vec3, sways bool) {
	s := w.nodes[a.node].model.submeshes[part].material.Sway
	if !s.Moves() || w.sway.field.Velocity == (mgl32.Vec3{}) {
		return job, reach, false
	}
	toWorld := &w.instances.items[a.node].ToWorld
	job = spirv.SwayJob{
		ToWorld: *toWorld, FromWorld: rowsOf(inverse(matrixOf(toWorld))), Ground: toWorld[1][3],
		Bend: max(s.Bend, 0), Height: cmp.Or(max(s.Height, 0), 1), Flutter: max(s.Flutter, 0), Root: s.Root,
	}
	if a.skin != nil {
		job.Ground = a.pose.joint(0)[1][3]
	}
	for axis, row := range job.FromWorld {
		reach[axis] = row.Vec3().Len() * (1.25*job.Bend + job.Flutter)
	}
	if sum := reach.LenSqr() + job.Height + job.Root; sum-sum != 0 {
		return job, mgl32.Vec3{}, false
	}
	return job, reach, true
}

// planSway lists the jobs of the actors that are due, and sends a new shelter.
func (w *Scene) planSway() error {
	b, most := &w.sway, 0
	if b.windy {
		most = w.deformation.mostJobs
	}
	b.jobs, b.threads = slices.Grow(b.jobs[:0], most), 0
	for _, a := range w.deformation.due {
		for i, index := range a.submeshes {
			if job, _, sways := w.swayOf(a, i); sways {
				job.FirstThread, job.Target = uint32(b.threads), w.submeshes.items[index].FirstVertex
				b.jobs, b.threads = append(b.jobs, job), b.threads+w.nodes[a.node].model.submeshes[i].primitive.vertices.count
			}
		}
	}
	var lees []byte
	if s := b.field.Shelter; s != b.shelter && s != nil {
		b.shelter, lees = s, gpu.Bytes(s.Lees())
	}
	err := cmp.Or(
		w.device.Reserve(&w.SwayJobs, "the swaying parts", gpu.StorageRead, gpu.SizeOf[spirv.SwayJob](most)),
		w.device.Reserve(&w.Shelter.Buffer, "the wind's shelter", gpu.StorageRead, len(lees)),
	)
	if err != nil || lees == nil {
		return err
	}
	return w.sendShelter(lees)
}

func (w *Scene) sendShelter(lees []byte) error {
	return w.device.Setup(func(c *gpu.Commands) { c.Write(w.Shelter.Buffer, 0, lees) })
}

// Sway records the dispatch of the shader that moves vertices in the wind, if any needs it.
func (w *Scene) Sway(c *gpu.Commands) {
	const row = 1 << 20 // Threads, since a row of work groups is limited.
	if b := &w.sway; b.threads > 0 && w.deformation.threads > 0 {
		c.Push(gpu.BytesOf(&struct {
			wind          spirv.Wind
			shake         mgl32.Vec2
			jobs, threads uint32
		}{PackWind(&b.field), b.shake, uint32(len(b.jobs)), uint32(b.threads)}))
		c.Dispatch(min(b.threads, row), (b.threads+row-1)/row)
	}
}

// PackWind returns a field as shaders take it.
func PackWind(f *windfield.Field) spirv.Wind {
	packed := spirv.Wind{
		Velocity: f.Velocity, Gusts: f.Gusts, Aside: f.Aside, Turn: f.Turn, Heading: uint32(f.Heading),
		Phase: f.Phase, PerX: f.PerX, PerZ: f.PerZ, Stillest: windfield.Stillest,
	}
	if f.Shelter != nil { // Without cells, every point is outside them.
		g := f.Shelter.Grid()
		packed.Corner, packed.CellsPerMetre, packed.Fade, packed.Top = mgl32.Vec2{g.X, g.Z}, g.CellsPerMetre, g.Fade, g.Top
	}
	return packed
}

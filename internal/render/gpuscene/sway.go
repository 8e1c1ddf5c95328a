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

// Sway is the wind, and what it moves in a frame. An instance that sways is deformed, and so
// has vertices of its own. Until a scene has wind or a shelter, none does.
type Sway struct {
	windy           bool
	materialChanged bool // A material's Sway has changed.
	changed         bool // Those that do must be posed again.
	Field           windfield.Field
	Shake           mgl32.Vec2
	shelter         *windfield.Shelter // That which is on the device.

	Jobs     []spirv.SwayJob
	Vertices int
}

func (m *model) sways() bool {
	return slices.ContainsFunc(m.submeshes, func(p submesh) bool { return p.material.Sway.Moves() })
}

func (w *Scene) deforms(m *model, skin *scene.Skin) bool {
	return skin != nil || m.morphs > 0 || m.cached || w.Sway.windy && m.sways()
}

// followWind comes after the changed nodes, and before the actors.
func (w *Scene) followWind(on bool) error {
	b, source := &w.Sway, w.source.Wind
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
	b.changed, b.Field, b.Shake = field != b.Field || shake != b.Shake, field, shake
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
	carried := w.Sway.Field.Velocity != mgl32.Vec3{} && w.instances.items[a.node].Moved == w.Tick
	return (w.Sway.changed || carried) && a.deformed() && w.nodes[a.node].model.sways()
}

// swayOf returns the job for one of an actor's parts, and how far that moves any vertex along each
// axis of the mesh. It reports whether there is such a job.
func (w *Scene) swayOf(a *dynamicInstance, part int) (job spirv.SwayJob, reach mgl32.Vec3, sways bool) {
	s := w.nodes[a.node].model.submeshes[part].material.Sway
	if !s.Moves() || w.Sway.Field.Velocity == (mgl32.Vec3{}) {
		return job, reach, false
	}
	toWorld := &w.instances.items[a.node].ToWorld
	job = spirv.SwayJob{
		ToWorld: *toWorld, FromWorld: vecmath.RowsOf(vecmath.Inverse(vecmath.MatrixOf(toWorld))), Ground: toWorld[1][3],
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
	b, most := &w.Sway, 0
	if b.windy {
		most = w.Deformation.mostJobs
	}
	b.Jobs, b.Vertices = slices.Grow(b.Jobs[:0], most), 0
	for _, a := range w.Deformation.due {
		for i, index := range a.submeshes {
			if job, _, sways := w.swayOf(a, i); sways {
				job.FirstThread, job.Target = uint32(b.Vertices), w.submeshes.items[index].FirstVertex
				b.Jobs, b.Vertices = append(b.Jobs, job), b.Vertices+w.nodes[a.node].model.submeshes[i].primitive.vertices.count
			}
		}
	}
	var lees []byte
	if s := b.Field.Shelter; s != b.shelter && s != nil {
		b.shelter, lees = s, gpu.Bytes(s.Lees())
	}
	err := w.device.Reserve(&w.Shelter.Buffer, "the wind's shelter", gpu.StorageRead, len(lees))
	if err != nil || lees == nil {
		return err
	}
	return w.sendShelter(lees)
}

func (w *Scene) sendShelter(lees []byte) error {
	return w.device.Setup(func(c *gpu.Commands) { c.Write(w.Shelter.Buffer, 0, lees) })
}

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

func (sc *Scene) deforms(m *model, skin *scene.Skin) bool {
	return skin != nil || m.morphs > 0 || m.cached || sc.Sway.windy && m.sways()
}

// followWind comes after the changed nodes, and before the dynamic instances.
func (sc *Scene) followWind(on bool) error {
	sway, source := &sc.Sway, sc.source.Wind
	var field windfield.Field
	var shake mgl32.Vec2
	if on {
		field = windfield.NewField(source.Velocity, source.Gusts, (*windfield.Shelter)(source.Shelter), sc.source.Time())
	}
	if field.Velocity != (mgl32.Vec3{}) {
		shake = mgl32.Vec2{float32(math.Mod(0.53*sc.source.Time(), 1)), float32(math.Mod(0.61*sc.source.Time(), 1))}
	}
	recast := sway.materialChanged || !sway.windy && field != windfield.Field{}
	sway.windy = sway.windy || field != windfield.Field{}
	sway.changed, sway.Field, sway.Shake = field != sway.Field || shake != sway.Shake, field, shake
	if sway.changed && slices.ContainsFunc(sc.dynamics, func(dyn *dynamicInstance) bool { return sc.swaysNow(dyn) && !sc.nodes[dyn.node].hidden }) {
		sc.Changed = true
	}
	for i := 0; recast && i < len(sc.nodes); i++ {
		if n, m := &sc.nodes[i], sc.nodes[i].model; m != nil && n.dynamic.deformed() != sc.deforms(m, n.dynamic.skinOrNil()) {
			sc.removeInstance(i)
			if err := sc.addInstance(i, m, nil, true); err != nil {
				return err
			}
			sc.setTraits(i, sc.source.Inherited(n.id))
		} else if sway.materialChanged && n.dynamic.deformed() {
			n.dynamic.fresh = true // It may have swayed until now.
		}
	}
	sc.Changed, sway.materialChanged = sc.Changed || recast, false
	return nil
}

// swaysNow reports whether the wind gives a dynamic instance a new pose in this frame.
func (sc *Scene) swaysNow(dyn *dynamicInstance) bool {
	carried := sc.Sway.Field.Velocity != mgl32.Vec3{} && sc.instances.items[dyn.node].Moved == sc.Tick
	return (sc.Sway.changed || carried) && dyn.deformed() && sc.nodes[dyn.node].model.sways()
}

// swayOf returns the job for one of a dynamic instance's submeshes, and how far that moves any
// vertex along each axis of the mesh. It reports whether there is such a job.
func (sc *Scene) swayOf(dyn *dynamicInstance, submesh int) (job spirv.SwayJob, reach mgl32.Vec3, sways bool) {
	s := sc.nodes[dyn.node].model.submeshes[submesh].material.Sway
	if !s.Moves() || sc.Sway.Field.Velocity == (mgl32.Vec3{}) {
		return job, reach, false
	}
	toWorld := &sc.instances.items[dyn.node].ToWorld
	job = spirv.SwayJob{
		ToWorld: *toWorld, FromWorld: vecmath.RowsOf(vecmath.Inverse(vecmath.MatrixOf(toWorld))), Ground: toWorld[1][3],
		Bend: max(s.Bend, 0), Height: cmp.Or(max(s.Height, 0), 1), Flutter: max(s.Flutter, 0), Root: s.Root,
	}
	if dyn.skin != nil {
		job.Ground = dyn.pose.joint(0)[1][3]
	}
	for axis, row := range job.FromWorld {
		reach[axis] = row.Vec3().Len() * (1.25*job.Bend + job.Flutter)
	}
	if sum := reach.LenSqr() + job.Height + job.Root; sum-sum != 0 {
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
				job.FirstThread, job.Target = uint32(sway.Vertices), sc.submeshes.items[index].FirstVertex
				sway.Jobs, sway.Vertices = append(sway.Jobs, job), sway.Vertices+sc.nodes[dyn.node].model.submeshes[i].primitive.vertices.count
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
	return sc.device.Setup(func(c *gpu.Commands) { c.Write(sc.Shelter.Buffer, 0, lees) })
}

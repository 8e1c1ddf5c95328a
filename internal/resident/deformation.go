package resident

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/spirv"
	"github.com/keel/keel/scene"
)

// Deformation is the work of morphing and skinning, which the GPU does.
type Deformation struct {
	// Jobs holds a spirv.DeformJob for each deformed primitive, and Pose their joints and weights.
	Jobs gpu.Binding
	Pose *gpu.Buffer

	groups    []*group
	poses     []mgl32.Vec4
	constants struct{ jobs, threads, fresh uint32 } // The shader's push constants.
	// runsDue is 2 after a change: once to move the vertices, and once to bring their last places up to them.
	runsDue int
}

// rig is what deforming a primitive takes.
type rig struct {
	influences, sets, offsets, morphs uint32

	rest       scene.Box
	byJoint    []scene.Box  // Around the vertices that each joint pulls.
	morphReach []mgl32.Vec3 // How far each morph moves any vertex along each axis.
}

func deformationsOf(n *scene.Node) (skinned, morphed bool) {
	for i := range n.Mesh.Primitives {
		p := &n.Mesh.Primitives[i]
		skinned = skinned || len(p.Influences) > 0 && n.Skin != nil && len(n.Skin.Joints) > 0
		morphed = morphed || len(p.Targets) > 0
	}
	return skinned, morphed
}

func (all *packer) addRig(p *scene.Primitive) rig {
	r := rig{influences: uint32(len(all.deformData)), sets: uint32(len(p.Influences)), morphs: uint32(len(p.Targets)), rest: p.Bounds()}
	floats := func(values []float32) {
		for _, x := range values {
			all.deformData = append(all.deformData, math.Float32bits(x))
		}
	}
	for v, position := range p.Positions {
		for _, set := range p.Influences {
			joints := set[v].Joints
			all.deformData = append(all.deformData, uint32(joints[0])|uint32(joints[1])<<16, uint32(joints[2])|uint32(joints[3])<<16)
			floats(set[v].Weights[:])
			for i, joint := range joints {
				if set[v].Weights[i] != 0 {
					r.byJoint = append(r.byJoint, make([]scene.Box, max(int(joint)+1-len(r.byJoint), 0))...)
					r.byJoint[joint] = r.byJoint[joint].Union(grown(scene.Box{Min: position, Max: position}, speck))
				}
			}
		}
	}
	r.offsets = uint32(len(all.deformData))
	for _, target := range p.Targets {
		var reach mgl32.Vec3
		for v := range p.Positions {
			for _, offsets := range [...][]mgl32.Vec3{target.Positions, target.Normals, target.Tangents} {
				offset := valueOr(offsets, v, mgl32.Vec3{})
				floats(offset[:])
			}
			for axis, x := range valueOr(target.Positions, v, mgl32.Vec3{}) {
				reach[axis] = max(reach[axis], mgl32.Abs(x))
			}
		}
		r.morphReach = append(r.morphReach, reach)
	}
	return r
}

// speck keeps the box of a point at the origin from counting as empty.
var speck = mgl32.Vec3{1e-6, 1e-6, 1e-6}

func grown(b scene.Box, by mgl32.Vec3) scene.Box {
	return scene.Box{Min: b.Min.Sub(by), Max: b.Max.Add(by)}
}

func (g *group) joints() int {
	if g.shape.skin == nil {
		return 0
	}
	return len(g.shape.skin.Joints)
}

// joint returns the transform from the mesh's space to the world's, by way of one joint.
func (g *group) joint(j int) mgl32.Mat4 {
	return matrixOf([3]mgl32.Vec4(g.pose[3*min(max(j, 0), g.joints()-1):]))
}

// planDeformation points each deformed batch at vertices of its own, and lists the jobs that fill them.
func (w *World) planDeformation(groups []*group) (err error) {
	d := &w.Deformation
	var jobs []spirv.DeformJob
	var ends []int
	for _, g := range groups {
		if !g.shape.deformed {
			continue
		}
		var morphs uint32
		g.ToPrevious = uint32(w.deformed)
		for _, b := range g.batches {
			r, thread := &b.rig, d.constants.threads
			jobs = append(jobs, spirv.DeformJob{
				FirstThread: thread, Source: uint32(b.firstVertex), Target: uint32(w.own) + thread, ToPrevious: g.ToPrevious,
				Vertices: uint32(b.vertices), Influences: r.influences, Sets: r.sets, Offsets: r.offsets, Morphs: r.morphs,
				Pose: uint32(len(d.poses)), Joints: uint32(g.joints()),
			})
			b.firstVertex, morphs = w.own+int(thread), max(morphs, r.morphs)
			d.constants.threads += uint32(b.vertices)
		}
		d.poses = append(d.poses, make([]mgl32.Vec4, 3*g.joints()+int(morphs))...)
		d.groups, ends = append(d.groups, g), append(ends, len(d.poses))
	}
	start := 0
	for i, g := range d.groups {
		g.pose, start = d.poses[start:ends[i]], ends[i]
		w.readPose(g)
		g.fitBounds()
	}
	d.constants.jobs, d.constants.fresh, d.runsDue = uint32(len(jobs)), 1, 1
	if d.Jobs.Buffer, err = w.device.NewBufferWith("the deformation jobs", gpu.StorageRead, gpu.Bytes(jobs)); err != nil {
		return err
	}
	d.Pose, err = w.device.NewBufferWith("the poses", gpu.StorageRead, gpu.Bytes(d.poses))
	return err
}

// pose follows the joints and morph weights that changed.
func (w *World) pose() {
	for _, g := range w.groups {
		instance := &w.instances[g.nodes[0]]
		g.Moving = instance.ToWorld != instance.PreviousToWorld
		if len(w.changes) > 0 && w.readPose(g) {
			toWorld := matrixOf(instance.ToWorld)
			w.disturb(g, toWorld)
			g.fitBounds()
			w.enclose(g, toWorld)
			g.Moving, w.runsDue = true, 2
		}
	}
}

// readPose takes a group's pose from the scene, and reports whether it is a new one.
func (w *World) readPose(g *group) (changed bool) {
	for j := range g.joints() {
		skin := g.shape.skin
		rows := rowsOf(w.source.World(skin.Joints[j]).Mul4(valueOr(skin.InverseBind, j, mgl32.Ident4())))
		changed = changed || !slices.Equal(g.pose[3*j:3*j+3], rows[:])
		copy(g.pose[3*j:], rows[:])
	}
	n, _ := w.source.Node(g.shape.alone)
	if n.Weights == nil {
		n.Weights = g.shape.mesh.Weights
	}
	weights := g.pose[3*g.joints():]
	for i := range weights {
		weight := valueOr(n.Weights, i, 0)
		changed, weights[i][0] = changed || weights[i][0] != weight, weight
	}
	return changed
}

// fitBounds bounds each batch in its pose. A skinned vertex is a mean of places that its joints
// would each put it in, so it lies within the union of their boxes.
func (g *group) fitBounds() {
	if g.joints() > 0 {
		g.Mirrored = g.joint(0).Mat3().Det() < 0
	}
	for _, b := range g.batches {
		var reach mgl32.Vec3
		for i, r := range b.rig.morphReach {
			reach = reach.Add(r.Mul(mgl32.Abs(g.pose[3*g.joints()+i][0])))
		}
		if b.bounds = grown(b.rig.rest, reach); g.joints() == 0 {
			continue
		}
		if b.bounds = b.bounds.Transformed(g.joint(0)); len(b.rig.byJoint) > 0 {
			b.bounds = scene.Box{}
		}
		for j, box := range b.rig.byJoint {
			if !box.Empty() {
				b.bounds = b.bounds.Union(grown(box, reach).Transformed(g.joint(j)))
			}
		}
	}
}

// SendPose records the copy that brings Pose up to date.
func (d *Deformation) SendPose(c *gpu.Commands) {
	if d.runsDue == 2 {
		c.Write(d.Pose, 0, gpu.Bytes(d.poses))
	}
}

// Deform records the dispatch of the deformation shader, if any vertex needs it.
func (d *Deformation) Deform(c *gpu.Commands) {
	const row = 1 << 20 // Threads, since a row of work groups is limited.
	if threads := int(d.constants.threads); d.runsDue > 0 && threads > 0 {
		c.Push(gpu.BytesOf(&d.constants))
		c.Dispatch(min(threads, row), (threads+row-1)/row)
		d.runsDue, d.constants.fresh = d.runsDue-1, 0
	}
}

package gpuscene

import (
	"slices"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/scenekit/capsule"
	"github.com/keel/keel/scene"
)

// Caster is an object with shadows of its own.
type Caster struct {
	// Index is what its instances know it by. It is over 0, and under World.CasterSlots.
	Index   int
	Shadows scene.Shadows
	Bounds  scene.Box
	// Invalidated holds the parts that moved since the last frame, where they were and where they are.
	Invalidated scene.Box
	// Regrouped says that since the last frame, more may have happened to its parts than a move.
	Regrouped bool
	// Capsules is how many it has.
	Capsules int

	id               scene.NodeID
	members          []*dynamicInstance
	withCapsules     []*dynamicInstance
	moved, regrouped bool
}

func shadowsOf(s *scene.Scene, id scene.NodeID) scene.Shadows {
	caster, _ := s.Node(s.Inherited(id).Caster)
	return caster.Shadows
}

// setCaster makes an instance a part of the caster of some node, or of none.
func (w *Scene) setCaster(i int, id scene.NodeID) *Caster {
	a := w.nodes[i].dynamic
	if a != nil && a.caster != nil && a.caster.id != id {
		w.invalidate(i)
		if w.leaveCaster(a); !a.deformed() {
			w.removeDynamic(a)
		}
	}
	source, ok := w.source.Node(id)
	if !ok {
		return nil
	}
	c := w.castersByNode[id]
	if c == nil {
		// Significance gives characters shadows and takes them away all the time, which must not allocate.
		if last := len(w.freeCasters) - 1; last >= 0 {
			c, w.freeCasters = w.freeCasters[last], w.freeCasters[:last]
		} else {
			c = &Caster{Index: w.CasterSlots}
		}
		c.id = id
		w.castersByNode[id], w.Casters, w.CasterSlots = c, append(w.Casters, c), max(w.CasterSlots, c.Index+1)
	}
	if a = w.nodes[i].dynamic; a == nil {
		a = w.addDynamic(i)
	}
	if a.caster != c {
		w.invalidate(i)
		a.caster, c.members = c, append(c.members, a)
	}
	c.Shadows, c.regrouped = source.Shadows, true
	return c
}

func (w *Scene) leaveCaster(a *dynamicInstance) {
	if c := a.caster; c != nil {
		a.caster, c.regrouped = nil, true
	}
}

// followCasters comes after their members have been followed.
func (w *Scene) followCasters() {
	w.Casters = slices.DeleteFunc(w.Casters, func(c *Caster) bool {
		if c.regrouped {
			c.members = slices.DeleteFunc(c.members, func(a *dynamicInstance) bool { return a.caster != c })
		}
		if c.regrouped || c.moved {
			c.Bounds = scene.Box{}
			for _, a := range c.members {
				c.Bounds = c.Bounds.Union(a.box)
			}
		}
		if c.regrouped {
			w.chooseCapsules(c)
			c.Regrouped = true
		}
		if c.moved, c.regrouped = false, false; len(c.members) == 0 {
			w.freeCasters = append(w.freeCasters, c)
			delete(w.castersByNode, c.id)
		}
		return len(c.members) == 0
	})
}

func (w *Scene) chooseCapsules(c *Caster) {
	c.withCapsules, c.Capsules = slices.Delete(c.withCapsules, 0, len(c.withCapsules)), 0
	for _, a := range c.members {
		// Small parts, such as eyes and buckles, would add little but cost.
		if n := &w.nodes[a.node]; c.Shadows&scene.CapsuleShadow != 0 && !n.hidden && a.box.Radius() >= c.Bounds.Radius()/8 {
			c.withCapsules, c.Capsules = append(c.withCapsules, a), c.Capsules+len(n.model.capsules.fitted)
		}
	}
}

// AppendCapsules appends an object's capsules, as it is posed.
func (w *Scene) AppendCapsules(list []spirv.Capsule, c *Caster, blocksSun bool) []spirv.Capsule {
	for _, a := range c.withCapsules {
		toWorld := vecmath.MatrixOf(&w.instances.items[a.node].ToWorld)
		for _, fitted := range w.nodes[a.node].model.capsules.fitted {
			if a.skin != nil {
				toWorld = vecmath.MatrixOf(a.pose.joint(fitted.Joint))
			}
			scale := (toWorld.Col(0).Len() + toWorld.Col(1).Len() + toWorld.Col(2).Len()) / 3
			posed := spirv.Capsule{A: toWorld.Mul4x1(fitted.A.Vec4(1)).Vec3(), B: toWorld.Mul4x1(fitted.B.Vec4(1)).Vec3(), Radius: fitted.Radius * scale}
			if blocksSun {
				posed.BlocksSun = 1
			}
			if posed.Radius > 0 {
				list = append(list, posed)
			}
		}
	}
	return list
}

// capsulesKey is for the capsules that stand in for a mesh.
type capsulesKey struct{ mesh *scene.Mesh }

type capsules struct {
	refCount
	fitted []capsule.Capsule
}

const capsulesPerMesh = 16

func (capsulesKey) work() int { return 0 }

func (r capsulesKey) build(*loader, string) (asset, error) {
	for i := range r.mesh.Primitives {
		if err := validate(r.mesh, i); err != nil {
			return nil, err
		}
	}
	return &capsules{fitted: capsule.Fit(r.mesh, capsulesPerMesh)}, nil
}

func (*capsules) free(*Assets) {}

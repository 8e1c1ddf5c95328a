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
	// Index is what its instances know it by. It is over 0, and under Scene.CasterSlots.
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
func (sc *Scene) setCaster(i int, id scene.NodeID) *Caster {
	dyn := sc.nodes[i].dynamic
	if dyn != nil && dyn.caster != nil && dyn.caster.id != id {
		sc.invalidate(i)
		if sc.leaveCaster(dyn); !dyn.deformed() {
			sc.removeDynamic(dyn)
		}
	}
	source, ok := sc.source.Node(id)
	if !ok {
		return nil
	}
	c := sc.castersByNode[id]
	if c == nil {
		// Significance gives characters shadows and takes them away all the time, which must not allocate.
		if last := len(sc.freeCasters) - 1; last >= 0 {
			c, sc.freeCasters = sc.freeCasters[last], sc.freeCasters[:last]
		} else {
			c = &Caster{Index: sc.CasterSlots}
		}
		c.id = id
		sc.castersByNode[id], sc.Casters, sc.CasterSlots = c, append(sc.Casters, c), max(sc.CasterSlots, c.Index+1)
	}
	if dyn = sc.nodes[i].dynamic; dyn == nil {
		dyn = sc.addDynamic(i)
	}
	if dyn.caster != c {
		sc.invalidate(i)
		dyn.caster, c.members = c, append(c.members, dyn)
	}
	c.Shadows, c.regrouped = source.Shadows, true
	return c
}

func (sc *Scene) leaveCaster(dyn *dynamicInstance) {
	if c := dyn.caster; c != nil {
		dyn.caster, c.regrouped = nil, true
	}
}

// followCasters comes after their members have been followed.
func (sc *Scene) followCasters() {
	sc.Casters = slices.DeleteFunc(sc.Casters, func(c *Caster) bool {
		if c.regrouped {
			c.members = slices.DeleteFunc(c.members, func(dyn *dynamicInstance) bool { return dyn.caster != c })
		}
		if c.regrouped || c.moved {
			c.Bounds = scene.Box{}
			for _, dyn := range c.members {
				c.Bounds = c.Bounds.Union(dyn.box)
			}
		}
		if c.regrouped {
			sc.chooseCapsules(c)
			c.Regrouped = true
		}
		if c.moved, c.regrouped = false, false; len(c.members) == 0 {
			sc.freeCasters = append(sc.freeCasters, c)
			delete(sc.castersByNode, c.id)
		}
		return len(c.members) == 0
	})
}

func (sc *Scene) chooseCapsules(c *Caster) {
	c.withCapsules, c.Capsules = slices.Delete(c.withCapsules, 0, len(c.withCapsules)), 0
	for _, dyn := range c.members {
		// Small parts, such as eyes and buckles, would add little but cost.
		if n := &sc.nodes[dyn.node]; c.Shadows&scene.CapsuleShadow != 0 && !n.hidden && sc.castsShadows(dyn.node) && dyn.box.Radius() >= c.Bounds.Radius()/8 {
			c.withCapsules, c.Capsules = append(c.withCapsules, dyn), c.Capsules+len(n.model.capsules.fitted)
		}
	}
}

// AppendCapsules appends an object's capsules, as it is posed.
func (sc *Scene) AppendCapsules(list []spirv.Capsule, c *Caster, blocksSun bool) []spirv.Capsule {
	for _, dyn := range c.withCapsules {
		toWorld := vecmath.MatrixOf(&sc.instances[dyn.node].toWorld)
		for _, fitted := range sc.nodes[dyn.node].model.capsules.fitted {
			if dyn.skin != nil {
				toWorld = vecmath.MatrixOf(dyn.pose.joint(fitted.Joint))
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

func (k capsulesKey) build(*loader, string) (asset, error) {
	if err := validateMesh(k.mesh); err != nil {
		return nil, err
	}
	return &capsules{fitted: capsule.Fit(k.mesh, capsulesPerMesh)}, nil
}

func (*capsules) free(*Assets) {}

package gpuscene

import (
	"cmp"
	"math"
	"slices"

	"github.com/bits-and-blooms/bitset"
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// bakes is a scene's baked lighting: its own, and that of each inserted model.
type bakes struct {
	// lighting is the scene's own. Another one replaces all the contents, as another source does.
	lighting *lightmap.Lighting
	// levels has the smallest first, so that one inside another takes precedence.
	levels       []*level
	levelsByRoot map[scene.NodeID]*level
	// hasHadInserted stays set, so that the coming and going of levels changes the shaders only once.
	hasHadInserted bool

	levelTable table[spirv.BakedLevel]
	placeTable table[spirv.LightmapPlace]
	firstLevel uint32 // Of those in use, from 1.

	stationary   bitset.BitSet // The nodes that stand for a light of some level.
	matchesLight bool          // Every light must be compared with the levels again.
}

// level is one bake, under the transform of its root.
type level struct {
	*lightmap.Lighting
	bakeFit
	root     scene.NodeID
	asset    *bakedLight
	lightmap uint32 // Its index among the textures.
	index    int    // In levelTable.
	places   []int  // In placeTable.
	tag      uint32 // Tells its baked shadows from those of its neighbours.

	toWorld  mgl32.Mat4
	hidden   bool
	followed uint32 // The last tick in which the scene had it.
}

func (l *level) inUse() bool { return !l.hidden && l.fit.Stale == "" }

// size is the factor by which its transform lengthens things.
func (l *level) size() float32 {
	return float32(math.Cbrt(float64(mgl32.Abs(l.toWorld.Mat3().Det()))))
}

func (l *level) radius() float32 { return scene.Box(l.Bounds).Radius() * l.size() }

func (l *level) center() mgl32.Vec3 {
	return l.toWorld.Mul4x1(scene.Box(l.Bounds).Center().Vec4(1)).Vec3()
}

func lightingOf(b *scene.Bake) *lightmap.Lighting { return (*lightmap.Sealed)(b).Open() }

// Baked reports whether shaders must read baked lighting.
func (sc *Scene) Baked() bool { return sc.firstLevel != 0 || sc.hasHadInserted }

// BakedLevels returns what shaders need to find the levels, as spirv.Frame explains.
func (sc *Scene) BakedLevels() (places gpu.Address, first uint32) {
	return sc.lightmapPlaces.Address, sc.firstLevel
}

// HasBake reports whether a scene, which need not be on the device, has baked lighting.
func HasBake(s *scene.Scene) bool {
	for range s.Bakes() {
		return true
	}
	return false
}

// followLevels comes before the changed nodes.
func (sc *Scene) followLevels() error {
	found := 0
	for root, bake := range sc.source.Bakes() {
		l, toWorld := sc.levelsByRoot[root], sc.source.World(root)
		if l == nil {
			l = &level{Lighting: lightingOf(bake), root: root, toWorld: toWorld}
			if err := sc.addLevel(l); err != nil {
				return err
			}
		}
		sc.matchesLight = sc.matchesLight || toWorld != l.toWorld
		l.toWorld, l.followed = toWorld, sc.Tick
		l.hidden = sc.source.Inherited(root).Hidden || !(l.size() > 0 && vecmath.Finite(l.size()))
		found++
	}
	if found < len(sc.levels) {
		sc.levels = slices.DeleteFunc(sc.levels, func(l *level) bool {
			if l.followed != sc.Tick {
				sc.removeLevel(l)
			}
			return l.followed != sc.Tick
		})
	}
	return nil
}

func (sc *Scene) addLevel(l *level) (err error) {
	if l.asset, err = acquire[*bakedLight](sc, bakeKeyOf(l.Lighting), lightmapName); err != nil {
		return err
	}
	l.bakeFit, l.tag, l.index = newBakeFit(l.Lighting), sc.tagFor(l), sc.levelTable.add(spirv.BakedLevel{})
	pack := func(texels [2]uint16) uint32 { return uint32(texels[0]) | uint32(texels[1])<<16 }
	for _, p := range l.Places {
		l.places = append(l.places, sc.placeTable.add(spirv.LightmapPlace{Size: pack(p.Size), Front: pack(p.Front), Back: pack(p.Back), Level: uint32(l.index)}))
	}
	sc.levels = append(sc.levels, l)
	slices.SortStableFunc(sc.levels, func(a, b *level) int { return cmp.Compare(a.radius(), b.radius()) })
	put(&sc.levelsByRoot, l.root, l)
	sc.matchesLight, sc.hasHadInserted = true, sc.hasHadInserted || l.root != scene.NodeID{}
	l.lightmap, err = sc.device.TextureIndex(l.asset.image, gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp, NoMips: true})
	return err
}

// tagFor returns the tag whose nearest level is the farthest from a new one.
func (b *bakes) tagFor(l *level) uint32 {
	gaps := slices.Repeat([]float32{vecmath.Inf}, spirv.LevelTags)
	for _, other := range b.levels {
		if gap := other.center().Sub(l.center()).Len() - other.radius(); gap < gaps[other.tag] {
			gaps[other.tag] = gap
		}
	}
	return uint32(slices.Index(gaps, slices.Max(gaps)))
}

func (sc *Scene) removeLevel(l *level) {
	for _, place := range l.places {
		sc.placeTable.remove(place)
	}
	sc.levelTable.remove(l.index)
	delete(sc.levelsByRoot, l.root)
	sc.assets.release(l.asset)
	sc.matchesLight = true
}

func (b *bakes) releaseBakes(a *Assets) {
	for _, l := range b.levels {
		a.release(l.asset)
	}
}

// commitLevels comes after the levels are fitted.
func (sc *Scene) commitLevels() error {
	sc.firstLevel = 0
	for _, l := range slices.Backward(sc.levels) {
		var packed spirv.BakedLevel
		if l.inUse() {
			packed = sc.packLevel(l)
			packed.Next, sc.firstLevel = sc.firstLevel, uint32(l.index+1)
		}
		if packed != sc.levelTable.items[l.index] {
			sc.levelTable.set(l.index, packed)
		}
	}
	return cmp.Or(
		sc.levelTable.commit(sc.device, &sc.Bake.Buffer, "the scene's baked levels"),
		sc.placeTable.commit(sc.device, &sc.lightmapPlaces, "the scene's places in lightmaps"),
	)
}

func (sc *Scene) packLevel(l *level) spirv.BakedLevel {
	g := &l.Grid
	gridToWorld := l.toWorld.Mul4(mgl32.Scale3D(g.Spacing, g.Spacing, g.Spacing))
	corner := sc.source.Position(l.root).Add(vecmath.TransformVector(&l.toWorld, vecmath.To64(g.Origin)))
	gridToWorld.SetCol(3, vecmath.To32(corner.Sub(sc.Origin)).Vec4(1))
	packed := spirv.BakedLevel{
		WorldToGrid: vecmath.InverseRows(gridToWorld), Scale: l.fit.Scale, Lightmap: l.lightmap,
		Low: l.Bounds.Min.Sub(g.Origin).Mul(1 / g.Spacing), High: l.Bounds.Max.Sub(g.Origin).Mul(1 / g.Spacing), Spacing: g.Spacing * l.size(),
		X: uint32(g.Counts[0]), Y: uint32(g.Counts[1]), Z: uint32(g.Counts[2]), Probes: l.asset.probes.Address,
	}
	if len(sc.levels) > 1 {
		packed.Tag = spirv.LevelTags | l.tag
	}
	return packed
}

// lightmapPlace returns a node's place in a lightmap, as its instance's flags hold that.
func (sc *Scene) lightmapPlace(n *node) uint32 {
	placeIn := func(root scene.NodeID) uint32 {
		if l := sc.levelsByRoot[root]; l != nil {
			if known := l.Nodes[n.id]; known.Mesh == any(n.model.source) {
				return uint32(l.places[known.Place]+1) << spirv.InstancePlaceShift
			}
		}
		return 0
	}
	place := placeIn(scene.NodeID{})
	for at := n.id; place == 0 && sc.hasHadInserted && at != (scene.NodeID{}); {
		at = sc.source.Parent(at)
		place = placeIn(at)
	}
	return place
}

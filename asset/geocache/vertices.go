package geocache

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/scene"
)

// vertices bakes a node as a track for each vertex.
func (b *baker) vertices(id scene.NodeID, n *scene.Node) (p piece) {
	for _, source := range n.Mesh.Primitives {
		count := len(source.Positions)
		if count > 0 && len(source.Normals) == 0 {
			source.GenerateNormals()
			count = len(source.Positions)
		}
		local, tracks := part{Primitive: source, tracks: make([]uint32, count)}, make([]animcache.Track, count)
		local.Positions = make([]mgl32.Vec3, count)
		parallel.For(count, 1024, func(first, end int) {
			d := deformer{nodeChain: b.source.chainOf(id), skin: n.Skin, Primitive: &source, poses: map[float32]*pose{}}
			fitter := animcache.Fitter{Tolerance: b.fitter.Tolerance}
			for v := first; v < end && b.ctx.Err() == nil; v++ {
				local.tracks[v] = uint32(len(p.tracks) + v)
				tracks[v] = fitter.Fit(d.times, leastRadius*b.tolerance, func(seconds float32) animcache.Key { return d.key(v, seconds) })
			}
			if first == 0 {
				local.mirrored = slices.ContainsFunc(d.times, func(seconds float32) bool { return d.transform(0, d.poseAt(seconds)).Det() < 0 })
			}
		})
		p.parts, p.tracks = append(p.parts, local), append(p.tracks, tracks...)
	}
	return p
}

// deformer morphs and skins one vertex at a time, as the renderer would.
type deformer struct {
	*nodeChain
	*scene.Primitive
	skin  *scene.Skin
	poses map[float32]*pose
}

type pose struct {
	// transforms are the joints', or without a skin just the node's.
	transforms []mgl32.Mat4
	// A baked animation has a morph target for each frame, so these are only the ones in use.
	targets []int
	weights []float32
}

func (d *deformer) poseAt(seconds float32) *pose {
	if known := d.poses[seconds]; known != nil {
		return known
	}
	p := &pose{transforms: []mgl32.Mat4{d.pose(seconds)}}
	if len(d.joints) > 0 && len(d.Influences) > 0 {
		p.transforms = nil
		for i, joint := range d.joints {
			if p.transforms = append(p.transforms, d.scene.World(joint)); i < len(d.skin.InverseBind) {
				p.transforms[i] = p.transforms[i].Mul4(d.skin.InverseBind[i])
			}
		}
	}
	for i, weight := range d.weights() {
		if weight != 0 && i < len(d.Targets) {
			p.targets, p.weights = append(p.targets, i), append(p.weights, weight)
		}
	}
	d.poses[seconds] = p
	return p
}

func (d *deformer) transform(vertex int, p *pose) (sum mgl32.Mat4) {
	for _, set := range d.Influences {
		for i, joint := range set[vertex].Joints {
			if weight := set[vertex].Weights[i]; weight != 0 {
				sum = sum.Add(p.transforms[min(int(joint), len(p.transforms)-1)].Mul(weight))
			}
		}
	}
	if sum[15] > 0 {
		return sum.Mul(1 / sum[15])
	}
	return p.transforms[0]
}

// key returns where a vertex is, and the rotation that gives it its normal and tangent.
func (d *deformer) key(vertex int, seconds float32) animcache.Key {
	p := d.poseAt(seconds)
	morphed := func(v mgl32.Vec3, of func(*scene.MorphTarget) []mgl32.Vec3) mgl32.Vec3 {
		for i, target := range p.targets {
			if offsets := of(&d.Targets[target]); len(offsets) > 0 {
				v = v.Add(offsets[vertex].Mul(p.weights[i]))
			}
		}
		return v
	}
	m := d.transform(vertex, p)
	position := morphed(d.Positions[vertex], func(t *scene.MorphTarget) []mgl32.Vec3 { return t.Positions })
	key := animcache.Key{Seconds: seconds, Position: m.Mul4x1(position.Vec4(1)).Vec3(), Rotation: mgl32.QuatIdent(), Scale: 1}
	if len(d.Normals) == 0 {
		return key
	}
	x, y, z := m.Mat3().Cols()
	cofactors, rest := mgl32.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)), vecmath.UnitOr(d.Normals[vertex], up)
	normal := cofactors.Mul3x1(morphed(rest, func(t *scene.MorphTarget) []mgl32.Vec3 { return t.Normals }))
	if cofactors.Col(0).Dot(x) < 0 {
		normal = normal.Mul(-1)
	}
	along := frameOf(rest, up).Col(1) // Any tangent serves to keep the rotation steady.
	if len(d.Tangents) > 0 {
		along = d.Tangents[vertex].Vec3()
	}
	tangent := m.Mat3().Mul3x1(morphed(along, func(t *scene.MorphTarget) []mgl32.Vec3 { return t.Tangents }))
	key.Rotation = mgl32.Mat4ToQuat(frameOf(normal, tangent).Mul3(frameOf(rest, along).Transpose()).Mat4())
	return key
}

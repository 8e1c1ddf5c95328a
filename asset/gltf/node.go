package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/scene"
)

// placement is where a node of the document stands, in its tree and in the scene.
type placement struct {
	parent ref
	depth  int
	root   int          // The top of its tree.
	id     scene.NodeID // Zero if it is not in the scene.
	// instances are the children that draw its mesh in its place.
	instances    []instance
	copies       int // How many of those it will have.
	morphTargets int
}

func (p *placement) placed() bool { return p.id != scene.NodeID{} }

func (l *loader) nodeLabel(i int) string { return label("node", i, l.doc.Nodes[i].Name) }

// linkNodes checks that the nodes form trees, so that no later walk can loop or meet itself.
func (l *loader) linkNodes() error {
	l.nodes = make([]placement, len(l.doc.Nodes))
	for i := range l.doc.Nodes {
		for _, r := range l.doc.Nodes[i].Children {
			child, err := find(l.nodes, r, "node")
			if err != nil {
				return fmt.Errorf("%s: children: %w", l.nodeLabel(i), err)
			}
			if child.parent.set {
				return fmt.Errorf("%s: it has two parents, %s and %s", l.nodeLabel(r.index), l.nodeLabel(child.parent.index), l.nodeLabel(i))
			}
			child.parent = ref{i, true}
		}
	}
	reached := make([]bool, len(l.nodes))
	for _, root := range l.roots() {
		for i := range l.tree(root.index) {
			at := &l.nodes[i]
			if reached[i], at.root, at.depth = true, root.index, 1; at.parent.set {
				at.depth += l.nodes[at.parent.index].depth
			}
			if at.depth > limits.NodeDepth {
				return fmt.Errorf("%s: it lies over %d nodes deep", l.nodeLabel(i), limits.NodeDepth)
			}
		}
	}
	if i := slices.Index(reached, false); i >= 0 {
		for range l.nodes { // It may only hang from the cycle; so many steps up end inside it.
			i = l.nodes[i].parent.index
		}
		return fmt.Errorf("%s: it is its own ancestor", l.nodeLabel(i))
	}
	return nil
}

// roots returns the nodes that have no parent.
func (l *loader) roots() []ref {
	var roots []ref
	for i := range l.nodes {
		if !l.nodes[i].parent.set {
			roots = append(roots, ref{i, true})
		}
	}
	return roots
}

// tree yields root and all under it, parents first.
func (l *loader) tree(root int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for stack := []int{root}; len(stack) > 0; {
			i := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; !yield(i) {
				return
			}
			for _, child := range slices.Backward(l.doc.Nodes[i].Children) {
				if l.nodes[child.index].parent.set { // Otherwise the scene has made it a root.
					stack = append(stack, child.index)
				}
			}
		}
	}
}

// chooseScene finds the tops of the default scene's trees.
func (l *loader) chooseScene() error {
	roots, name := l.roots(), ""
	if l.doc.Scene.set || len(l.doc.Scenes) > 0 {
		which := cmp.Or(l.doc.Scene, ref{0, true})
		source, err := find(l.doc.Scenes, which, "scene")
		if err != nil {
			return err
		}
		roots, name = source.Nodes, label("scene", which.index, source.Name)
	}
	chosen := make([]bool, len(l.nodes))
	for _, r := range roots {
		if _, err := find(l.nodes, r, "node"); err != nil {
			return located(name, err)
		}
		if !chosen[r.index] {
			chosen[r.index], l.tops = true, append(l.tops, r.index)
		}
	}
	for _, top := range l.tops {
		for i := range l.tree(top) {
			if chosen[i] && i != top {
				return fmt.Errorf("%s: it has two parents, %s and %s", l.nodeLabel(i), name, l.nodeLabel(l.nodes[i].parent.index))
			}
		}
	}
	// Any parent that is left lies outside the scene, as a Unity exporter writes it, and does not count.
	for _, top := range l.tops {
		l.nodes[top].parent = ref{}
	}
	return nil
}

func (l *loader) placeScene() error {
	for _, top := range l.tops {
		for i := range l.tree(top) {
			if err := l.placeNode(i); err != nil {
				return located(l.nodeLabel(i), err)
			}
		}
	}
	return nil
}

// placeNode adds a node with all that it carries.
func (l *loader) placeNode(i int) (err error) {
	source := &l.doc.Nodes[i]
	var n scene.Node
	if n.Camera, err = l.camera(source.Camera); err != nil {
		return err
	}
	if n.Light, err = l.light(source.Extensions.Punctual.Light); err != nil {
		return err
	}
	if err := readNodeExtras(&n, source.Extras); err != nil {
		return err
	}
	if !source.Mesh.set {
		return l.addNode(i, n)
	}
	model, err := l.model(i)
	if err != nil {
		return err
	}
	poses, err := l.instancePoses(source.Extensions.Instancing.Attributes)
	if err != nil {
		return fmt.Errorf("instances: %w", err)
	}
	if poses == nil {
		n.Mesh, n.Variants, n.Skin, n.Weights = model.Mesh, model.Variants, model.Skin, model.Weights
	}
	if err := l.addNode(i, n); err != nil {
		return err
	}
	return l.addInstances(i, model, poses)
}

// model returns a node with only the mesh, variants, skin and morph weights of node i.
func (l *loader) model(i int) (scene.Node, error) {
	source := &l.doc.Nodes[i]
	m, err := l.mesh(source.Mesh)
	if err != nil {
		return scene.Node{}, err
	}
	n := scene.Node{Mesh: m.Mesh, Variants: m.variants}
	l.nodes[i].morphTargets = len(m.Weights)
	if len(source.Weights) == len(m.Weights) {
		n.Weights = source.Weights
	} else if len(source.Weights) > 0 {
		l.warn("%s: ignored its %d weights for %d morph targets", l.nodeLabel(i), len(source.Weights), len(m.Weights))
	}
	if !source.Skin.set {
		return n, nil
	}
	if !m.hasJoints {
		l.warn("%s: ignored its skin, since its mesh has no joints", l.nodeLabel(i))
		return n, nil
	}
	if n.Skin, err = l.skin(source.Skin); err != nil {
		return n, err
	}
	if joints := len(n.Skin.InverseBind); m.skinJoints == 0 || joints < m.skinJoints {
		m.skinJoints = joints
	}
	return n, nil
}

// addNode gives n the name, transform and visibility of node i, and adds it under that node's parent.
func (l *loader) addNode(i int, n scene.Node) (err error) {
	source, at := &l.doc.Nodes[i], &l.nodes[i]
	n.Name, n.Transform, n.Hidden = source.Name, source.transform(), !or(source.Extensions.Visibility.Visible, true)
	if n.Origin = source.Translation.remainder; source.hasMatrix() {
		n.Origin = source.Matrix.remainder
	}
	var parent scene.NodeID
	if at.parent.set {
		parent = l.nodes[at.parent.index].id
	}
	at.id, err = l.attach(parent, n)
	return err
}

// attach adds a node under parent, or at the root if that is zero.
func (l *loader) attach(parent scene.NodeID, n scene.Node) (id scene.NodeID, err error) {
	if id, err = l.scene.AddChild(parent, n); err != nil {
		return id, err
	}
	if !allFinite(l.scene.World(id)) {
		return id, errors.New("its transform is not finite")
	}
	return id, nil
}

func (n *nodeJSON) transform() mgl32.Mat4 {
	if !n.hasMatrix() {
		return n.pose().Matrix()
	}
	// A transform must be affine. That also keeps all zeros from meaning the identity.
	m := n.Matrix.value
	m.SetRow(3, mgl32.Vec4{0, 0, 0, 1})
	return m
}

// hasMatrix discounts the identity, which some exporters write beside the real pose.
func (n *nodeJSON) hasMatrix() bool { return n.Matrix != nil && n.Matrix.value != mgl32.Ident4() }

// pose returns the node's transform in parts. A matrix loses any shear.
func (n *nodeJSON) pose() scene.Pose {
	if !n.hasMatrix() {
		return scene.Pose{
			Translation: n.Translation.value,
			Rotation:    quaternion(n.Rotation.value),
			Scale:       n.Scale.or(mgl32.Vec3{1, 1, 1}),
		}
	}
	m := n.Matrix.value
	pose := scene.Pose{Translation: m.Col(3).Vec3()}
	pose.Scale[0], pose.Scale[1], pose.Scale[2] = mgl32.Extract3DScale(m)
	if m.Mat3().Det() < 0 {
		pose.Scale[0] *= -1
	}
	q := mgl32.Mat4ToQuat(m.Mul4(mgl32.Scale3D(1/pose.Scale[0], 1/pose.Scale[1], 1/pose.Scale[2])))
	pose.Rotation = quaternion(q.V.Vec4(q.W))
	return pose
}

// quaternion returns x, y, z, w as a rotation. One with no length is the identity.
func quaternion(v mgl32.Vec4) mgl32.Quat {
	if !normalize(v[:]) {
		return mgl32.QuatIdent()
	}
	return v.Quat()
}

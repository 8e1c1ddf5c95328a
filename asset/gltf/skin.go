package gltf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/scene"
)

// skin returns a skin without its joints, which bindSkins adds once every node has its ID.
func (l *loader) skin(r ref) (*scene.Skin, error) {
	if skin, ok := l.skins[r]; ok {
		return skin, nil
	}
	source, err := find(l.doc.Skins, r, "skin")
	if err != nil {
		return nil, err
	}
	skin := &scene.Skin{Name: source.Name}
	if skin.InverseBind, err = l.inverseBind(source); err != nil {
		return nil, located(label("skin", r.index, source.Name), err)
	}
	l.skins[r] = skin
	return skin, nil
}

func (l *loader) inverseBind(source *skinJSON) ([]mgl32.Mat4, error) {
	joints := len(source.Joints)
	if joints == 0 {
		return nil, errors.New("it has no joints")
	}
	if !source.InverseBindMatrices.set {
		return slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, joints), nil
	}
	a, err := l.open(source.InverseBindMatrices, "MAT4")
	if err != nil {
		return nil, err
	}
	if a.count < joints {
		return nil, fmt.Errorf("it has %d inverse bind matrices for %d joints", a.count, joints)
	}
	a.window = span{count: joints}
	matrices := vectors[mgl32.Mat4](a)
	if zeroNonFinite(matrices) {
		return nil, errors.New("an inverse bind matrix is not finite")
	}
	return matrices, nil
}

func (l *loader) bindSkins() error {
	for i, source := range l.doc.Skins {
		skin, used := l.skins[ref{i, true}]
		if !used {
			continue
		}
		for _, r := range source.Joints {
			id, err := l.joint(r)
			if err != nil {
				return located(label("skin", i, source.Name), err)
			}
			skin.Joints = append(skin.Joints, id)
		}
	}
	return nil
}

// joint returns a node's ID. If the scene leaves its skeleton out, that is added, bare.
func (l *loader) joint(r ref) (scene.NodeID, error) {
	at, err := find(l.nodes, r, "node")
	if err != nil {
		return scene.NodeID{}, err
	}
	if !at.placed() {
		for i := range l.tree(at.root) {
			if err := l.addNode(i, scene.Node{}); err != nil {
				return scene.NodeID{}, located(l.nodeLabel(i), err)
			}
		}
	}
	return at.id, nil
}

package geocache

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/internal/data/nodelog"
	"github.com/keel/keel/scene"
)

// Options adjusts how a model is baked.
type Options struct {
	// Animation names the clip to bake. Empty means all that the model's scene would play, together and once.
	Animation string
	// Tolerance is how far a vertex may stray from its source at any time, from 0.00001 to 1 m.
	// It allows for the rounding in [Encode]. Zero means 0.001.
	Tolerance float32
}

// The shares of the tolerance. The most that all add up to is 0.9.
const (
	fitShare = 0.55
	// The file's steps, for a key's position, a vertex, and a rotation or a scale at a piece's rim.
	keyStep, vertexStep, rimStep = 0.15, 0.1, 0.05
	// leastRadius, in tolerances, keeps the normals of a point or a speck within a degree or two.
	leastRadius = 30
)

func checkTolerance(metres float32) error {
	if !(metres >= 1e-5 && metres <= 1) {
		return fmt.Errorf("its tolerance is %g; it takes 0.00001 to 1 m", metres)
	}
	return nil
}

// Bake returns one mesh that moves as all of a model's do under its own Animations. A node that
// moves rigidly, or grows evenly, gets one track of keys. Any other gets one for each vertex:
// one that is morphed, skinned or squashed. The mesh shares the model's materials.
func (o Options) Bake(ctx context.Context, model *scene.Scene) (*scene.Mesh, error) {
	if model == nil {
		return nil, errors.New("geocache: the model is nil")
	}
	mesh, err := o.bake(ctx, model)
	return mesh, inputfile.Named(cmp.Or(model.Name, "geocache"), err)
}

func (o Options) bake(ctx context.Context, model *scene.Scene) (*scene.Mesh, error) {
	tolerance := cmp.Or(o.Tolerance, 0.001)
	from, err := newSource(model, o.Animation)
	if err = cmp.Or(checkTolerance(tolerance), err); err != nil {
		return nil, err
	}
	var nodes []scene.NodeID
	for id, n := range model.Nodes() {
		if n.Mesh != nil && !model.Inherited(id).Hidden && !nodelog.Open[scene.NodeID, scene.Appearance](model).StandsIn(id) {
			nodes = append(nodes, id)
		}
	}
	pieces, failures := make([]piece, len(nodes)), make([]error, len(nodes))
	parallel.For(len(nodes), 16, func(first, end int) {
		b := baker{ctx: ctx, source: from, tolerance: tolerance, fitter: animcache.Fitter{Tolerance: fitShare * tolerance}}
		for i := first; i < end && ctx.Err() == nil; i++ {
			if pieces[i], failures[i] = b.bake(nodes[i]); failures[i] != nil {
				n, _ := model.Node(nodes[i])
				failures[i] = fmt.Errorf("node %q: %w", n.Name, failures[i])
			}
		}
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(failures...)); err != nil {
		return nil, err
	}
	mesh := merge(pieces, &animcache.Motion{Seconds: from.seconds, Tolerance: tolerance})
	if mesh.Name = model.Name; len(mesh.Primitives) == 0 {
		return nil, errors.New("it has no mesh to bake")
	}
	return mesh, nil
}

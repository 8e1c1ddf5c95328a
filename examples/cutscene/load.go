package main

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/gltf"
	"github.com/keel/keel/asset/stage"
	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
)

// A level is a scene that is ready to be drawn.
type level struct {
	world    *scene.Scene
	player   *sequence.Player
	onDevice *engine.Preloaded
}

// load reads a stage or a model, and puts it on the device. It runs beside the goroutine that draws.
func load(ctx context.Context, r *engine.Renderer, path string, aspect float32) (l level, err error) {
	var s stage.Stage
	if strings.EqualFold(filepath.Ext(path), ".toml") {
		s, err = stage.Options{}.Open(ctx, path)
	} else {
		s.World, err = gltf.Options{}.LoadContext(ctx, path)
	}
	if err != nil {
		return l, err
	}
	if !isLit(s.World) {
		s.World.Environment.Color = mgl32.Vec3{0.5, 0.65, 0.9}
		s.World.Add(scene.Sun(mgl32.Vec3{-0.45, -1, -0.18}, 8))
	}
	if s.Sequence == nil {
		s.Sequence = establishingShot(s.World, aspect)
	}
	l.world = s.World
	if l.player, err = sequence.NewPlayer(s.Sequence, s.World, sequence.Options{}); err != nil {
		return l, err
	}
	l.onDevice, err = r.Preload(ctx, s.World, engine.PreloadOptions{})
	return l, err
}

func isLit(world *scene.Scene) bool {
	for _, n := range world.Nodes() {
		if n.Light.Kind != scene.NoLight {
			return true
		}
	}
	return world.Environment != scene.Environment{}
}

// establishingShot moves in a little, from the scene's first camera or from one that frames it.
func establishingShot(world *scene.Scene, aspect float32) *sequence.Sequence {
	const length = 3 * time.Second
	from := append(world.Cameras(), world.Overview(aspect))[0]
	to := from
	to.Eye = from.Eye.Add(from.Target.Sub(from.Eye).Mul(0.2))
	path := []sequence.Key[scene.Camera]{{Value: from}, {At: length, Value: to}}
	return &sequence.Sequence{Shots: []sequence.Shot{{Length: length, Path: path, Ease: true}}}
}

package playback

import (
	"context"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/scene"
)

// AwaitShaders compiles a world's custom materials, if it has any, so that what is drawn does not
// depend on how long that takes. They stay preloaded until the renderer is closed.
func AwaitShaders(r *engine.Renderer, world *scene.Scene) error {
	for _, n := range world.Nodes() {
		for i := 0; n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
			if m := n.Mesh.Primitives[i].Material; m != nil && m.Shader != nil {
				_, err := r.Preload(context.Background(), world, engine.PreloadOptions{})
				return err
			}
		}
	}
	return nil
}

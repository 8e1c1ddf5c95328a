// Package playback is a scene together with what plays in it, and the director that draws it.
package playback

import (
	"context"
	"image"
	"io"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/atomicfile"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/sequence"
	"github.com/keel/keel/settings"
	"github.com/keel/keel/significance"
)

// Content is what the demo's commands draw.
type Content struct {
	World *scene.Scene
	// Sequence is nil if the scene has none.
	Sequence *sequence.Sequence
	// View names the camera to start with where there is no sequence. Empty means the first.
	View string
	// Characters, by their roots, are those that the setting significance applies to.
	Characters map[scene.NodeID]significance.Character
	// Storm sets the strength of the scene's weather, from 0 to 1. It is nil if there is none to set.
	Storm func(strength float32)
	// Nightfall takes the scene from day at 0 to night at 1. It too may be nil.
	Nightfall func(progress float32)
	// Follow brings the world, and the settings, to the camera that a renderer is about to draw. With a
	// nil renderer it waits for all that it loads. It is nil if nothing depends on the camera.
	Follow func(r *engine.Renderer, camera scene.Camera, with *settings.Settings) error
	// Unfollow lets go of all that Follow has loaded. It may be nil, and Follow may come again.
	Unfollow func()
}

// Save writes one output of a renderer's last frame: as an EXR if it is linear, and else as a PNG.
// peakNits is that of the display which HDR10 was made for.
func Save(r *engine.Renderer, output engine.Output, path string, peakNits float32) error {
	switch output {
	case engine.HDR10:
		return save(path, r.HDR10, func(w io.Writer, m *image.RGBA64) error { return hdr.EncodePQPNG(w, m, float64(peakNits)) })
	case engine.Linear:
		return save(path, r.Linear, hdr.EncodeEXR)
	}
	return save(path, r.SDR, hdr.EncodeSRGBPNG)
}

// SaveJPEG writes the SDR and HDR10 outputs of a renderer's last frame as one JPEG with a gain map.
func SaveJPEG(r *engine.Renderer, path string, paperWhiteNits float32) error {
	sdr, err := r.SDR()
	if err != nil {
		return err
	}
	return save(path, r.HDR10, func(w io.Writer, m *image.RGBA64) error {
		return hdr.EncodeGainMapJPEG(w, sdr, m, float64(paperWhiteNits))
	})
}

func save[M any](path string, read func() (M, error), encode func(io.Writer, M) error) error {
	m, err := read()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return encode(w, m) })
}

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

package resident

import (
	"context"
	"runtime"
	"time"

	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Preloading says how to load beside the frames.
type Preloading struct {
	Settings      *settings.Settings
	BytesPerFrame int
	Progress      func(share float64)
}

// Preload puts on the device all that drawing a scene would.
func (l *Library) Preload(ctx context.Context, device *gpu.Device, s *scene.Scene, how Preloading) (*Hold, error) {
	var wanted wishes
	limits := limitsOf(how.Settings, device)
	meshes, materials := map[*scene.Mesh]bool{}, map[*scene.Material]bool{}
	for id, n := range s.Nodes() {
		if n.Decal != nil {
			wanted.addDecal(n.Decal, limits)
		}
		if n.Mesh == nil {
			continue
		}
		// A character may be given capsules at any time.
		if n.Skin != nil || shadowsOf(s, id)&scene.CapsuleShadow != 0 {
			wanted.add(capsulesRecipe{n.Mesh}, n.Mesh.Name)
		}
		if meshes[n.Mesh] {
			continue
		}
		meshes[n.Mesh] = true
		for i := range n.Mesh.Primitives {
			m := materialOf(&n.Mesh.Primitives[i])
			if wanted.addPrimitive(n.Mesh, i, m); !materials[m] {
				materials[m] = true
				wanted.addTextures(m, limits)
			}
		}
	}
	wanted.addSky(s.Environment.Panorama, device)
	return l.background(ctx, device, how).load(ctx, wanted)
}

// background returns a loader that leaves cores and bandwidth for the frames.
func (l *Library) background(ctx context.Context, device *gpu.Device, how Preloading) *loader {
	var frame, sent int
	return &loader{
		Library: l, device: device, workers: max(runtime.GOMAXPROCS(0)/2, 1), progress: how.Progress,
		pace: func(bytes int) error {
			for ctx.Err() == nil {
				now := l.readClock()
				if now.frame != frame {
					frame, sent = now.frame, 0
				}
				if sent == 0 || sent+bytes <= how.BytesPerFrame || time.Since(now.at) > idleAfter {
					sent += bytes
					break
				}
				time.Sleep(time.Millisecond / 2)
			}
			return ctx.Err()
		},
	}
}

// idleAfter is how long without a frame it takes for loading to go at full speed.
const idleAfter = time.Second

// frameClock says which frame was the device's latest, and when.
type frameClock struct {
	frame int
	at    time.Time
}

func (l *Library) readClock() frameClock {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.clock
}

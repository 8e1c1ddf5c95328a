package playback

import (
	"context"
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/engine"
	"github.com/keel/keel/internal/base/parallel"
	"github.com/keel/keel/scene"
)

// Region is a part of a world that is there only while the camera is near.
type Region struct {
	Center mgl32.Vec3
	// Load makes its model, on any goroutine.
	Load func() *scene.Scene

	root    scene.NodeID
	loading bool
}

// Regions inserts and removes the parts of a world as a camera moves.
type Regions struct {
	World *scene.Scene
	All   []Region
	// Reach is the distance from a region's centre within which it is wanted.
	Reach float32

	arrivals chan arrival
	loading  int
	ctx      context.Context // Of the loads.
	cancel   context.CancelFunc
	shown    *engine.Preloaded // Of the region that the last frame was the first to draw.
}

type arrival struct {
	region   *Region
	model    *scene.Scene
	renderer *engine.Renderer
	held     *engine.Preloaded
	err      error
}

const (
	mostLoading = 4
	// slack keeps a camera at the edge of a region's reach from loading it again and again.
	slack = 1.05
)

// Settle gives the world just the regions that an eye wants, and returns when they are in it.
func (rs *Regions) Settle(eye mgl32.Vec3) {
	rs.stop()
	var missing []*Region
	for i := range rs.All {
		switch region := &rs.All[i]; {
		case region.Center.Sub(eye).Len() > rs.Reach:
			rs.remove(region)
		case region.root == scene.NodeID{}:
			missing = append(missing, region)
		}
	}
	if missing != nil {
		rs.insertAll(missing)
	}
}

// Clear leaves no region in the world, or on its way.
func (rs *Regions) Clear() {
	rs.stop()
	for i := range rs.All {
		rs.remove(&rs.All[i])
	}
	rs.arrivals = nil
}

// stop ends the loads, and releases what they have preloaded. Even a small mesh that stayed on the device
// would keep its pool from shrinking.
func (rs *Regions) stop() {
	if rs.cancel != nil {
		rs.cancel()
	}
	for ; rs.loading > 0; rs.loading-- {
		a := <-rs.arrivals
		a.held.Release()
		a.region.loading = false
	}
	rs.shown.Release()
	rs.shown, rs.cancel = nil, nil
}

func (rs *Regions) insertAll(regions []*Region) {
	models := make([]*scene.Scene, len(regions))
	parallel.For(len(regions), 1, func(i, _ int) { models[i] = regions[i].Load() })
	for i, region := range regions {
		region.root = rs.World.Insert(models[i], scene.Node{})
	}
}

func (rs *Regions) remove(region *Region) {
	_ = rs.World.Remove(region.root) // It fails only for a region that is not there.
	region.root = scene.NodeID{}
}

// Stream comes before each of a renderer's frames, and waits for nothing. It has the nearest missing
// regions preloaded, and inserts or removes at most one. The first call settles them instead.
func (rs *Regions) Stream(r *engine.Renderer, eye mgl32.Vec3) error {
	if rs.arrivals == nil {
		rs.arrivals = make(chan arrival, mostLoading)
		rs.Settle(eye)
	}
	if rs.cancel == nil {
		rs.ctx, rs.cancel = context.WithCancel(context.Background())
	}
	rs.shown.Release()
	rs.shown = nil
	if rs.loading < mostLoading {
		rs.loadNearest(r, eye)
	}
	select {
	case a := <-rs.arrivals:
		rs.loading, a.region.loading, rs.shown = rs.loading-1, false, a.held
		if a.renderer != r { // That one may have been closed under it.
			return nil
		}
		if errors.Is(a.err, engine.ErrOutOfMemory) { // A frame can make more room than Preload can.
			a.err = nil
		}
		if a.err == nil && a.region.root == (scene.NodeID{}) {
			a.region.root = rs.World.Insert(a.model, scene.Node{})
		}
		return a.err
	default:
	}
	if i := slices.IndexFunc(rs.All, func(region Region) bool {
		return region.root != scene.NodeID{} && region.Center.Sub(eye).Len() > slack*rs.Reach
	}); i >= 0 {
		rs.remove(&rs.All[i])
	}
	return nil
}

func (rs *Regions) loadNearest(r *engine.Renderer, eye mgl32.Vec3) {
	nearest, least := -1, rs.Reach
	for i := range rs.All {
		if region := &rs.All[i]; region.root == (scene.NodeID{}) && !region.loading {
			if distance := region.Center.Sub(eye).Len(); distance <= least {
				nearest, least = i, distance
			}
		}
	}
	if nearest < 0 {
		return
	}
	region := &rs.All[nearest]
	region.loading, rs.loading = true, rs.loading+1
	ctx := rs.ctx
	go func() {
		a := arrival{region: region, model: region.Load(), renderer: r}
		a.held, a.err = r.Preload(ctx, a.model, engine.PreloadOptions{})
		rs.arrivals <- a
	}()
}

package lighting

import (
	"github.com/keel/keel/asset/internal/tracer"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/scene"
)

// endless is the range, in metres, that a lamp without one has on a device.
const endless = 1e9

// openDevice gives the device a scene of only what is stationary.
func (b *baker) openDevice(around surroundings) (err error) {
	if b.Device == nil {
		return nil
	}
	world := &scene.Scene{Environment: around.environment}
	for _, p := range b.survey.Meshes {
		world.Add(scene.Node{Name: p.Name, Mesh: p.Mesh, Transform: p.ToWorld})
	}
	for _, p := range around.survey.Lights {
		if p.Light.Kind != scene.Directional && !(p.Light.Range > 0) {
			p.Light.Range = endless
		}
		world.Add(scene.Node{Light: p.Light, Transform: p.ToWorld})
	}
	b.device, err = (*lightmap.Device)(b.Device).Open(world, b.Settings)
	return err
}

// gather traces paths from each of n points, which is a share of the whole bake. A device follows
// every path to its end, and needs no cache.
func (b *baker) gather(n int, point func(i int) tracer.Point, paths int, seed uint32, cache tracer.Cache, share float64, take func(i int, g tracer.Gathered)) error {
	if b.device == nil {
		b.each(n, share, func(i int) { take(i, b.world.Gather(point(i), paths, uint64(seed)<<32|uint64(i), cache)) })
		return nil
	}
	from, points := b.done, make([]tracer.Point, min(n, lightmap.MostPoints))
	for first := 0; first < n; first += len(points) {
		some := points[:min(len(points), n-first)]
		b.spans(len(some), 0, func(i, end int) {
			for ; i < end; i++ {
				some[i] = point(first + i)
			}
		})
		sets, err := b.device.Gather(b.ctx, some, (paths+lightmap.PathSets-1)/lightmap.PathSets, seed+uint32(first), func(done float64) {
			b.reportProgress(from + share*(float64(first)+done*float64(len(some)))/float64(n))
		})
		if err != nil {
			return err
		}
		b.spans(len(some), 0, func(i, end int) {
			for ; i < end; i++ {
				take(first+i, tracer.FromSets(&sets[i]))
			}
		})
	}
	return nil
}

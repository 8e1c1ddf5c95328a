package gpuscene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/animcache"
	"github.com/keel/keel/scene"
)

// sweep is the space that a primitive's cache passes through, in each of some equal parts of its
// time. So bounding it in a frame takes no look at its pieces.
type sweep struct {
	seconds float32
	boxes   [64]scene.Box
}

func (s *sweep) slice(seconds float32) int {
	if !(seconds < s.seconds) {
		return len(s.boxes) - 1
	}
	return min(int(seconds/s.seconds*float32(len(s.boxes))), len(s.boxes)-1)
}

// packCache returns the place of each vertex's track, and then the tracks, as cache.glsl reads them.
func packCache(p *scene.Primitive) (r rig, data []uint32) {
	cache := (*animcache.Cache)(p.Cache)
	motion := cache.Motion()
	places, pieces := make([]uint32, len(motion.Tracks)), make([]scene.Box, len(motion.Tracks))
	data = make([]uint32, len(p.Positions))
	for v, index := range cache.Tracks() {
		track := motion.Tracks[index]
		if places[index] == 0 {
			places[index], data = uint32(len(data)), appendTrack(data, track)
		}
		local := track.Local(p.Positions[v])
		data[v], pieces[index] = places[index], pieces[index].Union(vecmath.Grown(scene.Box{Min: local, Max: local}, speck))
	}
	r = rig{rest: vecmath.Grown(p.Bounds(), speck), sweep: &sweep{seconds: motion.Seconds}}
	for index, piece := range pieces {
		if places[index] != 0 {
			r.sweep.add(motion.Tracks[index], piece)
		}
	}
	return r, data
}

func appendTrack(data []uint32, track animcache.Track) []uint32 {
	data = append(data, uint32(len(track)))
	for _, k := range track {
		p, q := k.Position, k.Rotation
		for _, x := range [...]float32{k.Seconds, p[0], p[1], p[2], q.V[0], q.V[1], q.V[2], q.W, k.Scale} {
			data = append(data, math.Float32bits(x))
		}
	}
	return data
}

// add takes in a piece. Between two poses it stays within the box around both, but for the bulge of its turn.
func (s *sweep) add(track animcache.Track, piece scene.Box) {
	radius := piece.Center().Len() + piece.Radius()
	from, next := track.At(0), 0
	was := piece.Transformed(from.Matrix())
	for i := range s.boxes {
		s.boxes[i] = s.boxes[i].Union(was)
		reach := func(to animcache.Key) {
			chord, now := animcache.Chord(&from, &to), piece.Transformed(to.Matrix())
			bulge := radius*chord*(2*chord*max(from.Scale, to.Scale)+mgl32.Abs(to.Scale-from.Scale)) + 1e-6*(to.Position.Len()+radius)
			s.boxes[i], from, was = s.boxes[i].Union(vecmath.Grown(was.Union(now), mgl32.Vec3{bulge, bulge, bulge})), to, now
		}
		end := s.seconds * float32(i+1) / float32(len(s.boxes))
		for ; next < len(track) && track[next].Seconds <= end; next++ {
			reach(track[next])
		}
		reach(track.At(end))
	}
}

// followCaches comes after the changed nodes, and before the dynamic instances. Off holds each at its first frame.
func (sc *Scene) followCaches(on bool) {
	for _, dyn := range sc.Deformation.cached {
		n, seconds := &sc.nodes[dyn.node], float32(0)
		if on {
			seconds = float32(sc.source.CacheTime(n.id))
		}
		if dyn.cacheSeconds = seconds; seconds != dyn.pose.seconds && !n.hidden {
			sc.touched[dyn.node], sc.Changed = sc.Tick, true
		}
	}
}

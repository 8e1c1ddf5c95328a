package geocache

import (
	"maps"
	"math"
	"slices"

	"github.com/keel/keel/internal/data/animcache"
)

// A key has eight channels: a position, a quaternion and a scale. The file has one channel of all
// the keys, and then the next, since like numbers deflate best together.
const channels = 8

func channel(k *animcache.Key, c int) *float32 {
	switch {
	case c < 3:
		return &k.Position[c]
	case c < 6:
		return &k.Rotation.V[c-3]
	case c == 6:
		return &k.Rotation.W
	}
	return &k.Scale
}

// stepOf returns a channel's, in a track whose rotation and scale have so many bits after the point.
func stepOf(c, bits int, tolerance float32) float64 {
	if c < 3 {
		return keyStep * float64(tolerance)
	}
	return math.Ldexp(1, -bits)
}

const mostBits = 24

// predictor predicts that a channel goes on at its last speed. A track starts where the one before did.
type predictor struct{ first, last, before int64 }

func (t *predictor) predict(track animcache.Track, key int) int64 {
	switch key {
	case 0:
		return t.first
	case 1:
		return t.last
	}
	ratio := float64(track[key].Seconds-track[key-1].Seconds) / float64(track[key-1].Seconds-track[key-2].Seconds)
	if !(ratio < 4) { // It has come to rest, or has just jumped.
		return t.last
	}
	return t.last + int64(math.Round(float64(t.last-t.before)*ratio))
}

func (t *predictor) note(key int, steps int64) {
	if t.last, t.before = steps, t.last; key == 0 {
		t.first = steps
	}
}

func (w *writer) motion(m *animcache.Motion, parts []part) {
	w.float(m.Tolerance)
	w.float(m.Seconds)
	places, radii := map[float32]int{}, make([]float32, len(m.Tracks))
	for _, p := range parts {
		for v, track := range p.tracks {
			radii[track] = max(radii[track], p.Positions[v].Len())
		}
	}
	for _, track := range m.Tracks {
		for _, k := range track {
			places[k.Seconds] = 0
		}
	}
	w.int(int64(len(places)))
	for i, seconds := range slices.Sorted(maps.Keys(places)) {
		places[seconds] = i
		w.float(seconds)
	}
	w.int(int64(w.count("tracks", len(m.Tracks), mostVertices)))
	bits := make([]int, len(m.Tracks))
	for i, track := range m.Tracks {
		for bits[i] < mostBits && math.Ldexp(rimStep, bits[i]) < float64(max(radii[i]/m.Tolerance, leastRadius)) {
			bits[i]++
		}
		w.int(int64(bits[i]))
		w.int(int64(w.count("keys", len(track), mostKeys)))
		last := -1
		for _, k := range track {
			w.int(int64(places[k.Seconds] - last - 1))
			last = places[k.Seconds]
		}
	}
	for c := range channels {
		var t predictor
		for i, track := range m.Tracks {
			step := stepOf(c, bits[i], m.Tolerance)
			for key := range track {
				steps := w.round(*channel(&track[key], c), step)
				w.int(steps - t.predict(track, key))
				t.note(key, steps)
			}
		}
	}
}

func (r *reader) motion() *animcache.Motion {
	m := &animcache.Motion{Tolerance: r.float(), Seconds: r.float()}
	if checkTolerance(m.Tolerance) != nil || !(m.Seconds > 0 && m.Seconds <= math.MaxFloat32) {
		r.fail("its tolerance is %g m, and it lasts %g s", m.Tolerance, m.Seconds)
	}
	times := make([]float32, r.count("times", 1, mostKeys))
	for i := range times {
		if times[i] = r.float(); !(times[i] >= 0 && times[i] <= m.Seconds) || i > 0 && times[i] <= times[i-1] {
			r.fail("its times do not rise from 0 to its end")
		}
	}
	m.Tracks = make([]animcache.Track, r.count("tracks", 3+channels, mostVertices))
	bits, keys := make([]int, len(m.Tracks)), 0
	for i := range m.Tracks {
		bits[i] = r.within("a track's precision", r.int(), mostBits+1)
		count := r.count("keys", 1, mostKeys)
		if keys += count; count == 0 || keys > len(r.data)/channels {
			r.fail("track %d has no keys, or no room for them", i)
			return m
		}
		m.Tracks[i] = make(animcache.Track, count)
		next := 0
		for key := range m.Tracks[i] {
			if next += r.within("a key's time", r.int(), len(times)-next); r.err != nil {
				return m
			}
			m.Tracks[i][key].Seconds, next = times[next], next+1
		}
	}
	for c := range channels {
		var t predictor
		for i, track := range m.Tracks {
			step := stepOf(c, bits[i], m.Tolerance)
			for key := range track {
				t.note(key, r.steps(t.predict(track, key)))
				*channel(&track[key], c) = float32(float64(t.last) * step)
			}
		}
	}
	for _, track := range m.Tracks {
		for i := range track {
			k := &track[i]
			if length := k.Rotation.Len(); length < 0.9 || length > 1.1 || k.Scale < 0 || k.Scale > 2 || k.Position.Len() > 2*farthest {
				r.fail("a key is no pose")
			}
			k.Rotation = k.Rotation.Scale(1 / k.Rotation.Len())
		}
	}
	return m
}

package animcache

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
)

// Fitter finds few keys that stay close to a motion. It keeps its memory from one track to the next.
type Fitter struct {
	// Tolerance is how far a point may stray at the times that are checked.
	Tolerance float32

	source  func(seconds float32) Key
	radius  float32
	samples []Key // All that are checked.
	corners []int // Those of them that may become keys.
}

// deepest is how often the time between two of the source's keys may be halved.
const deepest = 12

// Fit returns the track of a piece that reaches radius from its origin. Its motion must be smooth
// between the given times, which rise.
func (f *Fitter) Fit(times []float32, radius float32, source func(seconds float32) Key) Track {
	f.source, f.radius = source, radius
	f.samples, f.corners = append(f.samples[:0], source(times[0])), append(f.corners[:0], 0)
	for _, seconds := range times[1:] {
		f.reach(seconds, deepest)
	}
	track, last := Track{f.samples[0]}, len(f.corners)-1
	for from := 0; from < last; {
		from = f.farthest(from)
		track = append(track, f.samples[f.corners[from]])
	}
	return track
}

// reach samples up to a time, so closely that straight lines will do. It looks at the quarters,
// since an S-curve and an even spin both cross the line in its middle.
func (f *Fitter) reach(seconds float32, depth int) {
	from := f.samples[len(f.samples)-1]
	to, gap := f.sample(seconds, &from), seconds-from.Seconds
	if early, late := from.Seconds+gap/4, seconds-gap/4; from.Seconds < early && late < seconds {
		a, b := f.sample(early, &from), f.sample(late, &from)
		if depth > 0 && (f.exceeds(&from, &to, &a, f.Tolerance/2) || f.exceeds(&from, &to, &b, f.Tolerance/2)) {
			f.reach(from.Seconds+gap/2, depth-1)
			f.reach(seconds, depth-1)
			return
		}
		f.samples = append(f.samples, a, b)
	}
	f.corners, f.samples = append(f.corners, len(f.samples)), append(f.samples, to)
}

// sample takes whichever of a rotation's two quaternions is nearer to an earlier key's.
func (f *Fitter) sample(seconds float32, earlier *Key) Key {
	k := f.source(seconds)
	if k.Rotation.Dot(earlier.Rotation) < 0 {
		k.Rotation = k.Rotation.Scale(-1)
	}
	return k
}

// farthest returns a late corner that one line joins to the given one. It doubles its stride, and then halves it.
func (f *Fitter) farthest(from int) int {
	to, stride := from+1, 1
	for ; f.joins(from, to+stride); stride *= 2 {
		to += stride
	}
	for stride /= 2; stride > 0; stride /= 2 {
		if f.joins(from, to+stride) {
			to += stride
		}
	}
	return to
}

func (f *Fitter) joins(from, to int) bool {
	if to >= len(f.corners) {
		return false
	}
	first, last := f.corners[from], f.corners[to]
	a, b := &f.samples[first], &f.samples[last]
	for i := first + 1; i < last; i++ {
		if f.exceeds(a, b, &f.samples[i], f.Tolerance) {
			return false
		}
	}
	return a.Rotation.Dot(b.Rotation) >= 0
}

// exceeds reports whether the line between two keys may put a point too far from where a third
// does. It asks for no more than float32 has.
func (f *Fitter) exceeds(a, b, want *Key, tolerance float32) bool {
	got := Between(a, b, want.Seconds)
	distance := got.Position.Sub(want.Position).Len() + f.radius*(2*Chord(&got, want)*want.Scale+mgl32.Abs(got.Scale-want.Scale))
	return distance > tolerance && distance > 0x1p-21*(want.Position.Len()+2*f.radius)
}

// Chord is the distance between two keys' quaternions, which is about half the angle between them.
func Chord(a, b *Key) float32 {
	v, w := a.Rotation.V.Sub(b.Rotation.V), a.Rotation.W-b.Rotation.W
	return vecmath.Sqrt(v.Dot(v) + w*w)
}

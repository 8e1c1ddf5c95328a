package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// width returns the number of components in a key, or 0 if the curve is empty or malformed.
func (c *Curve) width() int {
	values := len(c.Seconds)
	if c.Interpolation == CubicSpline {
		values *= 3
	}
	if values == 0 || len(c.Values)%values != 0 || c.Interpolation > CubicSpline {
		return 0
	}
	return len(c.Values) / values
}

// locate returns the key in force at a time, and the share of the way from it to the next.
// The share is 0 outside the keys, and throughout a Step curve.
func (c *Curve) locate(seconds float32) (key int, share float32) {
	next := 0
	for end := len(c.Seconds); next < end; { // A crowd's hottest loop, so not sort.Search.
		if middle := (next + end) >> 1; c.Seconds[middle] > seconds {
			end = middle
		} else {
			next = middle + 1
		}
	}
	key = max(next-1, 0)
	if next == 0 || next == len(c.Seconds) || c.Interpolation == Step {
		return key, 0
	}
	return key, (seconds - c.Seconds[key]) / (c.Seconds[next] - c.Seconds[key])
}

// sample fills out, which is as long as a key is wide, and reports whether it is finite.
// Each formula adds to the earlier key, so that a value which holds still does so exactly.
func (c *Curve) sample(out []float32, seconds float32) bool {
	key, t := c.locate(seconds)
	n := len(out)
	at, step := key*n, n
	if c.Interpolation == CubicSpline {
		at, step = (3*key+1)*n, 3*n
	}
	for i := range out {
		v := c.Values[at+i:]
		out[i] = v[0]
		switch {
		case t == 0:
		case c.Interpolation == CubicSpline:
			gap, leaving, arriving := c.Seconds[key+1]-c.Seconds[key], v[n], v[2*n]
			out[i] += t*t*(3-2*t)*(v[step]-v[0]) + gap*t*(1-t)*((1-t)*leaving-t*arriving)
		default:
			out[i] += t * (v[step] - v[0])
		}
		if out[i]-out[i] != 0 {
			return false
		}
	}
	return true
}

// vec3 returns the value of a curve of width 3, or fallback where that is not finite.
func (c *Curve) vec3(seconds float32, fallback lanes) lanes {
	var v mgl32.Vec3
	if !c.sample(v[:], seconds) {
		return fallback
	}
	return lanes{x: v[0], y: v[1], z: v[2]}
}

// rotation returns the value of a curve of width 4, or fallback where that is no rotation.
func (c *Curve) rotation(seconds float32, fallback lanes) lanes {
	var q lanes
	var v [4]float32
	if key, t := c.locate(seconds); t != 0 && c.Interpolation == Linear {
		q = fourLanes(c.Values[4*key:]).slerp(fourLanes(c.Values[4*key+4:]), t)
	} else if c.sample(v[:], seconds) {
		q = fourLanes(v[:])
	}
	if squared := q.dot(q); !(squared > 1e-36 && squared <= math.MaxFloat32) {
		return fallback
	}
	return q.normalize()
}

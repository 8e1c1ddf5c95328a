package capsule

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// leastSamples is the surface that earns a capsule of its own: 1%.
const leastSamples = sampleCount / 100

// limb is the surface that one capsule stands for.
type limb struct {
	joint  int
	own    int // How many of the points joint dominates.
	points []mgl64.Vec3
	// bonds counts the samples that are blended between this limb and each other.
	bonds map[*limb]int
}

// findLimbs groups samples by joint, largest group first. While the smallest is slight, or one
// too many, it joins the limb with which it shares most skin, or is dropped if there is none.
// Mere nearness would not do: in a bind pose, a hand may hang beside a thigh.
func findLimbs(samples []sample, limit int) []*limb {
	byJoint := map[int]*limb{}
	for _, s := range samples {
		l := byJoint[s.joint]
		if l == nil {
			l = &limb{joint: s.joint, bonds: map[*limb]int{}}
			byJoint[s.joint] = l
		}
		l.points, l.own = append(l.points, s.position), l.own+1
	}
	for _, s := range samples {
		if other := byJoint[s.runnerUp]; other != nil && s.runnerUp != noJoint {
			bond(byJoint[s.joint], other, 1)
		}
	}
	limbs := slices.SortedFunc(maps.Values(byJoint), largestFirst)
	for len(limbs) > 1 {
		last := limbs[len(limbs)-1]
		if len(limbs) <= limit && len(last.points) >= leastSamples {
			break
		}
		limbs = limbs[:len(limbs)-1]
		if host := slices.MaxFunc(limbs, func(a, b *limb) int { return last.bonds[a] - last.bonds[b] }); last.bonds[host] > 0 {
			host.absorb(last)
			slices.SortFunc(limbs, largestFirst)
		}
	}
	return limbs
}

func largestFirst(a, b *limb) int { return cmp.Or(len(b.points)-len(a.points), a.joint-b.joint) }

func bond(a, b *limb, samples int) {
	a.bonds[b] += samples
	b.bonds[a] += samples
}

func (l *limb) absorb(other *limb) {
	l.points = append(l.points, other.points...)
	if other.own > l.own {
		l.joint, l.own = other.joint, other.own
	}
	for neighbour, samples := range other.bonds {
		if neighbour != l {
			bond(l, neighbour, samples)
		}
	}
}

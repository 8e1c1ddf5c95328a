package graph

import (
	"slices"
	"testing"

	"github.com/keel/keel/internal/gpu"
)

// lasting is a runner with one of each kind of resource that outlives a frame.
type lasting struct {
	*Runner
	previous, previousVolume, cache Image
	addend                          Buffer
	found, foundInCache, volume     Image // Outputs.
}

// startLasting declares a history to whose subresource s each frame adds s + 1, and then adds
// the last frame's addend, which is 100, into one subresource of a persistent array.
func startLasting(t *testing.T, device *gpu.Device, desc ImageDesc, owner any, samplesCurrent bool) (l lasting) {
	g := &Graph{}
	previous, current := g.NewImageHistory("array", desc)
	SetOwner(g, previous, owner)
	l.previous, l.found = previous, corners(g, previous)
	for s := range desc.Levels * desc.Layers {
		level, layer := s%desc.Levels, s/desc.Levels
		current = add(g, Main, previous.Level(level).Layer(layer), constant(g, float32(s+1)), current.Level(level).Layer(layer))
	}
	if samplesCurrent { // Its subresources then end the frame in two layouts.
		g.Output(add(g, Main, current.Level(1).Layer(1), constant(g, 0), g.Image("copy", gpu.R32F, row, Persistent)))
	}
	l.previousVolume, l.volume = accumulateVolume(g)

	l.cache, l.addend = g.NewImage("cache", pyramids, Persistent), g.Buffer("last addend", 4, Persistent)
	l.foundInCache = corners(g, add(g, Main, l.cache.Level(0).Layer(0), l.addend, l.cache.Level(1).Layer(1)))
	p, addend := g.Transfer("addend", Main), float32(100)
	p.CopyTo(l.addend)
	p.Record(func(c *Context) { c.Write(c.Buffer(l.addend), 0, gpu.BytesOf(&addend)) })
	clearTo(g, l.cache.Level(2).Layer(0), 9)
	l.Runner = start(t, device, g)
	return l
}

func (l lasting) wantLost(t *testing.T, want ...bool) {
	t.Helper()
	got := []bool{Lost(l.Runner, l.previous), Lost(l.Runner, l.previousVolume), Lost(l.Runner, l.cache), Lost(l.Runner, l.addend)}
	if !slices.Equal(got, want) {
		t.Errorf("whether the array, the volume, the cache and the buffer are lost: %v, want %v", got, want)
	}
}

func TestEveryLevelLayerAndSliceOutlivesANewPlan(t *testing.T) {
	device := openDevice(t)
	for _, idleRunners := range []int{0, 2} {
		old := startLasting(t, device, pyramids, "owner", true)
		old.wantLost(t, true, true, true, true)
		runFrames(t, old.Runner, 3)
		old.wantLost(t, false, false, false, false)

		var chain []lasting
		for range idleRunners + 1 {
			chain = append(chain, startLasting(t, device, pyramids, "owner", false))
		}
		l := old
		for _, next := range chain {
			succeed(t, next.Inherit(l.Runner))
			l = next
		}
		l.wantLost(t, false, false, false, false)
		runFrames(t, l.Runner, 1)
		wantTexels[float32](t, l.Runner, l.found, 3, 6, 9, 12, 15, 18)
		wantTexels[float32](t, l.Runner, l.foundInCache, 0, 0, 9, 0, 100, 0)
		wantTexels(t, l.Runner, l.volume, ramp(4, 2, 5, 4)...)
		wantTexels(t, l.Runner, l.volume.Level(1), ramp(2, 1, 2, 4)...)
	}
}

func TestAHistoryIsLostIfItsDescriptionOrOwnerDiffers(t *testing.T) {
	device := openDevice(t)
	old := startLasting(t, device, pyramids, "owner", false)
	runFrames(t, old.Runner, 2)
	taller, shallower, longer := pyramids, pyramids, pyramids
	taller.Size.Height, shallower.Levels, longer.Layers = 64, 2, 3
	for desc, owner := range map[ImageDesc]string{pyramids: "another", taller: "owner", shallower: "owner", longer: "owner"} {
		l := startLasting(t, device, desc, owner, false)
		succeed(t, l.Inherit(old.Runner))
		l.wantLost(t, true, false, false, false)
		runFrames(t, l.Runner, 1)
		wantTexels[float32](t, l.Runner, l.found, 0)
	}
}

func TestARunnerThatHoldsOnlyZerosPassesNothingOn(t *testing.T) {
	device := openDevice(t)
	l := startLasting(t, device, pyramids, nil, false)
	succeed(t, l.Inherit(startLasting(t, device, pyramids, nil, false).Runner))
	l.wantLost(t, true, true, true, true)
}

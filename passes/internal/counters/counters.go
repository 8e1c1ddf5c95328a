// Package counters tells the CPU what only the device knows of a view: what was seen, and what is in a pixel.
package counters

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

type state struct {
	frame.Readback[question]
	collected int // The frame.
	coarsened bool
}

const coarsened = "more triangles are in view than there is room to list, so meshes are drawn coarser than detail-error asks"

// question is what a frame was asked.
type question struct {
	tick      uint32
	instances int
}

// Add sends the view's counts to the CPU.
func Add(b *frame.Builder, seen frame.Visibility) {
	v, own := b.View, frame.PerView[state](b.View)
	b.OnUpdate(func() {
		if v.Off {
			return
		}
		if own.coarsened {
			v.Warn(coarsened)
		}
		own.Begin(v.Context, "the counters' copy", v.Scene.CounterBytes(), question{v.Scene.Tick, v.Scene.NodeSlots()})
	})
	b.Graph.CopyOut("counters", seen.Counters).Record(func(c *graph.Context) {
		c.ReadBack(own.Of(v.Counts.Frame).Buffer, c.Buffer(seen.Counters), v.Scene.CounterBytes())
	})
}

// Collect returns what the device found in a frame that is over.
func Collect(v *frame.View, number int) frame.Findings {
	own := frame.PerView[state](v)
	slot := own.Of(number)
	if own.collected = number; slot == nil {
		return frame.Findings{}
	}
	var counters spirv.Counters
	copy(gpu.BytesOf(&counters), slot.Mapped)
	own.coarsened = counters.Coarsened != 0
	return frame.Findings{Occluded: int(counters.Occluded), Triangles: int(counters.Triangles), Picks: collectPicks(v, number)}
}

// Saw reports whether the frame that was last collected saw a node's mesh. One that is newer counts as seen.
func Saw(v *frame.View, id scene.NodeID) bool {
	own, i := frame.PerView[state](v), id.Index()
	slot := own.Of(own.collected)
	if slot == nil {
		return v.Index == 0 // Any other was off.
	}
	if i >= slot.Note.instances {
		return true
	}
	then, _ := v.Scene.NodeAt(i, slot.Note.tick)
	return then != id || slot.Mapped[gpu.SizeOf[spirv.Counters](1)+i/8]>>(i%8)&1 != 0
}

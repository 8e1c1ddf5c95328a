package probe

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
)

func TestNoProbePopsAsACameraPassesHundreds(t *testing.T) {
	var p probes
	for i := range 400 {
		each := &probe{order: i, radius: 2 + float32(i%3)}
		each.placed.Center = mgl32.Vec3{5 * float32(i%20), 0, 5 * float32(i/20)}
		p.all = append(p.all, each)
	}
	c, before := &frame.Context{Scene: new(gpuscene.Scene), Views: make([]*frame.View, 1)}, map[*probe]float32{}
	for step := range 1000 {
		var in frame.Input
		eye := mgl32.Vec3{0.1 * float32(step), 1, 0.07 * float32(step)}
		in.Cameras[0].Camera.Eye = eye
		p.rank(c, &in)
		for i, each := range p.all {
			switch was, known := before[each]; {
			case known && mgl32.Abs(each.wanted-was) > 0.15:
				t.Fatalf("at step %d, a weight goes from %v to %v", step, was, each.wanted)
			case i >= mostWanted && each.wanted != 0, each.placed.Center.Sub(eye).Len() < 3*each.radius && each.wanted != 1:
				t.Fatalf("at step %d, probe %d by distance has the weight %v", step, i, each.wanted)
			}
			before[each] = each.wanted
		}
	}
}

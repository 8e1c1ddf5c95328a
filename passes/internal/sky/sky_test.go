package sky

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/atmosphere"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

func TestOnlyWhatHasChangedIsDrawnAgain(t *testing.T) {
	c, s := &frame.Context{Scene: new(gpuscene.Scene)}, new(state)
	c.Source = new(scene.Scene)
	sky := atmosphere.Sky{ToSun: mgl32.Vec3{0, 1, 0}, Haze: 1}
	want := func(what string, air, view, panorama bool) {
		t.Helper()
		c.Counts.Frame++
		if s.update(c); s.newAir != air || s.newView != view || s.newPanorama != panorama {
			t.Errorf("%s: the air's tables %v, the view's %v, the panorama %v", what, s.newAir, s.newView, s.newPanorama)
		}
	}
	want("no sky", false, false, false)
	c.Scene.Sky = sky.Constants()
	want("a new sky", true, true, true)
	c.Counts.Frame--
	want("after that frame has failed", true, true, true)
	c.Scene.Sky.Sunlight = mgl32.Vec3{2, 2, 2}
	want("a brighter sun", false, false, false)
	sky.CloudOffset[0] = 100
	c.Scene.Sky = sky.Constants()
	want("drifting clouds", false, false, true)
	sky.ToSun = mgl32.Vec3{1, 0, 0}
	c.Scene.Sky = sky.Constants()
	want("a moving sun", false, true, true)
	sky.Haze = 2
	c.Scene.Sky = sky.Constants()
	want("more haze", true, true, true)
	c.Scene.Sky = spirv.Sky{}
	want("no sky again", false, false, false)
}

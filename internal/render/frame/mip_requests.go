package frame

import (
	"math"
	"math/bits"
)

// mipSamples is about the most that each of a material's maps has in a frame.
const mipSamples = 1 << 15

// requestMips tells shaders where to count what they sample, and how often.
func (v *View) requestMips() {
	c := &v.Constants
	c.MipRequests = v.Scene.MipRequests()
	c.MipPeriod = 1 << bits.Len(uint(c.SceneSize[0]*c.SceneSize[1])/mipSamples/2)
	if v.Surveys != nil {
		c.MipPeriod, c.MipBias = 1, float32(math.Log2(float64(c.SceneSize[1])/v.Surveys.Views[v.Index].sampledRows()))
	}
}

// sampledRows is the number of footprints by which textures are read down the picture.
func (v *View) sampledRows() float64 {
	rows := v.sceneSize(&v.Settings).Height
	if v.Settings.TAA && v.ShowsColor() {
		rows = max(rows, 2*v.Height)
	}
	return float64(rows)
}

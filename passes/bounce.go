package passes

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
)

// widestBounce is the most radians from its axis that a light's map covers.
const widestBounce = 70 * math.Pi / 180

func (f *frame) hasBounce() bool {
	return f.Settings.FlashlightGI && f.Settings.Lighting && f.showsColor()
}

// prepareBounce picks the most important of the flagged lights. One may light the view from outside it.
func (f *frame) prepareBounce() {
	var room [spirv.MaxFlashlights + 1]*gpuscene.Light
	chosen := room[:0]
	for i := range f.world.Lights {
		if l := &f.world.Lights[i]; l.Bounces && f.hasBounce() && f.eye.frustum.touchesSphere(l.Center, l.Radius+l.Range) {
			place := len(chosen)
			for place > 0 && f.importance(chosen[place-1]) < f.importance(l) {
				place--
			}
			chosen = slices.Insert(chosen, place, l)[:min(len(chosen)+1, spirv.MaxFlashlights)]
		}
	}
	askew := mgl32.HomogRotate3DZ(0.55) // So that an upright edge does not cross a whole column of texels at once.
	f.constants.FlashlightCount = uint32(len(chosen))
	for i, l := range chosen {
		slope := float32(math.Tan(min(l.OuterAngle, widestBounce)))
		f.constants.Flashlights[i] = spirv.Flashlight{WorldToClip: askew.Mul4(lightToClip(l, l.Direction, slope)), Light: l.Light}
	}
}

// bounce draws a reflective shadow map for each flashlight, and returns the virtual lights that
// stand for what it shows. The maps are so small that one compute shader culls, rasterises and
// shades them, whatever draws the rest of the geometry.
func (f *frame) bounce() graph.Buffer {
	if !f.hasBounce() {
		return graph.Buffer{}
	}
	count := &f.constants.FlashlightCount
	p := f.graph.Compute("bounce-map", spirv.BounceMap, graph.Main, 0, 0, 0, flag(!f.device.FiltersAnisotropically()))
	f.bindMeshes(p)
	bindFixed(p, &f.world.Topology)
	maps := p.ModifyBuffer(f.inputs.bounceMaps)
	p.Record(func(c *graph.Context) {
		const group, mostGroups = 128, 4096
		for _, b := range f.world.Batches {
			if *count > 0 && b.Is(spirv.BatchDeferred) {
				c.Bind(spirv.FirstMap, b.Material.Textures[:]...)
				c.Push(gpu.BytesOf(&spirv.BounceDraw{FirstGroup: b.FirstGroup, Groups: b.Groups, Material: b.Material.Index, Flags: b.Flags | flag(b.Cutout())*spirv.BounceCutout}))
				c.Dispatch(group*min(int(b.Groups), mostGroups), int(*count))
				c.Disjoint()
			}
		}
	})

	p = f.compute("bounce-lights", spirv.BounceLights, graph.Main)
	p.Record(func(c *graph.Context) {
		if *count > 0 {
			c.Dispatch(spirv.BounceBlocks, int(*count))
		}
	})
	p.Read(maps)
	return p.CreateBuffer("VirtualLights", gpu.SizeOf[spirv.VirtualLight](spirv.MaxFlashlights*spirv.VirtualLights))
}

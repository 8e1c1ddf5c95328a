package passes

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/gpuscene"
)

// fogVolumes is those in view, nearest first if there are too many.
type fogVolumes struct {
	sources []*gpuscene.FogVolume
	packed  []spirv.FogVolume
}

func (f *frame) hasFog() bool { return f.Settings.Fog && f.showsColor() }

// fogGrid is the number of columns of froxels, across and down. It does not follow the scale, so
// neither does the history.
func (f *frame) fogGrid() (across, down int) {
	const pixels, most = 12, 8192 / spirv.FogSlices
	down = min(max(f.Height/pixels, 12), most)
	return min(max(down*f.Width/f.Height, 2), 4*most), down
}

func (f *frame) prepareFog() {
	c, v, all := &f.constants.Fog, &f.fogVolumes, f.world.Fog.Volumes
	continues := c.State != spirv.FogAbsent && f.constants.History != spirv.HistoryNone && f.Settings.TAA
	*c, v.sources, v.packed = f.world.Fog.Air, slices.Grow(v.sources[:0], len(all)), slices.Grow(v.packed[:0], spirv.MaxFogVolumes)
	if !f.hasFog() {
		return
	}
	for i := range all {
		if f.eye.frustum.touchesSphere(all[i].Center, all[i].Radius) {
			v.sources = append(v.sources, &all[i])
		}
	}
	if len(v.sources) > spirv.MaxFogVolumes {
		gap := func(to *gpuscene.FogVolume) float32 { return to.Center.Sub(f.eye.position).Len() - to.Radius }
		slices.SortStableFunc(v.sources, func(a, b *gpuscene.FogVolume) int { return cmp.Compare(gap(a), gap(b)) })
		v.sources = v.sources[:spirv.MaxFogVolumes]
		f.warn(tooManyFogVolumes)
	}
	for _, volume := range v.sources {
		v.packed = append(v.packed, volume.FogVolume)
	}
	if c.Volumes = uint32(len(v.packed)); c.Density > 0 || c.Volumes > 0 {
		c.State = spirv.FogResets + flag(continues)
	}
}

// fog returns what lies between the eye and the far end of each froxel, for fog.glsl to read.
func (f *frame) fog(atlas graph.Image) graph.Image {
	if !f.hasFog() {
		return graph.Image{}
	}
	across, down := f.fogGrid()
	size := graph.Size{Width: down * spirv.FogSlices, Height: across}
	lastSunlit, sunlit := f.graph.ImageHistory("FogSunlit", gpu.RG16, size)

	p := f.compute("fog", spirv.Fog, graph.Async)
	onlyIf(p, size, func() bool { return f.constants.Fog.State != spirv.FogAbsent })
	p.Read(f.inputs.lastExposure, f.inputs.lights, f.inputs.shadowViews)
	f.sampleAtlas(p, atlas)
	f.bindEnvironment(p)
	p.Read(f.inputs.fogVolumes)
	p.Sample(lastSunlit)
	p.Write(sunlit)
	return p.Create("Fog", gpu.RGBA16F, size)
}

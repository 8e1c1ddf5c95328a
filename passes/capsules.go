package passes

import (
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
)

func (f *frame) hasCapsuleShadows() bool { return f.Settings.Shadows && f.Settings.CapsuleShadows }

func (f *frame) prepareCapsules() {
	f.capsules = f.capsules[:0]
	for _, c := range f.atlas.withCapsules {
		f.capsules = f.world.AppendCapsules(f.capsules, c, f.atlas.sunMaps[c.Index] == spirv.InNoMap)
	}
	f.constants.Capsules = uint32(len(f.capsules))
}

// capsuleShadows returns how much of the sun and of the sky capsules leave each pixel.
func (f *frame) capsuleShadows(s surfaces) graph.Image {
	if !f.hasCapsuleShadows() {
		return graph.Image{}
	}
	p := f.compute("capsules", spirv.Capsules, f.screenQueue())
	onlyIf(p, f.sceneSize, func() bool { return len(f.capsules) > 0 })
	p.Sample(s.depth, s.a)
	p.Read(f.inputs.capsules)
	return p.Create("CapsuleShadows", gpu.RG8, f.sceneSize)
}

package passes

import (
	"fmt"

	"github.com/keel/keel/fx"
	"github.com/keel/keel/internal/data/spirv"
)

// They are made once, so that a frame which has one allocates nothing.
var (
	tooManyLights     = "more lights reach the view than can be drawn, so the least important are dropped; give lamps shorter ranges"
	tooManyDecals     = fmt.Sprintf("over %d decals are in view, so the oldest are not drawn", spirv.MaxDecals)
	tooManyFogVolumes = fmt.Sprintf("over %d volumes of fog are in view, so the farthest are not drawn", spirv.MaxFogVolumes)
	tooManyParticles  = fmt.Sprintf("the effects have over %d particles, so the last are not drawn", fx.MaxParticles)
)

func (f *frame) warn(warning string) { f.counts.Warnings = append(f.counts.Warnings, warning) }

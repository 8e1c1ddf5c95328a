package exr

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/internal/data/colorspace"
)

func (h *header) readChromaticities(in *cursor) error {
	var own colorspace.Primaries
	for i := range own {
		own[i] = mgl64.Vec2{float64(math.Float32frombits(uint32(in.int()))), float64(math.Float32frombits(uint32(in.int())))}
	}
	h.hasChromaticities = true
	return h.setPrimaries(own)
}

func (h *header) setPrimaries(own colorspace.Primaries) error {
	differ := false
	for i := range own {
		differ = differ || own[i].Sub(colorspace.BT709[i]).Len() > 1e-3
	}
	if h.toBT709 = nil; !differ {
		return nil
	}
	toBT709 := colorspace.Narrowed(own.To(colorspace.BT709))
	if white := toBT709.Mul3x1(mgl32.Vec3{1, 1, 1}); !white.ApproxEqualThreshold(mgl32.Vec3{1, 1, 1}, 1e-2) {
		return errors.New("its chromaticities span no colour space; save it as linear BT.709")
	}
	h.toBT709 = &toBT709
	return nil
}

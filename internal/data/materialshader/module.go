package materialshader

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/base/spirvreflect"
	"github.com/keel/keel/internal/data/spirv"
)

// Every device has these capabilities of SPIR-V.
const capabilityMatrix, capabilityImageQuery = 0, 50

func readsTime(code string) bool {
	m, err := spirvreflect.Parse(code)
	return err == nil && slices.ContainsFunc(m.Constants, func(c spirvreflect.Constant) bool { return c.ID == spirv.TimeMark })
}

// Fits reports whether a module asks no more of a device than the variant's standard form does, or else the G-buffer's.
func (v *Variant) Fits(code string) bool {
	offered := []uint32{capabilityMatrix, capabilityImageQuery}
	if standard, err := spirvreflect.Parse(cmp.Or(v.Standard, spirv.GBuffer)); err == nil {
		offered = append(offered, standard.Capabilities...)
	}
	m, err := spirvreflect.Parse(code)
	return err == nil && !slices.ContainsFunc(m.Capabilities, func(c uint32) bool { return !slices.Contains(offered, c) })
}

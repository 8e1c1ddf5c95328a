package display

import (
	"slices"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/frame"
)

// grade is a view's tables, as grade.glsl reads them. With none, it binds zeros.
type grade struct {
	gpu.Binding
	tables *gpu.Buffer
}

func (g *grade) Close(device *gpu.Device) { device.Retire(g.tables) }

// SetGrade replaces a view's grade with a valid one, or with nil for none.
func SetGrade(v *frame.View, lut *hdr.LUT) (err error) {
	var buffer *gpu.Buffer
	if lut != nil {
		curve, cube := &lut.Curve, &lut.Cube
		tables := []GradeTable{
			{Low: curve.Min, High: curve.Max, Size: int32(curve.Size)},
			{Low: cube.Min, High: cube.Max, Size: int32(cube.Size), First: int32(curve.Size)},
		}
		if buffer, err = v.Device.NewBufferWith("the grade", gpu.StorageRead, slices.Concat(gpu.Bytes(tables), gpu.Bytes(curve.Values), gpu.Bytes(cube.Values))); err != nil {
			return err
		}
	}
	own := frame.PerView[grade](v)
	own.Close(v.Device)
	own.tables = buffer
	return v.Device.Send()
}

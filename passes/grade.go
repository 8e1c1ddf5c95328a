package passes

import (
	"cmp"
	"slices"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
)

// SetGrade puts the tables in a buffer, as grade.glsl reads them.
func (r *renderer) SetGrade(lut *hdr.LUT) error {
	lut = cmp.Or(lut, &hdr.LUT{})
	curve, cube := &lut.Curve, &lut.Cube
	tables := []spirv.GradeTable{
		{Low: curve.Min, High: curve.Max, Size: int32(curve.Size)},
		{Low: cube.Min, High: cube.Max, Size: int32(cube.Size), First: int32(curve.Size)},
	}
	buffer, err := r.device.NewBufferWith("the grade", gpu.StorageRead, slices.Concat(gpu.Bytes(tables), gpu.Bytes(curve.Values), gpu.Bytes(cube.Values)))
	if err != nil {
		return err
	}
	if err := cmp.Or(r.device.Flush(), r.device.WaitIdle()); err != nil {
		buffer.Close()
		return err
	}
	r.grade.Buffer.Close()
	r.grade.Buffer = buffer
	return nil
}

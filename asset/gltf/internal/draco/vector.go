package draco

// vector is in units of quantised position. Predictions are made in integers, so that the
// decoder's are the encoder's exactly.
type vector struct{ x, y, z int64 }

func (d *decoder) position(corner int32) vector {
	p := d.positions.ints[3*d.positions.order.value(corner):][:3]
	return vector{int64(p[0]), int64(p[1]), int64(p[2])}
}

func (v vector) plus(w vector) vector  { return vector{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vector) minus(w vector) vector { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) dot(w vector) int64    { return v.x*w.x + v.y*w.y + v.z*w.z }
func (v vector) manhattan() int64      { return abs(v.x) + abs(v.y) + abs(v.z) }

func (v vector) cross(w vector) vector {
	return vector{v.y*w.z - v.z*w.y, v.z*w.x - v.x*w.z, v.x*w.y - v.y*w.x}
}

// scaled rounds towards zero.
func (v vector) scaled(numerator, denominator int64) vector {
	return vector{v.x * numerator / denominator, v.y * numerator / denominator, v.z * numerator / denominator}
}

func abs[T int32 | int64](n T) T { return max(n, -n) }

package draco

import "math"

// maxFaces lets an int32 number every corner.
const maxFaces = math.MaxInt32 / 3

// readSequential reads the connectivity of a mesh that keeps its order of faces and points.
func (d *decoder) readSequential() error {
	const plain = 1
	faces, points, method := d.count(), d.count(), d.byte()
	switch {
	case faces > maxFaces:
		return damaged("it has %d triangles", faces)
	case method > plain:
		return damaged("index coding %d is unknown", method)
	case method == plain && 3*faces > len(d.data):
		return errShort
	}
	if err := d.reserve(3*faces, 4); err != nil {
		return err
	}
	d.mesh.Vertices, d.mesh.Indices = points, make([]uint32, 3*faces)
	if method == plain {
		d.readPlainIndices()
	} else if err := d.readCodedIndices(); err != nil {
		return err
	}
	for _, index := range d.mesh.Indices {
		if index >= uint32(points) {
			return damaged("index %d is past its %d vertices", index, points)
		}
	}
	return d.err
}

func (d *decoder) readPlainIndices() {
	for i := range d.mesh.Indices {
		switch index, points := &d.mesh.Indices[i], d.mesh.Vertices; {
		case points < 1<<8:
			*index = d.uint(1)
		case points < 1<<16:
			*index = d.uint(2)
		case points < 1<<21:
			*index = uint32(d.count())
		default:
			*index = d.uint(4)
		}
	}
}

// readCodedIndices reads the step to each index from the last. Its lowest bit is its sign.
func (d *decoder) readCodedIndices() error {
	steps, err := d.readSymbols(len(d.mesh.Indices), 1)
	if err != nil {
		return err
	}
	var index uint32
	for i, step := range steps {
		if step&1 == 0 {
			index += uint32(step) >> 1
		} else {
			index -= uint32(step) >> 1
		}
		d.mesh.Indices[i] = index
	}
	return nil
}

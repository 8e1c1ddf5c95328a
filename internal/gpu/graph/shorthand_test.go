package graph

import "github.com/keel/keel/internal/gpu"

// Create binds a new transient image for writing.
func (p *Pass) Create(name string, format gpu.Format, size Size) Image {
	return p.Write(p.graph.Image(name, format, size, Transient))
}

// CreateBuffer binds a new transient buffer for writing.
func (p *Pass) CreateBuffer(name string, bytes int) Buffer {
	return p.WriteBuffer(p.graph.Buffer(name, bytes, Transient))
}

// ModifyBuffer binds a buffer for reading and writing.
func (p *Pass) ModifyBuffer(b Buffer) Buffer {
	return Buffer{p.bind(gpu.StorageBuffer, b.handle, gpu.StorageRead|gpu.StorageWrite, false)}
}

// Read waits for the device and returns the texels of an output: the first level that the handle
// selects, one layer after another.
func (r *Runner) Read(m Image) (texels []byte, err error) {
	part := r.placements[m.index()].resolve(m.part)
	for layer := range part.Layers {
		some, err := r.device.Read(r.Result(m.Layer(part.Layer + layer)))
		if err != nil || part.Layers == 1 {
			return some, err
		}
		texels = append(texels, some...)
	}
	return texels, nil
}

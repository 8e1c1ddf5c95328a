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

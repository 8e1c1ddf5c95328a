package translucency

import (
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

const fragmentBytes = 16

// pool is the buffer of fragments. It is so large that it gets no room to grow, and shrinks with its setting.
type pool struct{ buffer *gpu.Buffer }

func (p *pool) Close(device *gpu.Device) {
	device.Retire(p.buffer)
	p.buffer = nil
}

// declare has it hold some fragments from the first frame in which the scene has something translucent.
func (p *pool) declare(b *frame.Builder, fragments func() int) graph.Buffer {
	v := b.View
	b.OnUpdate(func() {
		bytes := fragmentBytes * fragments()
		if !v.Scene.HasTranslucent && (v.NewScene || p.buffer == nil || p.buffer.Bytes != bytes) {
			bytes = fragmentBytes
		}
		if p.buffer == nil || p.buffer.Bytes != bytes {
			p.Close(v.Device)
			var err error
			p.buffer, err = v.Device.NewBuffer(gpu.BufferDesc{Name: "LayerPool", Bytes: bytes, Usage: gpu.StorageRead | gpu.StorageWrite, Shared: true}, gpu.Memory{})
			v.Fail(err)
		}
	})
	return b.Graph.Import("LayerPool", &p.buffer)
}

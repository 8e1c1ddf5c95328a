package gpuscene

import (
	"fmt"

	"github.com/keel/keel/internal/data/materialshader"
	"github.com/keel/keel/scene"
)

// Program returns the material's own shader, or nil.
func (m *Material) Program() *materialshader.Program { return (*materialshader.Program)(m.Shader) }

// CheckShader refuses a shader that no loader made.
func (m *Material) CheckShader() error {
	if m.Program().Name() == "" {
		return fmt.Errorf("material %q has an empty Shader; load one with package asset/shader", m.Name)
	}
	return nil
}

// BatchFor returns a bin of no world, that says how a primitive would be drawn.
func BatchFor(p *scene.Primitive) *Batch {
	m := materialOf(p)
	b := &Batch{BatchKey: BatchKey{Material: &Material{Material: *m, Model: modelOf(m)}, Topology: p.Topology}}
	b.Flags = b.flags()
	return b
}

// InvalidateBatch notes that the shadows of a bin's surfaces are out of date.
func (w *Scene) InvalidateBatch(b *Batch) {
	for _, job := range b.groups.items {
		if job.Instance == 0 || job.FirstCluster != 0 {
			continue
		}
		w.invalidate(int(job.Instance))
		if a := w.nodes[job.Instance].dynamic; a != nil && a.caster != nil {
			a.caster.Regrouped = true
		}
	}
}

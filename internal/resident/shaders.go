package resident

import (
	"fmt"

	"github.com/keel/keel/internal/surface"
	"github.com/keel/keel/scene"
)

// Program returns the material's own shader, or nil.
func (m *Material) Program() *surface.Program { return (*surface.Program)(m.Shader) }

// CheckShader refuses a shader that no loader made.
func (m *Material) CheckShader() error {
	if m.Program().Name() == "" {
		return fmt.Errorf("material %q has an empty Shader; load one with package asset/shader", m.Name)
	}
	return nil
}

// BinFor returns a bin of no world, that says how a primitive would be drawn.
func BinFor(p *scene.Primitive) *Bin {
	m := materialOf(p)
	b := &Bin{BinKey: BinKey{Material: &Material{Material: *m, Model: modelOf(m)}, Topology: p.Topology}}
	b.Flags = b.flags()
	return b
}

// DisturbBin notes that the shadows of a bin's surfaces are out of date.
func (w *World) DisturbBin(b *Bin) {
	for _, job := range b.jobs.items {
		if job.Instance == 0 || job.FirstCluster != 0 {
			continue
		}
		w.disturb(int(job.Instance))
		if a := w.nodes[job.Instance].actor; a != nil && a.caster != nil {
			a.caster.Regrouped = true
		}
	}
}

// RetakeProbes notes that what the probes saw is out of date.
func (w *World) RetakeProbes() { w.Probes.forget() }

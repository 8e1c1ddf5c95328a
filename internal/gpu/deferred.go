package gpu

import (
	"fmt"
	"sync"
)

// defers reports whether pipelines are left for their first draw or dispatch to compile. That is
// when a CPU's driver does the larger half of the work anyway, and most pipelines never have one.
// Validation is to see them all.
func (d *Device) defers() bool { return d.Kind == "cpu" && !d.validated }

// deferral is a pipeline that the driver may not have been given yet.
type deferral struct {
	sync.Mutex
	desc PipelineDesc
}

// compileDeferred makes sure that the driver has a pipeline. Any goroutine may call it.
func (d *Device) compileDeferred(p *Pipeline) error {
	p.deferred.Lock()
	defer p.deferred.Unlock()
	if p.handle != 0 {
		return nil
	}
	own := &Device{core: d.core}
	defer own.arena.Free()
	if err := own.compile(p, &p.deferred.desc); err != nil {
		return fmt.Errorf("shader %s: %w", p.deferred.desc.Name, err)
	}
	return nil
}

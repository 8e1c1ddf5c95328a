package gpu

import (
	"fmt"
	"sync"
)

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

package gpu

import (
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/keel/keel/internal/gpu/internal/vk"
)

const (
	// patience is how long work may take before its new pipelines are thought to be missing from the driver's cache.
	patience = 2 * time.Second
	// mostPrecompilers bounds the memory. A few large shaders take most of the time, so more would gain little.
	mostPrecompilers = 4
)

// precompileIfSlow has idle cores help with the new pipelines of work that is done at some moment.
func (d *Device) precompileIfSlow(pipelines []*Pipeline, done moment) {
	d.background.Go(func() {
		if d.isBusy(done, patience) {
			d.precompile(pipelines, done)
		}
	})
}

// isBusy reports whether a moment is still to come after some wait. Any goroutine may call it.
func (d *Device) isBusy(until moment, wait time.Duration) bool {
	own := &Device{core: d.core}
	defer own.arena.Free()
	return own.await(until, uint64(wait)) == vk.Timeout
}

// precompile goes from the last pipeline towards the first. Lavapipe makes machine code on its
// queue's thread, one pipeline after another, and keeps that on disk. So other devices can make what
// this one has yet to reach. A failure costs only time.
func (d *Device) precompile(pipelines []*Pipeline, done moment) {
	left := make(chan PipelineDesc, len(pipelines))
	for _, p := range slices.Backward(pipelines) {
		left <- p.deferred.desc
	}
	close(left)
	var precompilers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(pipelines), mostPrecompilers) {
		precompilers.Go(func() {
			spare, err := Open(Options{Name: d.Name + " " + d.Driver})
			if err != nil {
				return
			}
			for desc := range left {
				if !d.isBusy(done, 0) || spare.dispatchNothing(desc) != nil {
					break
				}
			}
			_ = spare.Close()
		})
	}
	precompilers.Wait()
}

// dispatchNothing runs no work group of a compute pipeline. Lavapipe needs no bindings for that.
func (d *Device) dispatchNothing(desc PipelineDesc) error {
	p, err := d.Pipeline(desc)
	if err == nil {
		_, err = d.compileDeferred(p)
	}
	if err == nil {
		err = d.Setup(func(c *Commands) {
			c.vk.CmdBindPipeline(c.handle, p.point, p.handle)
			c.vk.CmdDispatch(c.handle, 0, 0, 0)
		})
	}
	if err != nil {
		return err
	}
	return d.Flush()
}

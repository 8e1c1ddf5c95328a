package gpu

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestIdleCoresCompileOnlyWhileTheWorkLasts(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	d := must(Open(Options{}))(t)
	defer func() { succeed(t, d.Close()) }()
	var pipelines []*Pipeline
	for i := range uint32(3) {
		if p := must(d.Pipeline(PipelineDesc{Name: "gather", Compute: gatherShader, Constants: Constants{7: i}}))(t); d.Defers() {
			pipelines = append(pipelines, p)
		}
	}
	var created, submitted atomic.Int32
	defer Inject(func(command string) error {
		if count := map[string]*atomic.Int32{"CreateComputePipelines": &created, "QueueSubmit2": &submitted}[command]; count != nil {
			count.Add(1)
		}
		return nil
	})()
	if d.precompile(pipelines, d.latest()); created.Load() != 0 {
		t.Errorf("%d pipelines were compiled for work that is over", created.Load())
	}
	d.precompile(pipelines, moment{Graphics: d.Submitted(Graphics) + 1})
	if want := int32(len(pipelines)); created.Load() != want || submitted.Load() != want {
		t.Errorf("%d pipelines were created and %d dispatched, want each of the %d once", created.Load(), submitted.Load(), want)
	}
}

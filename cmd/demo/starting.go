package main

import "github.com/keel/keel/engine"

// startingRenderer opens a device and makes its pipelines while a scene is read.
type startingRenderer struct {
	done     chan struct{}
	renderer *engine.Renderer
	err      error
	taken    bool
}

func startRenderer(config engine.Config) *startingRenderer {
	s := &startingRenderer{done: make(chan struct{})}
	go func() {
		defer close(s.done)
		s.renderer, s.err = engine.New(config)
	}()
	return s
}

// wait leaves closing it to the caller.
func (s *startingRenderer) wait() (*engine.Renderer, error) {
	<-s.done
	s.taken = true
	return s.renderer, s.err
}

// abandon closes one that was never waited for. It returns at once, so that no error waits for shaders to compile.
func (s *startingRenderer) abandon() {
	if s.taken {
		return
	}
	go func() {
		if <-s.done; s.err == nil {
			_ = s.renderer.Close()
		}
	}()
}

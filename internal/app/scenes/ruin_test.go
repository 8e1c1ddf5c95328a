package scenes

import (
	"testing"
)

func TestTheOldWallFallsAndComesToRest(t *testing.T) {
	s := newSite()
	id := s.ruin()
	wall, _ := s.Node(id)
	p := &wall.Mesh.Primitives[0]
	end := p.Cache.Seconds()
	var highest, lowest, fastest float32
	for v := range p.Positions {
		last := p.CachedPosition(v, end)
		highest, lowest, fastest = max(highest, last[1]), min(lowest, last[1]), max(fastest, 10*last.Sub(p.CachedPosition(v, end-0.1)).Len())
	}
	if standing := p.Bounds().Max[1]; standing < 2.6 || highest > 1.2 || lowest < -0.02 || fastest > 0.2 || end > 5.5 {
		t.Errorf("it stands %g m high; after %g s it lies from %g to %g m, and moves at %g m/s", standing, end, lowest, highest, fastest)
	}
}

// BenchmarkRuin is what the wall adds to the start of a storm.
func BenchmarkRuin(b *testing.B) {
	s := newSite()
	for b.Loop() {
		s.ruin()
	}
}

package scene

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
)

func slide(how Interpolation, xs ...float32) Curve {
	c := Curve{Interpolation: how}
	for i, x := range xs {
		c.Seconds, c.Values = append(c.Seconds, float32(i)), append(c.Values, x, 0, 0)
	}
	return c
}

func TestOnlyADiscontinuityInAClipIsAJump(t *testing.T) {
	for name, c := range map[string]struct {
		track Track
		want  string // A mark for each 0.7 s of a clip of 2 s.
	}{
		"steps":                        {Track{Translation: slide(Step, 0, 5, 5)}, ".xx.x"},
		"there and back":               {Track{Translation: slide(Linear, 0, 5, 0)}, "....."},
		"one way, and from the start":  {Track{Translation: slide(Linear, 0, 5, 9)}, "..x.."},
		"beside steps that hold still": {Track{Translation: slide(Linear, 0, 5, 0), Scale: slide(Step, 1, 1, 1)}, "....."},
	} {
		model := &Scene{}
		c.track.Node = model.Add(Node{})
		if _, err := model.AddChild(c.track.Node, Node{Name: "child"}); err != nil {
			t.Fatal(err)
		}
		model.Animations = []Animation{{Tracks: []Track{c.track}}}
		host := &Scene{}
		host.Insert(model, Node{})
		for _, s := range []*Scene{model, host} {
			child, _ := s.Find(NodeID{}, "child")
			got := ""
			for range c.want {
				_, since := s.Changes(nil, 0)
				s.Advance(700 * time.Millisecond)
				got += map[bool]string{true: "x", false: "."}[s.Teleported(child, since)]
			}
			if got != c.want {
				t.Errorf("%s: the jumps are %s, want %s", name, got, c.want)
			}
		}
	}
}

func TestTeleportMarksOnlyItsOwnSubtreeAndFrame(t *testing.T) {
	s := &Scene{}
	jumper, walker := s.Add(Node{}), s.Add(Node{})
	_, since := s.Changes(nil, 0)
	to := mgl32.Translate3D(9, 0, 0)
	if s.Teleport(jumper, to) != nil || s.Move(walker, to) != nil || s.Teleport(NodeID{}, to) == nil {
		t.Fatal("Teleport and Move do not take the same nodes")
	}
	_, now := s.Changes(nil, since)
	if s.World(jumper) != to || !s.Teleported(jumper, since) || s.Teleported(walker, since) || s.Teleported(jumper, now) {
		t.Error("the jump is not just that of the one node, at the one time")
	}
}

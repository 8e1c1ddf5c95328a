package studio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/keel/keel/cmd/demo/internal/rig"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// The items that a view may look through, besides the scene's cameras.
const (
	freeView     = "view"
	sequenceView = "sequence"
)

// view is where the picture is seen from, and when.
type view struct {
	through string // An item.
	rig     rig.Rig
	last    scene.Camera // As camera last returned it.

	time    time.Duration
	playing bool
}

func (s *Studio) aspect() float32 { return float32(s.size.X) / float32(s.size.Y) }

// cameras returns the scene's, in the order in which demo render looks for one.
func (s *Studio) cameras() []scene.NodeID {
	all := slices.DeleteFunc(s.live.LightsAndCameras(), func(id scene.NodeID) bool {
		_, has := s.live.World.Camera(id)
		return !has
	})
	slices.SortStableFunc(all, func(a, b scene.NodeID) int { return s.cameraRank(a) - s.cameraRank(b) })
	return all
}

// cameraRank is by how the stage would load, since a camera that was added since has a later node.
func (s *Studio) cameraRank(id scene.NodeID) int {
	if (s.live.Node(id).Key == "camera") == (s.document.values["base"] != nil) {
		return 1
	}
	return 0
}

func (s *Studio) cameraName(id scene.NodeID) string {
	c, _ := s.live.World.Camera(id)
	return c.Name
}

// cameraNamed returns the first of a name, or of all if that is empty.
func (s *Studio) cameraNamed(name string) scene.NodeID {
	for _, id := range s.cameras() {
		if name == "" || s.cameraName(id) == name {
			return id
		}
	}
	return scene.NodeID{}
}

func (s *Studio) startView() error {
	s.view.time = s.options.Time
	s.live.director.Seek(s.view.time)
	name := s.options.Camera
	switch id := s.cameraNamed(cmp.Or(name, s.live.Look.View)); {
	case name != "" && id == scene.NodeID{}:
		return fmt.Errorf("%s has no camera %q", s.options.Scene, name)
	case name == "" && s.live.Sequence != nil && s.document.values["view"] == nil:
		s.view.through = sequenceView
	case id != scene.NodeID{}:
		s.view.through = s.live.item(id)
	default:
		s.setFree(s.live.World.Overview(s.aspect()))
	}
	s.view.last = s.camera()
	return nil
}

// camera poses the scene, and returns the view before it is fitted to the picture. One whose camera has gone stays where it was.
func (s *Studio) camera() scene.Camera {
	v, cued := &s.view, s.live.director.Cue(s.view.time).Camera
	if c, ok := s.live.World.Camera(s.live.node(v.through)); ok {
		return c
	}
	if cued.Cut = false; v.through == sequenceView && s.live.Sequence != nil {
		return cued
	}
	if v.through != freeView {
		s.setFree(v.last)
	}
	return v.rig.Camera
}

// rigAt keeps only what a stage's camera can say.
func (s *Studio) rigAt(c scene.Camera) rig.Rig {
	c.Name, c.Up, c.Shift, c.Clip, c.Aspect, c.Layers = "", mgl32.Vec3{}, mgl32.Vec2{}, mgl32.Vec4{}, 0, 0
	origin := vecmath.To32(c.Origin)
	r := rig.New(c, scene.Box{Min: s.live.bounds.Min.Sub(origin), Max: s.live.bounds.Max.Sub(origin)})
	r.Cut = false
	return r
}

func (s *Studio) setFree(c scene.Camera) {
	s.view.through, s.view.rig = freeView, s.rigAt(c)
}

// free leaves any camera, and returns the rig to move.
func (s *Studio) free() *rig.Rig {
	if s.view.through != freeView {
		s.setFree(s.camera())
	}
	s.redraw(reframed)
	return &s.view.rig
}

func (s *Studio) lookThrough(item string) {
	if item == freeView {
		s.free()
	} else if item != s.view.through {
		s.view.through = item
		s.redraw(reframed)
	}
}

// keepView comes before a reload, after which a camera of the stage may have another place in its list.
func (s *Studio) keepView(next *live) {
	s.view.last = s.camera()
	if was := s.live.node(s.view.through); was != (scene.NodeID{}) && isOwn(s.live.Node(was)) {
		s.view.through = ""
		for _, id := range next.LightsAndCameras() {
			if section := next.Node(id); section.Key == "camera" && section.Name == s.cameraName(was) {
				s.view.through = next.item(id)
				break
			}
		}
	}
}

// motion is what the pointer and the keys have asked for since the last. Its units are those of [rig.Rig].
type motion struct {
	Orbit, Look, Pan mgl32.Vec2
	Fly              mgl32.Vec3
	Zoom             float32 // In stops of distance.
}

func (s *Studio) move(m motion) {
	const most = 16
	limited := func(x float32) float32 { return mgl32.Clamp(x, -most, most) }
	r := s.free()
	if m.Orbit != (mgl32.Vec2{}) {
		r.Orbit(limited(m.Orbit[0]), limited(m.Orbit[1]))
	}
	if m.Look != (mgl32.Vec2{}) {
		r.Look(limited(m.Look[0]), limited(m.Look[1]))
	}
	r.Pan(limited(m.Pan[0]), limited(m.Pan[1]))
	r.Fly(limited(m.Fly[0]), limited(m.Fly[1]), limited(m.Fly[2]))
	if m.Zoom != 0 {
		r.Zoom(float32(math.Exp2(float64(limited(m.Zoom)))))
	}
}

// frameSelection brings it into the middle of the view, from the same side. With none, it frames the scene.
func (s *Studio) frameSelection() {
	r, world := s.free(), s.live.World
	var box scene.Box
	for _, id := range s.selectedNodes() {
		box = box.Union(world.BoundsFrom(id, r.Origin))
	}
	if id := s.live.node(s.item); world.Light(id).Kind > scene.Directional {
		center, reach := vecmath.To32(world.Position(id).Sub(r.Origin)), mgl32.Vec3{1, 1, 1}.Mul(s.live.bounds.Radius()/8)
		box = scene.Box{Min: center.Sub(reach), Max: center.Add(reach)}
	} else if box.Empty() {
		box = world.BoundsFrom(scene.NodeID{}, r.Origin)
	}
	if box.Radius() == 0 {
		return
	}
	half := float64(mgl32.DegToRad(cmp.Or(r.FieldOfView, 60))) / 2
	c, back := r.Camera, r.Eye.Sub(r.Target).Normalize()
	c.Target, c.FocusDistance = box.Center(), 0
	if c.Eye = c.Target.Add(back.Mul(box.Radius() / float32(math.Sin(half)))); c.OrthoHeight != 0 {
		c.OrthoHeight = 2 * box.Radius()
	}
	c.Near = min(cmp.Or(c.Near, 0.001), box.Radius()/100)
	s.setFree(c)
	s.view.rig.Target = c.Target
}

// turnTo looks at a point, which is then in focus, and the middle of an orbit.
func (s *Studio) turnTo(point mgl64.Vec3) {
	r := s.free()
	if target := vecmath.To32(point.Sub(r.Origin)); target != r.Eye {
		r.Target, r.FocusDistance = target, 0
	}
}

package studio

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
)

// savedView names the camera in which saving keeps a view that is no camera's.
const savedView = "Studio view"

// placeOf returns the keys that put a camera where one is.
func placeOf(c scene.Camera) table {
	eye, target := c.Position(), c.Origin.Add(vecmath.To64(c.Target))
	decimals := 4 - int(math.Floor(math.Log10(min(target.Sub(eye).Len(), 1))))
	return table{"eye": list(eye[:], decimals), "target": list(target[:], decimals)}
}

// cameraSection returns a stage's camera that sees what one does.
func cameraSection(name string, c scene.Camera) table {
	t := placeOf(c)
	t["name"] = name
	if c.FStop == 0 {
		c.FocusDistance = 0
	} else {
		c.FStop = mgl32.Clamp(c.FStop, 0.5, 64)
	}
	if c.OrthoHeight == 0 {
		c.Far = 0
	}
	for key, x := range map[string]float32{"fov": c.FieldOfView, "f-stop": c.FStop, "focus-distance": c.FocusDistance, "near": c.Near, "far": c.Far, "ortho-height": c.OrthoHeight} {
		if x > 0 {
			t[key] = significant(x, 6)
		}
	}
	return t
}

// recordView makes the stage open with the present view. It returns the flag that demo render needs besides, if any.
func (s *Studio) recordView(values table) string {
	c := s.camera()
	id := s.live.node(s.view.through)
	switch {
	case s.view.through == sequenceView:
		delete(values, "view")
		return ""
	case len(s.cameras()) == 0 && s.live.Sequence == nil && c == s.rigAt(s.live.World.Overview(s.aspect())).Camera: // As demo render chooses it.
		return ""
	case id != scene.NodeID{} && id == s.cameraNamed(s.live.Look.View) && s.live.Sequence == nil:
		return ""
	case id == scene.NodeID{} || c.Name == "" || id != s.cameraNamed(c.Name):
		c.Name = savedView
		cameras := sections(values, "camera")
		if i := slices.IndexFunc(cameras, func(t table) bool { return t["name"] == savedView }); i >= 0 {
			cameras[i] = cameraSection(savedView, c)
		} else {
			cameras = append(cameras, cameraSection(savedView, c))
		}
		setSections(values, "camera", cameras)
	}
	if values["view"] = c.Name; s.live.Sequence != nil {
		return " --camera " + shellWord(c.Name)
	}
	return ""
}

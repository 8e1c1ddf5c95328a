package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/settings"
)

// history decides whether what the last frame saw is a good guess at what this one will. A cut
// is no reason to doubt it: the camera may well stand where it stood. Either way the image is
// the same, and only the amount that is drawn differs.
type history struct {
	eye, forward mgl32.Vec3
	forced       bool
}

// follow returns the reason to drop the history in this frame, or "".
func (h *history) follow(in drawing.Input, s *settings.Settings, newScene bool) string {
	last := *h
	*h = history{eye: in.Camera.Eye, forward: in.Camera.View().Row(2).Vec3()}
	turn := math.Atan2(float64(h.forward.Cross(last.forward).Len()), float64(h.forward.Dot(last.forward)))
	switch {
	case newScene:
		return "first-frame"
	case last.forced || in.ResetOcclusion:
		return "forced"
	case in.Elapsed < 0:
		return "time-backward"
	case in.Elapsed.Seconds() > float64(s.ProbablyVisibleTime):
		return "probably-visible-time"
	case mgl32.RadToDeg(float32(turn)) > s.CameraRotationThreshold:
		return "camera-rotation-threshold"
	case h.eye.Sub(last.eye).Len() > s.CameraTranslationThreshold:
		return "camera-translation-threshold"
	}
	return ""
}

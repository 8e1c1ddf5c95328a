package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/keel/keel/internal/base/limits"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// Viewport is one view of a frame; see [Renderer.RenderViews]. Its picture goes to an area of the
// output, unless it has a Texture or a Mirror.
//
// Each has its own exposure, TAA, bloom and lens. The UI and the grade cover the whole output. Outlines, debug
// lines and custom passes are in each view that draws to the output, and the topmost answers a pick. Draw ranges
// follow the nearest camera. Sky domes and the origin follow the first, so a second camera that is many kilometres
// from it loses precision.
//
// Textures are drawn first, in their order, so a view that sees its own or a later one sees the last frame's. They
// hold up to 65,504 cd/m², after TAA and before the lens. Decals, cookies, the UI and other renderers see the
// image's own pixels.
//
// A mirror's material keeps its colour and its Fresnel term, and its normals bend the picture. From a roughness of
// 0.1 to 0.2 it gives way to the usual reflections, and so does a mirror that is seen in another. Glass and blends
// take it only with GI. It costs about as much as any view of its size, so give a small mirror a small Area, and
// set Off while [Renderer.Visible] says that a wall hides it.
type Viewport struct {
	Camera scene.Camera
	// Area is its place in the output, over the viewports before it. Zero means all of the output.
	Area image.Rectangle
	// Texture, if not nil, takes the picture, at its own size and as radiance in cd/m². The materials that
	// have this image show it in the same frame, and an emissive map is then as bright as the scene.
	// Its Pix stays as it is. Area must be zero.
	Texture *image.NRGBA
	// Mirror, if not zero, is a node whose mesh is flat, such as a pane or a lake. The picture is what that
	// reflects into the nearest viewport before this one which is no mirror. It takes the place of the
	// mesh's usual reflections wherever that is smooth. Camera is not read, and Area gives only the size.
	// The view is off while the mesh is outside the other's.
	Mirror scene.NodeID
	// Off leaves it out of this frame, which unlike removing it needs no new plan. A texture keeps its last picture.
	Off bool
}

func (v *Viewport) role() frame.Role {
	switch {
	case v.Texture != nil:
		return frame.InTexture
	case v.Mirror != scene.NodeID{}:
		return frame.InMirror
	}
	return frame.OnScreen
}

func (v *Viewport) check(world *scene.Scene, output image.Rectangle) error {
	switch role := v.role(); {
	case role == frame.InTexture && (v.Mirror != scene.NodeID{} || v.Area != image.Rectangle{}):
		return errors.New("it has a Texture, so its Area and its Mirror must be zero")
	case role == frame.InTexture && (v.Texture.Rect.Empty() || max(v.Texture.Rect.Dx(), v.Texture.Rect.Dy()) > limits.OutputSide):
		return fmt.Errorf("its texture is %dx%d, and each side must be from 1 to %d", v.Texture.Rect.Dx(), v.Texture.Rect.Dy(), limits.OutputSide)
	case v.Area != image.Rectangle{} && (v.Area.Empty() || !v.Area.In(output)):
		return fmt.Errorf("its area is %v, which is no part of the output's %v", v.Area, output)
	case role == frame.InMirror:
		if n, _ := world.Node(v.Mirror); n.Mesh == nil {
			return errors.New("its mirror is not a node with a mesh")
		}
		return nil
	}
	return checkCamera(&v.Camera)
}

func checkViewports(world *scene.Scene, output image.Rectangle, all []Viewport) error {
	if len(all) < 1 || len(all) > frame.MaxViews {
		return fmt.Errorf("there are %d viewports, and a frame has from 1 to %d", len(all), frame.MaxViews)
	}
	if all[0].role() != frame.OnScreen || all[0].Off {
		return errors.New("the first viewport must be drawn to the output, with no Texture or Mirror, and cannot be Off")
	}
	for i := range all {
		v := &all[i]
		err := v.check(world, output)
		if v.Texture != nil && slices.ContainsFunc(all[:i], func(earlier Viewport) bool { return earlier.Texture == v.Texture }) {
			err = errors.New("an earlier one has the same texture")
		}
		if err != nil && len(all) > 1 {
			return fmt.Errorf("viewport %d: %w", i, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func checkCamera(c *scene.Camera) error {
	if !(c.FieldOfView >= 0 && c.FieldOfView < 180) {
		return fmt.Errorf("the camera's field of view is %v degrees, and must be between 0 and 180", c.FieldOfView)
	}
	projection := c.Projection(1)
	for _, x := range projection.Mul4(c.View()) {
		if !vecmath.Finite(x + c.Clip.LenSqr() + c.Aspect) {
			return fmt.Errorf("the camera at %v, looking at %v, has a number that is not finite", c.Position(), c.Origin.Add(vecmath.To64(c.Target)))
		}
	}
	if c.OrthoHeight < 0 || c.Aspect < 0 || c.OrthoHeight == 0 && c.Near < 0 || projection[10] < 0 {
		return fmt.Errorf("the camera's view is inside out: its near plane is at %v, its far at %v, its height is %v and its aspect %v", c.Near, c.Far, c.OrthoHeight, c.Aspect)
	}
	return nil
}

// arrange gives a frame its views, and returns what of them its plan depends on.
func (r *Renderer) arrange(in *frame.Input, viewports []Viewport) (shape frame.Viewports) {
	count := 0
	for i := range viewports {
		v := &viewports[i]
		if v.role() == frame.InMirror && (r.config.Reference || !r.config.ShowsColor()) {
			continue // The path tracer needs no help, and the other views show no mirror.
		}
		area, own := cmp.Or(v.Area, r.bounds()), &shape.Each[count]
		if own.Role = v.role(); v.Texture != nil {
			own.Size = v.Texture.Rect.Size()
		} else if area != r.bounds() {
			own.Size = area.Size()
		}
		in.Cameras[count] = frame.ViewInput{Camera: v.Camera, Corner: area.Min, Texture: v.Texture, Mirror: v.Mirror, Off: v.Off, ResetOcclusion: r.requests.reset}
		shape.Others, count = count, count+1
	}
	in.Cameras[0].NextShot, in.Cameras[0].CutsSoon = r.requests.nextShot, r.requests.cutsSoon
	return shape
}

// cuts reports whether a viewport on the screen begins a new shot.
func cuts(v Viewport) bool { return v.Camera.Cut && v.role() == frame.OnScreen && !v.Off }

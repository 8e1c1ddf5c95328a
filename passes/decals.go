package passes

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/scene"
)

var unitBox = scene.Box{Min: mgl32.Vec3{-0.5, -0.5, -0.5}, Max: mgl32.Vec3{0.5, 0.5, 0.5}}

func (f *frame) prepareDecals() {
	f.visibleDecals = f.visibleDecals[:0]
	for i := len(f.world.Decals.List) - 1; i >= 0; i-- { // The oldest give way.
		if d := f.world.Decals.List[i]; f.eye.frustum.touches(unitBox.Transformed(d.ToWorld)) {
			if len(f.visibleDecals) == spirv.MaxDecals {
				f.warn(tooManyDecals)
				break
			}
			d.Pixels = f.pixelsOf(f.constants.WorldToClip.Mul4(d.ToWorld))
			f.visibleDecals = append(f.visibleDecals, d.Decal)
		}
	}
	slices.Reverse(f.visibleDecals)
	f.constants.Decals = uint32(len(f.visibleDecals))
}

// pixelsOf returns the left, top, right and bottom of the scene's pixels that unitBox can cover.
func (f *frame) pixelsOf(boxToClip mgl32.Mat4) [4]int32 {
	size := f.constants.SceneSize
	pixels := [4]int32{size[0], size[1], 0, 0}
	for corner := range 8 {
		clip := boxToClip.Mul4x1(mgl32.Vec4{float32(corner&1) - 0.5, float32(corner>>1&1) - 0.5, float32(corner>>2) - 0.5, 1})
		if clip.W() <= 0 {
			return [4]int32{0, 0, size[0], size[1]}
		}
		for axis := range 2 {
			pixel := int32(mgl32.Clamp(clip[axis]/clip.W()*0.5+0.5, 0, 1) * float32(size[axis]))
			pixels[axis], pixels[axis+2] = min(pixels[axis], pixel), max(pixels[axis+2], pixel)
		}
	}
	return pixels
}

// decals paints colour, normals and roughness into the G-buffer.
func (f *frame) decals(s surfaces) surfaces {
	if !f.Settings.Decals {
		return s
	}
	p := f.compute("decals", spirv.Decals, graph.Main)
	onlyIf(p, f.sceneSize, func() bool { return len(f.visibleDecals) > 0 })
	p.Read(f.inputs.decals)
	bindFixed(p, &f.world.Decals.Colors, &f.world.Decals.Finishes)
	p.Sample(s.depth)
	s.a, s.b, s.c, s.color = p.Modify(s.a), p.Modify(s.b), p.Modify(s.c), p.Modify(s.color)
	return s
}

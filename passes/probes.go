package passes

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/drawing"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// probeSize is the side of each of the six views that make a probe's picture.
const probeSize = 128

// syncProbes takes the pictures of probes that changed, with a small frame of its own.
func (r *renderer) syncProbes(world *scene.Scene) error {
	var camera *frame
	err := r.world.SyncProbes(func(from mgl32.Vec3) (_ *hdr.Image, err error) {
		if camera == nil {
			if camera, err = r.compile(probeConfig(&r.frame.Settings)); err != nil {
				return nil, err
			}
			if _, err := camera.followMaterials(world.Time()); err != nil {
				return nil, err
			}
		}
		return camera.panorama(world, from)
	})
	if camera != nil {
		camera.runner.Close()
		r.history.forced = true // Its views have taken the place of the camera's.
	}
	return err
}

// probeConfig is for single frames of the physical image. Those need no history, and no probes.
func probeConfig(main *settings.Settings) drawing.Config {
	s := settings.Neutral()
	s.TAA, s.SSR, s.Probes, s.InsetShadows = false, false, false, 0
	s.Particles, s.FlashlightGI = false, false
	s.Fluids, s.BakedLighting = false, main.BakedLighting
	s.Geometry, s.OcclusionCulling = main.Geometry, false
	s.Shadows, s.ShadowSize, s.Anisotropy = main.Shadows, min(main.ShadowSize, 512), 1
	return drawing.Config{Width: probeSize, Height: probeSize, Settings: s, Outputs: 1 << spirv.EncodeLinear}
}

// panorama draws the scene in every direction from a point.
func (f *frame) panorama(world *scene.Scene, from mgl32.Vec3) (*hdr.Image, error) {
	var faces [len(cubeFaces)]*hdr.Image
	var toView [len(cubeFaces)]mgl32.Mat3
	for i, direction := range cubeFaces {
		camera := scene.Camera{Eye: from, Target: from.Add(direction), FieldOfView: 90, Cut: true}
		if err := f.draw(drawing.Input{Scene: world, Camera: camera, SceneWidth: probeSize}, true); err != nil {
			return nil, err
		}
		texels, err := f.runner.Read(f.outputs[spirv.EncodeLinear])
		if err != nil {
			return nil, err
		}
		faces[i], toView[i] = drawing.LinearImage(texels, probeSize, probeSize), camera.View().Mat3()
	}
	m := hdr.NewImage(4*probeSize, 2*probeSize)
	for y := range m.Height {
		sinPolar, cosPolar := math.Sincos(math.Pi * (float64(y) + 0.5) / float64(m.Height))
		for x := range m.Width {
			sin, cos := math.Sincos(2 * math.Pi * ((float64(x)+0.5)/float64(m.Width) - 0.5))
			d, face := mgl32.Vec3{float32(sinPolar * sin), float32(cosPolar), float32(-sinPolar * cos)}, 0
			for i := range cubeFaces {
				if d.Dot(cubeFaces[i]) > d.Dot(cubeFaces[face]) {
					face = i
				}
			}
			m.Set(x, y, texelToward(faces[face], toView[face].Mul3x1(d)))
		}
	}
	return m, nil
}

// texelToward returns the colour that a 90 degree view has in a direction of its own space.
func texelToward(view *hdr.Image, d mgl32.Vec3) [3]float32 {
	index := func(slope float32) int { return min(max(int((slope+1)/2*probeSize), 0), probeSize-1) }
	return view.At(index(-d.X()/d.Z()), index(d.Y()/d.Z()))
}

package gpuscene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/scene"
)

// Probes is the scene's local probes, and their pictures of it.
type Probes struct {
	// Prefiltered and Irradiance have a cube for each of List, like those of an Environment.
	Prefiltered, Irradiance gpu.Binding
	// List has the smallest first, so that one inside another takes precedence.
	List []spirv.Probe

	nodes    nodeList
	pictures map[scene.NodeID]*ibl.Light
}

// forget has every picture taken again.
func (p *Probes) forget() {
	clear(p.pictures)
	p.nodes.changed = p.nodes.changed || len(p.nodes.ids) > 0
}

// probeBorder is how far outside its box a probe fades out, as a share of the box's shortest side.
const probeBorder = 0.15

// SyncProbes takes a new picture for each probe that has changed. Capture returns a panorama of the scene
// from a point, of the same size each time.
func (w *Scene) SyncProbes(capture func(from mgl32.Vec3) (*hdr.Image, error)) error {
	p := &w.Probes
	if !p.nodes.changed {
		return nil
	}
	if n := len(p.nodes.ids); n > spirv.MaxProbes {
		return fmt.Errorf("it has %d probes, and the limit is %d", n, spirv.MaxProbes)
	}
	volume := func(id scene.NodeID) float32 { return mgl32.Abs(w.source.World(id).Det()) }
	ids := slices.DeleteFunc(slices.Clone(p.nodes.ids), func(id scene.NodeID) bool { return !(volume(id) > 0) || w.source.Inherited(id).Hidden })
	slices.SortStableFunc(ids, func(a, b scene.NodeID) int { return cmp.Compare(volume(a), volume(b)) })

	var lights []*ibl.Light
	p.List = nil
	for _, id := range ids {
		box := w.source.World(id)
		center, sides := box.Col(3).Vec3(), mgl32.Vec3{box.Col(0).Len(), box.Col(1).Len(), box.Col(2).Len()}
		if p.pictures[id] == nil {
			exposure := w.lampExposure // A picture may be shown at any exposure.
			w.followExposure(spirv.MaxAutoExposure, false)
			panorama, err := capture(center)
			w.followExposure(exposure, false)
			if err != nil {
				return err
			}
			p.pictures[id] = ibl.Prepare(panorama, 1)
		}
		light := p.pictures[id]
		lights = append(lights, light)
		p.List = append(p.List, spirv.Probe{
			WorldToBox: rowsOf(inverse(box)), Center: center, Scale: light.Scale, Fade: sides.Mul(1 / (probeBorder * slices.Min(sides[:]))),
		})
	}
	if err := p.upload(w.device, lights); err != nil {
		return err
	}
	p.nodes.changed = false
	return nil
}

func (p *Probes) upload(device *gpu.Device, lights []*ibl.Light) (err error) {
	retireImages(device, &p.Prefiltered, &p.Irradiance)
	var prefiltered, irradiance []ibl.Texture
	for i := range max(len(lights), 1) { // Shaders need something bound even with no probes.
		light := valueOr(lights, i, ibl.Uniform([3]float32{}))
		prefiltered, irradiance = append(prefiltered, light.Specular), append(irradiance, light.Irradiance)
	}
	desc := gpu.ImageDesc{Name: "the probes", Cube: true, Layers: len(prefiltered)}
	if p.Prefiltered.Image, err = device.NewTexture(halves(desc, prefiltered...)); err != nil {
		return err
	}
	p.Irradiance.Image, err = device.NewTexture(halves(desc, irradiance...))
	return err
}

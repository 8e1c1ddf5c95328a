// Package probe lights a view by its surroundings: the sky, and local probes that take its place where there is no GI.
package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// probes is the scene's local probes, and their pictures of it.
type probes struct {
	// These have a cube for each of list, like those of the environment.
	prefiltered, irradiance gpu.Binding
	// list has the smallest first, so that one inside another takes precedence.
	list []spirv.Probe

	pictures                   map[scene.NodeID]*ibl.Light
	revision, lightingRevision int
	tick                       uint32 // When the pictures were taken.
	// isCamera marks the context that takes them. They leave out the sun, which is a light of its own.
	isCamera bool
}

func (p *probes) Close(device *gpu.Device) { device.RetireBindings(&p.prefiltered, &p.irradiance) }

// Add returns the light that arrives from all around.
func Add(b *frame.Builder) frame.Environment {
	v, sky, p := b.View, &b.View.Scene.Environment, frame.PerScene[probes](b.View.Context)
	constants := new(spirv.Environment)
	b.OnUpdate(func() {
		if p.irradiance.Image == nil {
			v.Fail(p.upload(v.Device, nil))
		}
		if *constants = (spirv.Environment{Tint: sky.Tint, Turn: sky.Turn}); v.Settings.Probes && !v.Settings.GI {
			constants.ProbeCount = uint32(copy(constants.Probes[:], p.list))
		}
		if !p.isCamera {
			constants.SunTint = sky.SunTint
		}
	})
	return frame.Environment{
		Constants: frame.Uniform(b, "Environment", constants),
		Backdrop:  graph.Texture(&sky.Backdrop), SkyPrefiltered: graph.Texture(&sky.Prefiltered), SkyIrradiance: graph.Texture(&sky.Irradiance),
		ProbesPrefiltered: graph.Texture(&p.prefiltered), ProbesIrradiance: graph.Texture(&p.irradiance), DFG: graph.Texture(&sky.DFG), Volume: b.WhiteVolume(),
	}
}

// border is how far outside its box a probe fades out, as a share of the box's shortest side.
const border = 0.15

// Sync takes a new picture for each probe that has changed, before the frame that shows it.
// Declare is the function that declares a view.
func Sync(c *frame.Context, source *scene.Scene, declare func(*frame.Builder)) error {
	p, nodes := frame.PerScene[probes](c), &c.Scene.Probes
	relit := p.lightingRevision != c.Scene.LightingRevision
	if !c.Settings.Probes || c.Settings.GI || p.revision == nodes.Revision && (!relit || len(nodes.IDs) == 0) {
		return nil
	}
	if n := len(nodes.IDs); n > spirv.MaxProbes {
		return fmt.Errorf("it has %d probes, and the limit is %d", n, spirv.MaxProbes)
	}
	volume := func(id scene.NodeID) float32 { return mgl32.Abs(source.World(id).Det()) }
	ids := slices.DeleteFunc(slices.Clone(nodes.IDs), func(id scene.NodeID) bool { return !(volume(id) > 0) || source.Inherited(id).Hidden })
	slices.SortStableFunc(ids, func(a, b scene.NodeID) int { return cmp.Compare(volume(a), volume(b)) })

	camera := camera{main: c, source: source, declare: declare}
	defer camera.close()
	var lights []*ibl.Light
	var list []spirv.Probe
	pictures := map[scene.NodeID]*ibl.Light{}
	for _, id := range ids {
		box, light := source.World(id), p.pictures[id]
		center, sides := box.Col(3).Vec3(), mgl32.Vec3{box.Col(0).Len(), box.Col(1).Len(), box.Col(2).Len()}
		if light == nil || relit || c.Scene.ChangedSince(id, p.tick) {
			panorama, err := camera.panorama(center)
			if err != nil {
				return err
			}
			light = ibl.Prepare(panorama, 0, false)
		}
		lights, pictures[id] = append(lights, light), light
		list = append(list, spirv.Probe{WorldToBox: vecmath.InverseRows(box), Center: center, Scale: light.Scale, Fade: sides.Mul(1 / (border * slices.Min(sides[:])))})
	}
	if err := p.upload(c.Device, lights); err != nil {
		return err
	}
	p.list, p.pictures, p.revision, p.lightingRevision, p.tick = list, pictures, nodes.Revision, c.Scene.LightingRevision, c.Scene.Tick
	return nil
}

func (p *probes) upload(device *gpu.Device, lights []*ibl.Light) (err error) {
	if p.Close(device); lights == nil { // Shaders need something bound even with no probes.
		p.list, lights = nil, []*ibl.Light{ibl.Uniform([3]float32{})}
	}
	var prefiltered, irradiance []ibl.Texture
	for _, light := range lights {
		prefiltered, irradiance = append(prefiltered, light.Specular), append(irradiance, light.Irradiance)
	}
	desc := gpu.ImageDesc{Name: "the probes", Cube: true, Layers: len(prefiltered)}
	if p.prefiltered.Image, err = device.NewTexture(gpuscene.Halves(desc, prefiltered...)); err != nil {
		return err
	}
	p.irradiance.Image, err = device.NewTexture(gpuscene.Halves(desc, irradiance...))
	return err
}

// Package probe lights a view by its surroundings: the sky, and local probes that take its place where there is no GI.
package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/prefilter"
	"github.com/keel/keel/scene"
)

// probes is the scene's local probes, and their pictures of it.
type probes struct {
	// These have a cube for each of list, like those of the environment.
	prefiltered, irradiance gpu.Binding
	// list has the smallest first, so that one inside another takes precedence.
	list []spirv.Probe

	pictures                   map[scene.NodeID]prefilter.Cubes
	revision, lightingRevision int
	tick                       uint32 // When the pictures were taken.
}

func (p *probes) Close(device *gpu.Device) {
	device.RetireBindings(&p.prefiltered, &p.irradiance)
	p.keepOnly(device, nil)
}

// keepOnly retires the pictures of all other probes.
func (p *probes) keepOnly(device *gpu.Device, ids []scene.NodeID) {
	for id, picture := range p.pictures {
		if !slices.Contains(ids, id) {
			device.Retire(picture)
			delete(p.pictures, id)
		}
	}
}

// Add returns the light that arrives from all around.
func Add(b *frame.Builder) frame.Environment {
	v, sky, p := b.View, &b.View.Scene.Environment, frame.PerScene[probes](b.View.Context)
	constants := new(spirv.Environment)
	b.OnUpdate(func() {
		if p.irradiance.Image == nil {
			v.Fail(p.gather(v.Device, nil))
		}
		if *constants = (spirv.Environment{Tint: sky.Tint, Turn: sky.Turn, Sky: sky.Sky}); v.Settings.Probes && !v.Settings.GI {
			constants.ProbeCount = uint32(copy(constants.Probes[:], p.list))
		}
		if !v.IsFork() { // A probe's picture leaves out the sun, which is a light of its own.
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
	p.keepOnly(c.Device, ids)
	var list []spirv.Probe
	for _, id := range ids {
		box := c.Scene.World(id)
		center, sides := box.Col(3).Vec3(), mgl32.Vec3{box.Col(0).Len(), box.Col(1).Len(), box.Col(2).Len()}
		if _, taken := p.pictures[id]; !taken || relit || c.Scene.ChangedSince(id, p.tick) {
			if err := p.take(&camera, id, center); err != nil {
				return err
			}
		}
		list = append(list, spirv.Probe{WorldToBox: vecmath.InverseRows(box), Center: center, Fade: sides.Mul(1 / (border * slices.Min(sides[:])))})
	}
	if err := p.gather(c.Device, ids); err != nil {
		return err
	}
	p.list, p.revision, p.lightingRevision, p.tick = list, nodes.Revision, c.Scene.LightingRevision, c.Scene.Tick
	return nil
}

// take replaces a probe's picture. After a failure it has none.
func (p *probes) take(with *camera, id scene.NodeID, center mgl32.Vec3) (err error) {
	device := with.main.Device
	picture, taken := p.pictures[id]
	if !taken {
		picture, err = prefilter.New(device, size, 0)
	}
	if err == nil {
		err = with.capture(center, picture)
	}
	if err != nil {
		device.Retire(picture)
		delete(p.pictures, id)
		return err
	}
	if p.pictures == nil {
		p.pictures = map[scene.NodeID]prefilter.Cubes{}
	}
	p.pictures[id] = picture
	return nil
}

// gather copies the pictures of some probes into the arrays that shaders read.
func (p *probes) gather(device *gpu.Device, ids []scene.NodeID) (err error) {
	var arrays prefilter.Cubes
	if len(ids) == 0 { // Shaders need something bound even with no probes.
		arrays, err = prefilter.Uniform(device, 0, 1)
	} else {
		arrays, err = prefilter.New(device, size, len(ids))
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = p.pictures[ids[i]].CopyTo(device, arrays, i)
	}
	if err != nil {
		device.Retire(arrays)
		return err
	}
	device.RetireBindings(&p.prefiltered, &p.irradiance)
	p.prefiltered.Image, p.irradiance.Image = arrays.Prefiltered, arrays.Irradiance
	return nil
}

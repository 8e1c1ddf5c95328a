// Package probe lights a view by its surroundings: the sky, and local probes that take its place where there is no GI.
//
// A probe's picture holds one bounce. The 48 that look the largest give light, and one fades out before it loses
// its place. With a time budget, one face is drawn after each frame, for the nearest probe first, and an outdated
// probe keeps its old picture until the new one is whole. Under the physical sky, pictures are taken again each
// time that the sun has moved by about 3°.
package probe

import (
	"cmp"
	"slices"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/scene"
)

// probes is the scene's local probes, and their pictures of it.
type probes struct {
	all      []*probe // Nearest first.
	shown    []*probe // Those that give light. The smallest is first, so that one inside another takes precedence.
	revision int

	// With a time budget, a camera draws one face of one picture after each frame.
	camera  *frame.Auxiliary
	subject *probe
	next    picture
	resumes uint32 // The tick before which a picture that failed is not tried again.
}

func (p *probes) Close(device *gpu.Device) {
	p.stopTaking(device)
	for _, each := range p.all {
		each.retire(device)
	}
}

// Add returns the light that arrives from all around.
func Add(b *frame.Builder) frame.Environment {
	v, sky, p := b.View, &b.View.Scene.Environment, frame.PerScene[probes](b.View.Context)
	constants := new(spirv.Environment)
	b.OnUpdate(func() {
		*constants = spirv.Environment{Tint: sky.Tint, Turn: sky.Turn, Sky: sky.Sky}
		for _, each := range p.shown {
			if constants.ProbeCount < spirv.MaxProbes && v.Frustum.TouchesSphere(each.placed.Center, (1+2*border)*each.radius) {
				constants.Probes[constants.ProbeCount] = each.packed()
				constants.ProbeCount++
			}
		}
		if !v.IsFork() { // A probe's picture leaves out the sun, which is a light of its own.
			constants.SunTint = sky.SunTint
		}
	})
	return frame.Environment{
		Constants: frame.Uniform(b, "Environment", constants), DFG: graph.Texture(&sky.DFG), Volume: b.WhiteVolume(),
		Backdrop: graph.Texture(&sky.Backdrop), SkyPrefiltered: graph.Texture(&sky.Prefiltered), SkyIrradiance: graph.Texture(&sky.Irradiance),
	}
}

func inUse(c *frame.Context) bool { return c.Settings.Probes && !c.Settings.GI }

// Sync comes before a frame, and chooses the probes that light it. With no time budget, and in a scene's
// first frame, it takes the pictures that they lack. Declare is the function that declares a view.
func Sync(c *frame.Context, in *frame.Input, declare func(*frame.Builder)) error {
	p := frame.PerScene[probes](c)
	if p.shown = p.shown[:0]; !inUse(c) {
		p.stopTaking(c.Device)
		return nil
	}
	if p.revision != c.Scene.Probes.Revision {
		p.list(c, in.Source)
	}
	p.rank(c, in)
	waits := c.Settings.BudgetMS == 0 || c.Scene.Replaced
	if waits {
		if err := p.takeAll(c, in.Source, declare); err != nil {
			return err
		}
	}
	for i, each := range p.all {
		if each.fade(waits || in.Cameras[0].Camera.Cut) {
			c.Scene.Changed = true
		}
		if each.weight > 0 {
			p.shown = append(p.shown, each)
		} else if i >= spirv.MaxProbes {
			each.retire(c.Device)
		}
	}
	slices.SortFunc(p.shown, func(a, b *probe) int { return cmp.Or(cmp.Compare(a.volume, b.volume), a.order-b.order) })
	return nil
}

// neediest returns the nearest wanted probe that has no picture, or else the one whose outdated picture is the oldest.
func (p *probes) neediest(c *frame.Context) (found *probe) {
	for _, each := range p.all {
		switch {
		case each.wanted == 0:
			return found
		case !each.isWhole():
			return each
		case (each.lighting != c.Scene.LightingRevision || c.Scene.ChangedSince(each.id, each.tick)) && (found == nil || each.tick < found.tick):
			found = each
		}
	}
	return found
}

func (p *probes) takeAll(c *frame.Context, source *scene.Scene, declare func(*frame.Builder)) error {
	p.stopTaking(c.Device)
	defer p.stopTaking(c.Device)
	for p.subject = p.neediest(c); p.subject != nil; p.subject = cmp.Or(p.subject, p.neediest(c)) {
		if err := p.addFace(c, source, declare, true); err != nil {
			return err
		}
	}
	return nil
}

// retryFrames is the wait after a picture has failed, as when memory is short.
const retryFrames = 120

// Finish follows a frame, and goes on with a picture that is missing or outdated. The frame is
// submitted, so a failure here is only a warning.
func Finish(c *frame.Context, source *scene.Scene, declare func(*frame.Builder)) {
	p := frame.PerScene[probes](c)
	if !inUse(c) || c.Settings.BudgetMS == 0 || c.Scene.Tick < p.resumes {
		return
	}
	if p.subject = cmp.Or(p.subject, p.neediest(c)); p.subject == nil {
		p.stopTaking(c.Device)
	} else if err := p.addFace(c, source, declare, false); err != nil {
		c.Warn("a probe has no new picture: " + err.Error())
		p.stopTaking(c.Device)
		p.resumes = c.Scene.Tick + retryFrames
	}
}

// addFace gives the subject its picture once that is whole, and then has none.
func (p *probes) addFace(c *frame.Context, source *scene.Scene, declare func(*frame.Builder), waits bool) error {
	if p.camera == nil {
		p.camera = c.NewAuxiliary(Config(&c.Settings), declare, waits)
	}
	if ready, err := p.camera.Ready(); !ready {
		return err
	}
	if err := p.next.addFace(p.camera, source, p.subject.placed.Center); err != nil || !p.next.isWhole() {
		return err
	}
	p.subject.retire(c.Device)
	p.subject.picture, p.subject.retaken, p.next, p.subject = p.next, true, picture{}, nil
	return nil
}

func (p *probes) stopTaking(device *gpu.Device) {
	p.camera.Close()
	p.next.retire(device)
	p.camera, p.subject = nil, nil
}

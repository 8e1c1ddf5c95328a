package hostpass

import (
	"errors"
	"fmt"
	"slices"

	"github.com/keel/keel/internal/gpu"
)

// FrameBytes is the size of KeelFrame, in shaders/include/keel/constants.glsl.
const FrameBytes = 368

// checkDeclaration checks what needs no shader.
func (s *Set) checkDeclaration(p *Pass) error {
	earlier := s.Passes[:slices.IndexFunc(s.Passes, func(other Pass) bool { return other.Name == p.Name })]
	switch {
	case p.Name == "":
		return errors.New("it needs a name")
	case &s.Passes[len(earlier)] != p:
		return errors.New("another pass has that name")
	case p.At < AfterGBuffer || p.At > AfterLens:
		return fmt.Errorf("its At is %d, which is no point of the frame", p.At)
	case len(p.ShaderBindings()) >= gpu.MaxBindings:
		return fmt.Errorf("it has %d bindings, and the limit is %d", len(p.ShaderBindings()), gpu.MaxBindings-1)
	}
	for i, b := range p.Bindings {
		if err := s.checkBinding(p, i, earlier); err != nil {
			return fmt.Errorf("%s: %s %w", p.NameOf(i), b.Name, err)
		}
	}
	if p.Draw != nil {
		return p.checkDraw()
	}
	if !slices.ContainsFunc(p.Bindings, func(b Binding) bool { return b.Access.Writes() }) {
		return errors.New("it writes nothing")
	}
	if i := slices.IndexFunc(p.Bindings, func(b Binding) bool { return b.Access.Writes() && b.Format != 0 }); p.Threads == (Size{}) {
		if i < 0 {
			return errors.New("it writes no image, so it must say how many Threads it has")
		}
		p.Threads = p.Bindings[i].Size
	} else if err := s.checkSize(p.Threads); err != nil {
		return fmt.Errorf("its Threads %w", err)
	}
	return nil
}

// NameOf returns what errors call one of its Bindings.
func (p *Pass) NameOf(binding int) string {
	if binding == len(p.ShaderBindings()) {
		return "its Target"
	}
	return fmt.Sprint("binding ", binding+1)
}

func (p *Pass) checkDraw() error {
	switch target := p.Bindings[len(p.Bindings)-1]; {
	case p.Async || p.Threads != Size{}:
		return errors.New("it draws, so it can have neither Async nor Threads")
	case target.Format == 0 || !target.Access.Writes() || target.Target != 0 && target.Target != SceneColor && target.Target != Resolved:
		return errors.New("its Target must be the Modify or the Write of SceneColor, Resolved or a PassImage")
	default:
		p.Threads = target.Size
		return nil
	}
}

func (s *Set) checkBinding(p *Pass, i int, earlier []Pass) error {
	b := p.Bindings[i]
	for _, other := range p.Bindings[:i] {
		first, second := min(b.Access, other.Access), max(b.Access, other.Access)
		replaces := first == Read && second == Write && !b.History // Such a write makes a new resource.
		if other.Resource == b.Resource && second.Writes() && first != Previous && !replaces {
			return errors.New("is written, and bound a second time; only Write may join a read, and not if some pass reads Previous")
		}
	}
	switch {
	case b.Target != 0:
		return b.Target.check(p.At, b.Access)
	case b.Texture != nil:
		return nil
	case b.Format == 0 && (b.Bytes < 4 || b.Bytes%4 != 0 || b.Bytes > s.device.MaxBufferBytes()):
		return fmt.Errorf("has %d bytes, and needs a multiple of 4 from 4 to %d", b.Bytes, s.device.MaxBufferBytes())
	case b.Access == Read && b.Sent.Bytes == nil && !anyWrites(earlier, b.Resource):
		return errors.New("is read before any pass writes it; Previous reads the last frame's")
	case b.Access == Previous && b.Sent.Bytes == nil && !anyWrites(s.Passes, b.Resource):
		return errors.New("is never written, so it has no Previous")
	}
	return s.checkSize(b.Size)
}

func anyWrites(passes []Pass, r *Resource) bool {
	return AnyBinding(passes, func(b Binding) bool { return b.Resource == r && b.Access.Writes() })
}

func (t Target) check(at Point, access Access) error {
	switch promise := targets[t]; {
	case at < promise.first || at > promise.lastRead:
		return fmt.Errorf("does not exist at %s, only from %s to %s", pointNames[at], pointNames[promise.first], pointNames[promise.lastRead])
	case access.Writes() && promise.lastWrite == 0:
		return errors.New("can only be sampled")
	case access.Writes() && at > promise.lastWrite:
		return fmt.Errorf("cannot be written at %s, only at %s", pointNames[at], pointNames[promise.lastWrite])
	}
	return nil
}

func (s *Set) checkSize(size Size) error {
	switch limit := s.device.MaxImageSize(); {
	case size.Basis == Fixed && min(size.Width, size.Height) < 1:
		return fmt.Errorf("is %dx%d, and must be at least 1x1", size.Width, size.Height)
	case (size.Basis == OfScene || size.Basis == OfOutput) && (size.Divisor < 1 || size.Divisor > limit):
		return fmt.Errorf("has a divisor of %d, and needs one from 1 to %d", size.Divisor, limit)
	}
	return nil
}

// checkShader checks that the shader asks for what the pass declares. It need not use all of that.
func (s *Set) checkShader(p *Pass) (err error) {
	if p.Draw != nil {
		p.Shader, err = s.device.InspectRaster(p.Draw.Code, p.Code)
	} else {
		p.Shader, err = s.device.Inspect(p.Code)
	}
	if err != nil {
		return err
	}
	for _, wanted := range p.Shader.Resources {
		switch {
		case wanted.Binding == 0 && (wanted.Kind != gpu.UniformBuffer || wanted.Bytes > FrameBytes):
			return errors.New("binding 0 is for the block in keel/frame.glsl, and the shader has something else there")
		case wanted.Binding > len(p.ShaderBindings()):
			return fmt.Errorf("the shader has %v at binding %d, and Bindings ends at %d", wanted.Kind, wanted.Binding, len(p.ShaderBindings()))
		case wanted.Binding > 0:
			if err := p.Bindings[wanted.Binding-1].check(wanted); err != nil {
				return fmt.Errorf("binding %d: %w", wanted.Binding, err)
			}
		}
	}
	across, down := s.device.MaxGroups()
	if group := p.Shader.Group; p.Threads.Width > across*group[0] || p.Threads.Height > down*group[1] {
		return fmt.Errorf("it has %dx%d threads, and the limit for its work group is %dx%d", p.Threads.Width, p.Threads.Height, across*group[0], down*group[1])
	}
	return p.findConstants()
}

// check holds a shader to the access that was declared, since barriers follow from that alone.
func (b Binding) check(wanted gpu.Resource) error {
	kind, format := gpu.SampledImage, b.Format.Qualifier()
	if b.Format == 0 {
		kind = gpu.StorageBuffer
	} else if b.Access.Writes() {
		kind = gpu.StorageImage
	}
	switch {
	case wanted.Kind != kind:
		return fmt.Errorf("%s is given as %v, and the shader has %v", b.Name, kind, wanted.Kind)
	case kind == gpu.StorageImage && wanted.Qualifier != "" && wanted.Qualifier != format:
		return fmt.Errorf("%s is %s, and the shader says %s", b.Name, format, wanted.Qualifier)
	case b.Access == Write && !wanted.WriteOnly:
		return fmt.Errorf("%s is only written, so the shader must say writeonly; to read it too, use Modify", b.Name)
	case kind == gpu.StorageBuffer && !b.Access.Writes() && !wanted.ReadOnly:
		return fmt.Errorf("%s is only read, so the shader must say readonly", b.Name)
	case kind == gpu.StorageBuffer && wanted.Bytes > b.Bytes:
		return fmt.Errorf("%s has %d bytes, and the shader's block needs %d", b.Name, b.Bytes, wanted.Bytes)
	}
	return nil
}

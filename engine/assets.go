package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"time"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// PreloadOptions configure [Renderer.Preload].
type PreloadOptions struct {
	// BytesPerFrame is about the most that is sent to the device for each frame that it draws. Zero
	// means 8 MiB. After a second with no frame there is no limit.
	BytesPerFrame int
	// Progress, if set, hears what share of the work is done, from other goroutines and one call at a time.
	// It must not wait for the goroutine that closes the renderer.
	Progress func(share float64)
}

// Preloaded keeps a scene's meshes and images on the device.
type Preloaded struct {
	references     *gpuscene.References
	releaseShaders func()
	released       sync.Once
}

// Release lets them go once no scene that is being drawn has them. Any goroutine may call it, and
// a second call does nothing.
func (p *Preloaded) Release() {
	if p == nil {
		return
	}
	p.released.Do(func() {
		if p.references.Release(); p.releaseShaders != nil {
			p.releaseShaders()
		}
	})
}

// Preload puts a scene's meshes, images, decals and panorama on the device, and compiles its custom
// materials, so that the first frame that shows them has nothing to load. They may then be drawn in
// that scene or in any other, by any renderer on the device. Call it on a goroutine of its own: frames
// go on meanwhile. The scene must not change until it returns. [Renderer.Close] ends it with an error.
//
// Without it, a mesh is freed with the last node that has it. So preload what comes and goes often.
// A device that is short of memory may still leave meshes to the first frame that shows them.
func (r *Renderer) Preload(ctx context.Context, world *scene.Scene, options PreloadOptions) (_ *Preloaded, err error) {
	if world == nil {
		return nil, errors.New("the scene is nil")
	}
	r.changing.Lock()
	if r.passes == nil {
		r.changing.Unlock()
		return nil, errClosed
	}
	with, passes, device := r.config.Settings, r.passes, r.device.Background()
	r.preparing.Add(1)
	defer r.preparing.Done()
	r.changing.Unlock()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.open, cancel)()
	defer r.trace.background.Since("Preload", time.Now())
	references, err := passes.Scene.Assets().Preload(ctx, device, world, gpuscene.Preloading{
		Settings: &with, BytesPerFrame: cmp.Or(options.BytesPerFrame, gpuscene.DefaultBytesPerFrame), Progress: options.Progress,
	})
	loaded := &Preloaded{references: references}
	if err == nil {
		loaded.releaseShaders, err = passes.PreloadShaders(ctx, device, world)
	}
	if r.open.Err() != nil {
		err = errClosed
	}
	if err = cmp.Or(err, device.Close()); err != nil {
		loaded.Release()
		return nil, fmt.Errorf("%s: %w", cmp.Or(world.Name, "the scene"), err)
	}
	return loaded, nil
}

// UpdateMesh says that a mesh has changed. The next frame on the device reads it again.
//
// New values for the same vertices are written in place, and the mesh keeps only its finest level
// of detail. After any other change, as to indices or to which materials it has, that frame loads
// the mesh anew, and searches all the nodes for those that have it.
func (r *Renderer) UpdateMesh(m *scene.Mesh) error {
	if r.passes == nil {
		return errClosed
	}
	if m == nil {
		return errors.New("the mesh is nil")
	}
	return r.passes.Scene.Assets().EditMesh(m)
}

// UpdateMaterial says that a material has changed, in any of its fields. The next frame of each
// renderer on the device reads it again.
func (r *Renderer) UpdateMaterial(m *scene.Material) error {
	if r.passes == nil {
		return errClosed
	}
	if m == nil {
		return errors.New("the material is nil")
	}
	r.passes.Scene.Assets().EditMaterial(m)
	return nil
}

// UpdateImage says that the texels in a part of an image have changed. The next frame on the device
// reads them again, for the materials, the UI and the custom passes that use the image. For a decal,
// call UpdateMaterial. From then on the image keeps all its mips on the device, and does not stream.
func (r *Renderer) UpdateImage(m *image.NRGBA, part image.Rectangle) error {
	if r.passes == nil {
		return errClosed
	}
	if m == nil {
		return errors.New("the image is nil")
	}
	return r.passes.Scene.Assets().EditImage(m, part)
}

// DrawInto copies the last frame's SDR output into the device's textures of an image, as for a
// monitor that shows another scene. For a view of the same one, see [Viewport]. It does not wait, and leaves the image's own Pix as it is.
//
// The image must be of the output's size. The call does nothing unless the image is on the device:
// drawn or preloaded, by this renderer or by one that shares its device.
func (r *Renderer) DrawInto(m *image.NRGBA) error {
	from, err := r.output(spirv.EncodeSRGB)
	switch {
	case err != nil:
		return err
	case m == nil:
		return errors.New("the image is nil")
	case m.Rect.Size() != r.bounds().Size():
		return fmt.Errorf("the image is %dx%d, and the output is %dx%d", m.Rect.Dx(), m.Rect.Dy(), r.config.Width, r.config.Height)
	}
	return cmp.Or(r.passes.Scene.Paint(m, from), r.device.ValidationErrors())
}

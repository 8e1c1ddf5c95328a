package layered

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/cook"
	"github.com/keel/keel/asset/internal/imagefile"
	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/scene"
)

// images reads each file once, and makes its mips once.
type images struct {
	ctx    context.Context
	job    *cook.Job
	files  map[string]*image.NRGBA
	chains map[chainKey]*chain
}

type chainKey struct {
	image *image.NRGBA
	mip.Options
	scene.Sampler
}

// chain is an image that can be sampled. Nil is white.
type chain struct {
	levels  []mip.Level
	sampler scene.Sampler
	linear  [256]float32 // For red, green and blue.
}

// footprint is a texel of the output, in the texture coordinates of an input.
type footprint struct {
	centre mgl32.Vec2
	width  float32
}

func (f footprint) scaled(by float32) footprint { return footprint{f.centre.Mul(by), f.width * by} }

// file returns nil for the empty name.
func (im *images) file(name string, options mip.Options) (*chain, error) {
	if name != "" && im.files[name] == nil {
		data, err := im.job.Read(name)
		if err != nil {
			return nil, err
		}
		decoded := new(image.NRGBA)
		if _, err = imagefile.Size(data); err == nil {
			err = imagefile.Decode(im.ctx, decoded, data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", im.job.Path(name), err)
		}
		im.files[name] = decoded
	}
	return im.chain(chainKey{image: im.files[name], Options: options}), nil
}

func (im *images) chain(key chainKey) *chain {
	if key.image != nil && im.chains[key] == nil {
		c := &chain{levels: mip.Chain(key.image, key.Options), sampler: key.Sampler}
		for code := range c.linear {
			if c.linear[code] = float32(code) / 255; key.SRGB {
				c.linear[code] = float32(hdr.DecodeSRGB(float64(code) / 255))
			}
		}
		im.chains[key] = c
	}
	return im.chains[key]
}

// sample filters the level whose texels are nearest in size to the footprint.
func (c *chain) sample(at footprint) (value mgl32.Vec4) {
	if c == nil {
		return mgl32.Vec4{1, 1, 1, 1}
	}
	level := c.levels[0]
	for i := 1; i < len(c.levels) && at.width*at.width*float32(level.Width*level.Height) > 2; i++ {
		level = c.levels[i]
	}
	x, y := float64(at.centre[0])*float64(level.Width)-0.5, float64(at.centre[1])*float64(level.Height)-0.5
	if c.sampler.NearestMag {
		x, y = math.Round(x), math.Round(y)
	}
	left, top := math.Floor(x), math.Floor(y)
	for corner := range 4 {
		dx, dy := corner%2, corner/2
		weight := float32(math.Abs((x - left - float64(1-dx)) * (y - top - float64(1-dy))))
		texel := level.Pix[4*(wrap(int(top)+dy, level.Height, c.sampler.WrapV)*level.Width+wrap(int(left)+dx, level.Width, c.sampler.WrapU)):]
		value = value.Add(mgl32.Vec4{c.linear[texel[0]], c.linear[texel[1]], c.linear[texel[2]], float32(texel[3]) / 255}.Mul(weight))
	}
	return value
}

func wrap(i, size int, mode scene.Wrap) int {
	switch mode {
	case scene.Clamp:
		return min(max(i, 0), size-1)
	case scene.Mirror:
		i = wrap(i, 2*size, scene.Repeat)
		return min(i, 2*size-1-i)
	}
	return (i%size + size) % size
}

// boundMap is one of the model's own maps.
type boundMap struct {
	*chain
	scene.Map
}

func (im *images) bind(m scene.Map, srgb bool) boundMap {
	return boundMap{im.chain(chainKey{m.Image, mip.Options{SRGB: srgb}, m.Sampler}), m}
}

func (m *boundMap) at(p *point) mgl32.Vec4 {
	at := p.uv[m.UVSet]
	if m.Transform != (mgl32.Mat3{}) {
		at = footprint{m.Transform.Mul3x1(at.centre.Vec3(1)).Vec2(), at.width * float32(math.Sqrt(math.Abs(float64(m.Transform.Det()))))}
	}
	return m.sample(at)
}

package rendertest

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"

	"github.com/keel/keel/gbuffer"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
)

// Ray goes through the point that a pixel of the scene samples, with the frame's jitter.
type Ray struct {
	X, Y int
	// Origin and Direction are in the world. Direction is not a unit vector: it advances one metre
	// along the camera's axis.
	Origin, Direction mgl32.Vec3
}

// At returns the point at a distance in front of the camera's plane.
func (r Ray) At(distance float32) mgl32.Vec3 { return r.Origin.Add(r.Direction.Mul(distance)) }

// Hit is what a ray finds.
type Hit struct {
	gbuffer.Surface
	// Distance is from the camera's plane, in metres. Zero means the sky, which has only a Color.
	Distance float32
	// Color is the scene's, pre-exposed.
	Color mgl32.Vec3
}

// Matte returns a rough grey surface.
func Matte(distance float32, normal mgl32.Vec3) Hit {
	return Hit{Distance: distance, Surface: gbuffer.Surface{
		Model: gbuffer.DefaultLit, Normal: normal, BaseColor: mgl32.Vec3{0.5, 0.5, 0.5}, Roughness: 1, AO: 1,
	}}
}

// Planes returns matte planes through the world's origin, each seen from the side of its unit normal.
func Planes(normals ...mgl32.Vec3) func(Ray) Hit {
	return func(r Ray) (nearest Hit) {
		for _, n := range normals {
			distance := -r.Origin.Dot(n) / r.Direction.Dot(n)
			if r.Direction.Dot(n) < 0 && distance > 0 && (nearest.Distance == 0 || distance < nearest.Distance) {
				nearest = Matte(distance, n)
			}
		}
		return nearest
	}
}

// textures hold the inputs. They are made anew for each frame, once its jitter and width are known.
type textures struct {
	targets                    [len(frame.SurfaceFormats)]gpu.Binding
	depth, unlit               gpu.Binding
	pictureColor, pictureUnlit gpu.Binding
}

func (t *textures) Close(device *gpu.Device) {
	for i := range t.targets {
		device.RetireBindings(&t.targets[i])
	}
	device.RetireBindings(&t.depth, &t.unlit, &t.pictureColor, &t.pictureUnlit)
}

func declareInputs(b *frame.Builder, shot *Shot) Inputs {
	v, t := b.View, frame.PerView[textures](b.View)
	b.OnUpdate(func() {
		t.Close(v.Device)
		t.fillSurfaces(v, b.SceneSize, shot.Surfaces)
		t.fillPicture(v, b.OutputSize, shot.Picture)
		v.Fail(v.Device.Flush())
	})
	in := Inputs{
		Surfaces: frame.Surfaces{Depth: graph.Texture(&t.depth), Unlit: graph.Texture(&t.unlit), G: b.White(), ObjectID: b.White()},
		Picture:  frame.Resolved{Color: graph.Texture(&t.pictureColor), Unlit: graph.Texture(&t.pictureUnlit)},
		Lights:   frame.Lights{List: b.Zeros(), ShadowViews: b.Zeros(), ShadowAtlas: b.White(), Unmapped: b.Zeros(), ShadowVolume: b.WhiteVolume(), Capacity: 32},
	}
	for i, target := range in.Surfaces.Targets() {
		*target = graph.Texture(&t.targets[i])
	}
	return in
}

// sizeOf also knows the textures, which the graph does not. A feature that is off returns one.
func (in *Inputs) sizeOf(b *frame.Builder, m graph.Image) graph.Size {
	switch s := in.Surfaces; m {
	case s.Color, s.A, s.B, s.C, s.D, s.E, s.F, s.Depth, s.Unlit:
		return b.SceneSize
	case in.Picture.Color, in.Picture.Unlit:
		return b.OutputSize
	case b.White():
		return graph.Size{Width: 1, Height: 1}
	}
	return b.Graph.SizeOf(m)
}

func (t *textures) fillSurfaces(v *frame.View, size graph.Size, surfaces func(Ray) Hit) {
	pixels := size.Width * size.Height
	depths, unlit := make([]float32, pixels), make([]byte, pixels)
	var targets [len(t.targets)][]uint32
	for i := range targets {
		targets[i] = make([]uint32, pixels)
	}
	for i := range pixels {
		// What the frame leaves undefined holds ones, at the near plane, so that reading it shows.
		words := [len(targets)]uint32{}
		for k := range words {
			words[k] = math.MaxUint32
		}
		var hit Hit
		x, y := i%size.Width, i/size.Width
		inUse := x < int(v.Constants.SceneSize[0])
		if inUse && surfaces != nil {
			hit = surfaces(rayThrough(&v.Constants, x, y))
		}
		switch texel := gbuffer.Pack(hit.Surface); {
		case !inUse:
			depths[i] = 1
		case hit.Distance == 0:
			words[0] = packR11G11B10(hit.Color)
		default:
			depths[i], unlit[i] = depthAt(&v.Constants, hit.Distance), byte(255*frame.Bit(hit.Model == gbuffer.Unlit))
			words = [...]uint32{
				packR11G11B10(hit.Color), texel.A, packBGRA(texel.B), packBGRA(texel.C), packBGRA(texel.D), packBGRA(texel.E),
				uint32(texel.F[0]) | uint32(texel.F[1])<<16,
			}
			v.Enable(spirv.FeatureUnlit, hit.Model == gbuffer.Unlit)
		}
		for k, word := range words {
			targets[k][i] = word
		}
	}
	for i, format := range frame.SurfaceFormats {
		t.targets[i] = newTexture(v, format, size, gpu.Bytes(targets[i]))
	}
	t.depth, t.unlit = newTexture(v, gpu.R32F, size, gpu.Bytes(depths)), newTexture(v, gpu.R8, size, unlit)
}

func (t *textures) fillPicture(v *frame.View, size graph.Size, picture func(x, y int) mgl32.Vec3) {
	texels := make([][4]float16.Float16, size.Width*size.Height)
	for i := 0; picture != nil && i < len(texels); i++ {
		for channel, value := range picture(i%size.Width, i/size.Width).Vec4(1) {
			texels[i][channel] = float16.Fromfloat32(value)
		}
	}
	t.pictureColor, t.pictureUnlit = newTexture(v, gpu.RGBA16F, size, gpu.Bytes(texels)), newTexture(v, gpu.R8, size, make([]byte, len(texels)))
}

func newTexture(v *frame.View, format gpu.Format, size graph.Size, texels []byte) gpu.Binding {
	m, err := v.Device.NewTexture(gpu.ImageDesc{Name: "an input", Format: format, Width: size.Width, Height: size.Height, Shared: true}, [][]byte{texels})
	v.Fail(err)
	return gpu.Binding{Image: m}
}

func rayThrough(c *spirv.Frame, x, y int) Ray {
	var across mgl32.Vec2
	for axis, pixel := range [...]int{x, y} {
		across[axis] = (2*(float32(pixel)+0.5-c.Jitter[axis])/float32(c.SceneSize[axis]) - 1 - c.Axis[axis]) * c.Unproject[axis]
	}
	origin, direction := mgl32.Vec4{3: 1}, across.Vec4(-1, 0)
	if c.Far != 0 { // It is orthographic.
		origin, direction = across.Vec4(0, 1), mgl32.Vec4{2: -1}
	}
	return Ray{x, y, c.ViewToWorld.Mul4x1(origin).Vec3(), c.ViewToWorld.Mul4x1(direction).Vec3()}
}

func depthAt(c *spirv.Frame, distance float32) float32 {
	if c.Far != 0 {
		return (c.Far - distance) / (c.Far - c.Near)
	}
	return c.Near / distance
}

func packBGRA(c [4]uint8) uint32 {
	return uint32(c[2]) | uint32(c[1])<<8 | uint32(c[0])<<16 | uint32(c[3])<<24
}

// packR11G11B10 rounds halves, which have the same exponent, to 6, 6 and 5 bits of mantissa.
func packR11G11B10(c mgl32.Vec3) uint32 {
	short := func(x float32, dropped int) uint32 {
		return (uint32(float16.Fromfloat32(max(x, 0)).Bits()) + 1<<(dropped-1)) >> dropped
	}
	return short(c[0], 4) | short(c[1], 4)<<11 | short(c[2], 5)<<22
}

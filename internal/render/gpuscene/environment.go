package gpuscene

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/ibl"
	"github.com/keel/keel/internal/data/lightmap"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/render/prefilter"
	"github.com/keel/keel/scene"
)

// Environment is the maps of image-based light; packages ibl and prefilter say what each holds.
type Environment struct {
	Backdrop, Prefiltered, Irradiance, DFG gpu.Binding
	// Tint takes the maps' texels to cd/m². A uniform environment is white maps, tinted.
	Tint mgl32.Vec3
	// SunTint does that for the backdrop's alpha.
	SunTint mgl32.Vec3
	// Distribution is the panorama's, or nil.
	Distribution *gpu.Buffer
	// UniformLuminance is that of an environment of one colour, and -1 for a panorama.
	UniformLuminance float32
	// Turn is the cosine and sine of its rotation about +Y.
	Turn mgl32.Vec2
	// Sky is zero unless the scene has a physical one. Tint is then for that, and the maps are not used.
	Sky spirv.Sky

	shown    scene.Environment
	physical physicalSky
	sky      *sky
}

// widestBackdrop keeps a panorama within 256 MiB.
const widestBackdrop = 8192

func (e *Environment) uploadDFG(device *gpu.Device) (err error) {
	e.DFG.Image, err = device.NewTexture(halves("DFG", ibl.DFG()))
	return err
}

// uploadLobeTables replaces DFG with the texture that has them too.
func (e *Environment) uploadLobeTables(device *gpu.Device) error {
	tables := ibl.LobeTables()
	desc, levels := halves("DFG", tables[0])
	desc.Levels = len(tables)
	m, err := device.NewTexture(desc, append(levels, gpu.Bytes(tables[1].Texels)))
	if err == nil {
		device.RetireBindings(&e.DFG)
		e.DFG.Image = m
	}
	return err
}

func (sc *Scene) syncEnvironment(source scene.Environment) error {
	e, with := &sc.Environment, sc.strengths
	if key := skyKeyOf(sc.source, with.baked, sc.device); e.sky == nil || key != e.sky.key {
		next, err := acquire[*sky](sc, key, skyName)
		if err != nil {
			return err
		}
		e.releaseSky(sc.assets)
		e.sky, e.Distribution = next, next.distribution
		e.Backdrop, e.Prefiltered.Image, e.Irradiance.Image = next.backdrop, next.cubes.Prefiltered, next.cubes.Irradiance
	}
	sc.followSkySun(&e.shown, &source)
	e.shown, e.Tint = source, source.Color.Mul(e.sky.scale)
	e.UniformLuminance = source.Color.Dot(mgl32.Vec3{0.2126, 0.7152, 0.0722}) * with.environment
	if source.Panorama != nil {
		e.Tint, e.UniformLuminance = mgl32.Vec3{e.sky.scale, e.sky.scale, e.sky.scale}, -1
	}
	sin, cos := math.Sincos(float64(with.rotation) * math.Pi / 180)
	e.Tint, e.Turn = e.Tint.Mul(with.environment), mgl32.Vec2{float32(cos), float32(sin)}
	e.SunTint = e.sky.sun.Hue().Mul(e.sky.scale * with.environment)
	sc.followPanoramaSun()
	sc.followPhysicalSky()
	return nil
}

// followPanoramaSun makes it the light of index 0, which no node has.
func (sc *Scene) followPanoramaSun() {
	sun, with := &sc.sky.sun, sc.strengths
	light := Light{Kind: scene.Directional, CastsShadow: true, OuterAngle: math.Pi}
	light.Direction, light.Color, light.Extent = sun.Turned(with.rotation).Mul(-1), sun.Lux.Mul(sc.sky.scale*with.environment), sun.Radius
	if len(sc.nodes) == 0 {
		sc.addNodes(1)
	}
	sc.setLight(light, light.Strength() > 0 && vecmath.Finite(light.Strength()))
}

func (e *Environment) releaseSky(a *Assets) {
	if e.sky != nil {
		a.release(e.sky)
	}
	e.sky = nil
}

// skyKey is for the maps of a panorama, or with nil of a uniform white.
type skyKey struct {
	panorama *hdr.Image
	widest   int
	liftsSun bool
}

type sky struct {
	refCount
	backdrop     gpu.Binding
	cubes        prefilter.Cubes
	scale        float32
	sun          ibl.Sun
	distribution *gpu.Buffer
	coarse       *lightmap.SkyMap // Nil for a uniform one.
}

const skyName = "the environment"

// skyKeyOf leaves the sun in the panorama where baked light has it already.
func skyKeyOf(s *scene.Scene, usesBake bool, device *gpu.Device) skyKey {
	m, sunIsBaked := s.Environment.Panorama, false
	for _, bake := range s.Bakes() {
		sunIsBaked = sunIsBaked || usesBake && lightingOf(bake).HoldsPanoramaSun
	}
	return skyKey{m, min(widestBackdrop, device.MaxImageSize()), m != nil && !sunIsBaked}
}

func (k skyKey) work() int {
	if k.panorama == nil {
		return 0
	}
	return 4 * len(k.panorama.Pix)
}

func (k skyKey) build(l *loader, _ string) (_ asset, err error) {
	s, m := new(sky), k.panorama
	if m == nil {
		m = &hdr.Image{Width: 1, Height: 1, Pix: []float32{1, 1, 1}}
	} else {
		s.coarse = lightmap.NewSkyMap(m.Width, m.Height, m.Pix)
	}
	light := ibl.Prepare(m, k.widest, k.liftsSun)
	s.scale, s.sun = light.Scale, light.Sun
	if s.backdrop.Image, err = l.image(halves("the backdrop", light.Backdrop)); err != nil {
		return s, err
	}
	l.turn.Lock()
	defer l.turn.Unlock()
	if s.backdrop.Sampler, err = l.device.Sampler(gpu.SamplerDesc{WrapV: gpu.Clamp}); err != nil {
		return s, err
	}
	if k.panorama == nil {
		s.cubes, err = prefilter.Uniform(l.device, 1/s.scale)
		return s, err
	}
	if s.cubes, err = prefilter.FromPanorama(l.device, s.backdrop); err == nil && light.Distribution != nil {
		s.distribution, err = l.device.NewBufferWith("the panorama's distribution", gpu.StorageRead, gpu.Bytes(light.Distribution))
	}
	return s, err
}

func (s *sky) free(a *Assets) {
	a.discard(s.backdrop.Image)
	a.garbage = append(a.garbage, s.cubes, s.distribution)
}

func halves(name string, t ibl.Texture) (gpu.ImageDesc, [][]byte) {
	return gpu.ImageDesc{Name: name, Format: gpu.RGBA16F, Width: t.Width, Height: t.Height, Shared: true}, [][]byte{gpu.Bytes(t.Texels)}
}

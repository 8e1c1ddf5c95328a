package layered

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/asset/layered/internal/meshmap"
	"github.com/keel/keel/internal/data/mip"
)

// point is what layers may know of a place on the model.
type point struct {
	meshmap.Values
	position, normal mgl32.Vec3
	uv               [2]footprint
	color            mgl32.Vec4
	radius           float32
}

// generated are the maps that come from the mesh.
var generated = map[string]func(*point) float32{
	"height":    func(p *point) float32 { return p.Height },
	"ao":        func(p *point) float32 { return p.AO },
	"cavity":    func(p *point) float32 { return p.Cavity },
	"curvature": func(p *point) float32 { return p.Curvature },
	"roughness": func(p *point) float32 { return p.Roughness },
	"composite": func(p *point) float32 { return p.Composite },
	"up":        func(p *point) float32 { return (1 + p.normal[1]) / 2 },
}

// mask says where a layer shows, from 0 to 1.
type mask struct {
	Map, Image, Channel string
	Tile, From, To      *float32
	Seed                uint32
	Blend               string

	read  func(*point) float32
	blend func(below, above float32) float32
}

func (m *mask) prepare(images *images) (err error) {
	if err := cmp.Or(within("tile", m.Tile, 0.001, 1000), within("from", m.From, -100, 100), within("to", m.To, -100, 100)); err != nil {
		return err
	}
	if m.blend, err = blendNamed(cmp.Or(m.Blend, "multiply")); err != nil {
		return err
	}
	channel, tile := slices.Index([]string{"r", "g", "b", "a"}, cmp.Or(m.Channel, "r")), or(m.Tile, 1)
	switch {
	case (m.Map == "") == (m.Image == ""):
		return errors.New("it needs either a map or an image")
	case or(m.From, 0) == or(m.To, 1):
		return errors.New("from and to must differ")
	case channel < 0 || m.Channel != "" && m.Image == "":
		return errors.New("channel takes r, g, b or a, and needs an image")
	case m.Tile != nil && m.Image == "" && m.Map != "noise" || m.Seed != 0 && m.Map != "noise":
		return errors.New("only noise has a seed, and only it and an image have a tile")
	case m.Image != "":
		image, err := images.file(m.Image, mip.Options{})
		m.read = func(p *point) float32 { return image.sample(p.uv[0].scaled(tile))[channel] }
		return err
	case m.Map == "noise":
		m.read = func(p *point) float32 { return noise(p.position.Mul(tile/(4*p.radius)), m.Seed) }
	case generated[m.Map] == nil:
		return fmt.Errorf("map is %q; it takes %s or noise", m.Map, strings.Join(slices.Sorted(maps.Keys(generated)), ", "))
	default:
		m.read = generated[m.Map]
	}
	return nil
}

// combine blends each mask after the first with those before it. With none, a layer shows everywhere.
func combine(masks []mask, p *point) float32 {
	weight := float32(1)
	for i := range masks {
		m := &masks[i]
		from, to := or(m.From, 0), or(m.To, 1)
		if value := mgl32.Clamp((m.read(p)-from)/(to-from), 0, 1); i == 0 {
			weight = value
		} else {
			weight = m.blend(weight, value)
		}
	}
	return weight
}

// noise is four octaves of value noise. It fills space, so it has no seams.
func noise(p mgl32.Vec3, seed uint32) (sum float32) {
	for octave := range uint32(4) {
		for corner := range 8 {
			hash, weight := seed*4+octave, float32(int(8)>>octave)/15
			for axis := range p {
				cell := math.Floor(float64(p[axis]))
				t, side := p[axis]-float32(cell), corner>>axis&1
				t = t * t * (3 - 2*t)
				weight *= [2]float32{1 - t, t}[side]
				hash = (hash ^ hash>>15 + uint32(int64(cell)+int64(side))) * 0x2c1b3c6d
				hash = (hash ^ hash>>13) * 0x297a2d39
			}
			sum += weight * float32(hash>>8) / (1 << 24)
		}
		// A turn and a doubling, so that the octaves' grids do not line up.
		p = mgl32.Vec3{1.6*p[1] + 1.2*p[2], -1.6*p[0] + 0.72*p[1] - 0.96*p[2], -1.2*p[0] - 0.96*p[1] + 1.28*p[2]}
	}
	return sum
}

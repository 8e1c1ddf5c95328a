package layered

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/base/tomlfile"
	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/mip"
)

// surface is the material at one point.
type surface struct {
	color               mgl32.Vec3 // Linear.
	metallic, roughness float32
	normal              mgl32.Vec3 // In the model's own tangent space.
}

// layer is a [[material.layer]] table. It changes only the channels that it has a key for.
type layer struct {
	Name                 string
	BaseColor            any    `toml:"base_color"`
	BaseColorMap         string `toml:"base_color_map"`
	Metallic, Roughness  *float32
	MetallicRoughnessMap string   `toml:"metallic_roughness_map"`
	NormalMap            string   `toml:"normal_map"`
	NormalScale          *float32 `toml:"normal_scale"`
	Tile, Opacity        *float32
	Blend                string
	Mask                 []mask

	color                     mgl32.Vec3
	colors, finishes, normals *chain
	blend                     func(below, above float32) float32
}

var blends = map[string]func(below, above float32) float32{
	"normal":   func(_, b float32) float32 { return b },
	"multiply": func(a, b float32) float32 { return a * b },
	"add":      func(a, b float32) float32 { return min(a+b, 1) },
	"subtract": func(a, b float32) float32 { return max(a-b, 0) },
	"screen":   func(a, b float32) float32 { return 1 - (1-a)*(1-b) },
	"darken":   func(a, b float32) float32 { return min(a, b) },
	"lighten":  func(a, b float32) float32 { return max(a, b) },
	"overlay": func(a, b float32) float32 {
		if a < 0.5 {
			return 2 * a * b
		}
		return 1 - 2*(1-a)*(1-b)
	},
}

func blendNamed(name string) (func(below, above float32) float32, error) {
	if blends[name] == nil {
		return nil, fmt.Errorf("blend is %q; it takes %s", name, strings.Join(slices.Sorted(maps.Keys(blends)), ", "))
	}
	return blends[name], nil
}

func or(value *float32, fallback float32) float32 {
	if value == nil {
		return fallback
	}
	return *value
}

func within(key string, value *float32, low, high float32) error {
	if value != nil && !(*value >= low && *value <= high) {
		return fmt.Errorf("%s is %v; it takes %v to %v", key, *value, low, high)
	}
	return nil
}

func (l *layer) label(index int) string {
	if l.Name != "" {
		return fmt.Sprintf("layer %q", l.Name)
	}
	return fmt.Sprint("layer ", index+1)
}

func (l *layer) prepare(images *images) error {
	var errs [5]error
	l.color, errs[0] = parseColor(l.BaseColor)
	l.blend, errs[1] = blendNamed(cmp.Or(l.Blend, "normal"))
	l.colors, errs[2] = images.file(l.BaseColorMap, mip.Options{SRGB: true, AlphaWeighted: true})
	l.finishes, errs[3] = images.file(l.MetallicRoughnessMap, mip.Options{})
	l.normals, errs[4] = images.file(l.NormalMap, mip.Options{})
	if err := cmp.Or(cmp.Or(errs[:]...), within("metallic", l.Metallic, 0, 1), within("roughness", l.Roughness, 0, 1),
		within("opacity", l.Opacity, 0, 1), within("tile", l.Tile, 0.001, 1000), within("normal_scale", l.NormalScale, -100, 100)); err != nil {
		return err
	}
	switch noMap := cmp.Or(l.colors, l.finishes, l.normals) == nil; {
	case noMap && l.BaseColor == nil && l.Metallic == nil && l.Roughness == nil:
		return errors.New("it changes nothing; give it a base_color, metallic, roughness or a map")
	case noMap && l.Tile != nil:
		return errors.New("tile needs a map; a mask has a tile of its own")
	case l.normals == nil && l.NormalScale != nil:
		return errors.New("normal_scale needs a normal_map")
	}
	for i := range l.Mask {
		if err := l.Mask[i].prepare(images); err != nil {
			return fmt.Errorf("mask %d: %w", i+1, err)
		}
	}
	return nil
}

func parseColor(value any) (color mgl32.Vec3, err error) {
	wrong := fmt.Errorf(`base_color is %v; it takes sRGB as "#rrggbb", or linear [r, g, b] from 0 to 1`, value)
	switch value := value.(type) {
	case nil:
		return mgl32.Vec3{1, 1, 1}, nil
	case string:
		digits, hashed := strings.CutPrefix(value, "#")
		code, err := strconv.ParseUint(digits, 16, 24)
		if err != nil || !hashed || len(digits) != 6 {
			return color, wrong
		}
		for c := range color {
			color[c] = float32(hdr.DecodeSRGB(float64(code>>(16-8*c)&255) / 255))
		}
		return color, nil
	case []any:
		if len(value) != 3 {
			return color, wrong
		}
		for c := range color {
			number, ok := tomlfile.Number(value[c])
			if color[c] = float32(number); !ok || !(number >= 0 && number <= 1) {
				return color, wrong
			}
		}
		return color, nil
	}
	return color, wrong
}

// apply lays the layer over a surface.
func (l *layer) apply(s *surface, p *point) {
	weight := or(l.Opacity, 1) * combine(l.Mask, p)
	if weight == 0 {
		return
	}
	at := p.uv[0].scaled(or(l.Tile, 1))
	color, finish := l.colors.sample(at), l.finishes.sample(at)
	weight *= color[3]
	over := func(below *float32, above float32) { *below = vecmath.Lerp(*below, l.blend(*below, above), weight) }
	for c := 0; c < 3 && (l.BaseColor != nil || l.colors != nil); c++ {
		over(&s.color[c], l.color[c]*color[c])
	}
	if l.Roughness != nil || l.finishes != nil {
		over(&s.roughness, or(l.Roughness, 1)*finish[1])
	}
	if l.Metallic != nil || l.finishes != nil {
		over(&s.metallic, or(l.Metallic, 1)*finish[2])
	}
	if l.normals != nil {
		above := unpackNormal(l.normals.sample(at), or(l.NormalScale, 1))
		if cmp.Or(l.Blend, "normal") != "normal" { // Slopes add, so the bumps below stay.
			above = unit(mgl32.Vec3{s.normal[0]*above[2] + above[0]*s.normal[2], s.normal[1]*above[2] + above[1]*s.normal[2], s.normal[2] * above[2]})
		}
		s.normal = unit(s.normal.Add(above.Sub(s.normal).Mul(weight)))
	}
}

func unpackNormal(texel mgl32.Vec4, scale float32) mgl32.Vec3 {
	return unit(mgl32.Vec3{(2*texel[0] - 1) * scale, (2*texel[1] - 1) * scale, 2*texel[2] - 1})
}

// unit is +Z for a vector with no direction.
func unit(v mgl32.Vec3) mgl32.Vec3 { return vecmath.UnitOr(v, mgl32.Vec3{0, 0, 1}) }

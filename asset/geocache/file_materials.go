package geocache

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"reflect"
	"slices"

	"github.com/keel/keel/asset/internal/imagefile"
	"github.com/keel/keel/scene"
)

// storedMaterial goes by the names of a material's fields, so it outlasts the adding of one.
type storedMaterial struct {
	Material scene.Material
	// Images has the number of each map's.
	Images map[string]int
}

// maps yields each of the material's, with its field's name.
func (s *storedMaterial) maps(yield func(string, *scene.Map) bool) {
	for field, value := range reflect.ValueOf(&s.Material).Elem().Fields() {
		if field.Type == reflect.TypeFor[scene.Map]() && !yield(field.Name, value.Addr().Interface().(*scene.Map)) {
			return
		}
	}
	if s.Material.Hair != nil {
		yield("ShiftMap", &s.Material.Hair.ShiftMap)
	}
}

// materials returns the number of each. That of nil is 0.
func (w *writer) materials(parts []part) (map[*scene.Material]int, error) {
	numbers := map[*scene.Material]int{nil: 0}
	var images []*image.NRGBA
	var texts [][]byte
	maps := map[*image.NRGBA]scene.Map{}
	for _, p := range parts {
		if _, known := numbers[p.Material]; known {
			continue
		}
		s := storedMaterial{*p.Material, map[string]int{}}
		if s.Material.Shader != nil {
			return nil, fmt.Errorf("material %q has a shader, which a cache cannot hold; give it one after loading", s.Material.Name)
		}
		if s.Material.Hair != nil {
			s.Material.Hair = new(*s.Material.Hair)
		}
		for name, m := range s.maps {
			if m.Image != nil && !slices.Contains(images, m.Image) {
				images, maps[m.Image] = append(images, m.Image), *m
			}
			if m.Image != nil {
				s.Images[name] = slices.Index(images, m.Image)
			}
			m.Image, m.Compressed = nil, nil
		}
		text, err := json.Marshal(s)
		if err != nil {
			return nil, fmt.Errorf("material %q: %w", s.Material.Name, err)
		}
		texts = append(texts, text)
		numbers[p.Material] = len(texts)
	}
	w.int(int64(w.count("images", len(images), mostParts)))
	for _, m := range images {
		texels, err := maps[m].Texels()
		if err != nil {
			return nil, err
		}
		var file bytes.Buffer
		if err := png.Encode(&file, texels); err != nil {
			return nil, err
		}
		w.count("texels", m.Rect.Dx()*m.Rect.Dy(), mostTexels)
		w.bytes(file.Bytes())
	}
	w.int(int64(w.count("materials", len(texts), mostParts)))
	for _, text := range texts {
		w.bytes(text)
	}
	return numbers, nil
}

// materials returns them after a nil.
func (r *reader) materials(ctx context.Context) []*scene.Material {
	images := make([]*image.NRGBA, r.count("images", 8, mostParts))
	for i := range images {
		file := r.bytes()
		size, err := imagefile.Size(file)
		if images[i] = new(image.NRGBA); err == nil && r.limiter.count("texels", size.X*size.Y, mostTexels) > 0 {
			err = imagefile.Decode(ctx, images[i], file)
		}
		if err != nil {
			r.fail("image %d: %w", i, err)
		}
	}
	materials := []*scene.Material{nil}
	for i := range r.count("materials", 3, mostParts) {
		s := &storedMaterial{Material: *scene.NewMaterial()}
		if err := json.Unmarshal(r.bytes(), s); err != nil {
			r.fail("material %d: %w", i, err)
			break
		}
		m := &s.Material
		valid := m.Shader == nil && m.AlphaMode <= scene.AlphaBlend && m.Scattering <= scene.FoliageScattering && m.TextureGroup <= scene.EffectTextures
		for name, m := range s.maps {
			number, has := s.Images[name]
			valid = valid && m.Image == nil && m.Compressed == nil && uint(m.UVSet) < 2 && max(m.Sampler.WrapU, m.Sampler.WrapV) <= scene.Clamp
			if valid = valid && (!has || uint(number) < uint(len(images))); valid && has {
				m.Image = images[number]
			}
		}
		if materials = append(materials, m); !valid {
			r.fail("material %d has a value that is out of range", i)
		}
	}
	return materials
}

package gpuscene

import (
	"image"
	"slices"

	"github.com/keel/keel/internal/data/mip"
	"github.com/keel/keel/internal/data/photometry"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu"
	"github.com/keel/keel/internal/scenekit/lights"
)

// patterns is the textures of the spots' cookies and profiles.
type patterns struct {
	held    *References
	indices map[lights.Pattern]uint32
	missing bool // Some light has one that is not among them.
}

// largestCookie is in texels on a side. A larger one is scaled down.
const largestCookie = 2048

func patternKey(p lights.Pattern) assetKey {
	if p.Profile != nil {
		return profileKey{p.Profile}
	}
	key := textureKey{source: p.Cookie, pinned: true, Options: mip.Options{SRGB: true}}
	if size := p.Cookie.Rect.Size(); max(size.X, size.Y) > largestCookie {
		key.MaxSize = largestCookie
	}
	return key
}

func (rs *requests) addPattern(p lights.Pattern) {
	if p != (lights.Pattern{}) {
		rs.add(patternKey(p), "a light's cookie or profile")
	}
}

// indexOf returns 0 for no pattern, and for one that syncPatterns has yet to load.
func (ps *patterns) indexOf(p lights.Pattern) uint32 {
	if p == (lights.Pattern{}) {
		return 0
	}
	index, known := ps.indices[p]
	ps.missing = ps.missing || !known
	return index
}

// syncPatterns lets go of those that no light has only when it needs a new one.
func (sc *Scene) syncPatterns() error {
	if !sc.patterns.missing {
		return nil
	}
	var wanted requests
	for i := range sc.Lights {
		wanted.addPattern(sc.Lights[i].pattern)
	}
	held, err := sc.load(wanted)
	if err != nil {
		return err
	}
	sc.patterns.held.Release()
	sc.patterns = patterns{held: held, indices: map[lights.Pattern]uint32{}}
	for i := range sc.Lights {
		l := &sc.Lights[i]
		if l.pattern == (lights.Pattern{}) {
			continue
		}
		switch a := held.byKey[patternKey(l.pattern)].(type) {
		case *texture:
			l.Pattern, err = sc.device.TextureIndex(a.chain.Image, gpu.SamplerDesc{WrapU: gpu.Clamp, WrapV: gpu.Clamp})
		case *profile:
			l.Pattern, err = sc.device.TextureIndex(a.image, gpu.SamplerDesc{WrapV: gpu.Clamp})
		}
		if err != nil {
			return err
		}
		sc.patterns.indices[l.pattern] = l.Pattern
	}
	return nil
}

// hasCookie reports whether a light shows one of some images.
func (sc *Scene) hasCookie(among map[*image.NRGBA]image.Rectangle) bool {
	return len(sc.patterns.indices) > 0 && slices.ContainsFunc(sc.Lights, func(l Light) bool { return !among[l.pattern.Cookie].Empty() })
}

type profileKey struct{ table *photometry.Table }

type profile struct {
	refCount
	image *gpu.Image
}

func (k profileKey) work() int { return len(k.table.Texels()) }

func (k profileKey) build(l *loader, name string) (asset, error) {
	m, err := l.image(gpu.ImageDesc{Name: name, Format: gpu.R16F, Width: spirv.ProfileColumns, Height: spirv.ProfileRows}, [][]byte{k.table.Texels()})
	return &profile{image: m}, err
}

func (p *profile) free(a *Assets) { a.discard(p.image) }

package scene

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/data/animcache"
)

// Cache is a geometry cache: the baked motion of a primitive's vertices, which the GPU plays.
// Package asset/geocache makes meshes that have it. It never changes.
type Cache animcache.Cache

// Seconds returns how long the motion lasts. It is 0 for nil.
func (c *Cache) Seconds() float64 {
	if c == nil || c.inner().Motion() == nil {
		return 0
	}
	return float64(c.inner().Motion().Seconds)
}

func (c *Cache) inner() *animcache.Cache { return (*animcache.Cache)(c) }

// CacheTiming ties a mesh's [Cache] to the scene's clock. The zero CacheTiming plays it once, from 0.
type CacheTiming struct {
	// StartSeconds is the scene's time at which it starts. Until then it shows its first frame.
	// With +Inf, it waits until the node is set again.
	StartSeconds float64
	// Speed multiplies its time. Zero means 1, and a negative one plays it from its end to its start.
	Speed float32
	// Loop starts it again at its end. Otherwise its last frame stays.
	Loop bool
}

// CacheTime returns how many seconds into its mesh's [Cache] a node stands, by the scene's clock.
// It is 0 for a node that has none.
func (s *Scene) CacheTime(id NodeID) float64 {
	if !s.has(id) {
		return 0
	}
	n, length := &s.content(id.index).Node, 0.0
	for i := 0; n.Mesh != nil && i < len(n.Mesh.Primitives); i++ {
		length = max(length, n.Mesh.Primitives[i].Cache.Seconds())
	}
	speed := cmp.Or(n.CacheTiming.Speed, 1)
	played := (s.seconds - n.CacheTiming.StartSeconds) * float64(mgl32.Abs(speed))
	switch {
	case !(played > 0):
		played = 0
	case n.CacheTiming.Loop:
		played = loop(played, length)
	}
	if played = min(played, length); speed < 0 {
		return length - played
	}
	return played
}

// CachedPosition returns where the primitive's Cache puts a vertex at a time within it, in the
// mesh's space. The primitive must pass [Primitive.Validate].
func (p *Primitive) CachedPosition(vertex int, seconds float64) mgl32.Vec3 {
	if p.Cache == nil || vertex >= len(p.Cache.inner().Tracks()) {
		return p.Positions[vertex]
	}
	track := p.Cache.inner().Track(vertex)
	key := track.At(float32(seconds))
	return key.Place(track.Local(p.Positions[vertex]))
}

func (p *Primitive) validateCache() error {
	switch c := p.Cache.inner(); {
	case c == nil:
	case c.Motion() == nil || len(c.Tracks()) != len(p.Positions):
		return fmt.Errorf("its cache moves %d vertices, and it has %d", len(c.Tracks()), len(p.Positions))
	case len(p.Influences)+len(p.Targets) > 0:
		return errors.New("it has a cache, and so can have neither joints nor morph targets")
	}
	return nil
}

// picked is pick for the vertices' tracks.
func (c *Cache) picked(sources []uint32) *Cache {
	if c == nil {
		return nil
	}
	return (*Cache)(animcache.NewCache(c.inner().Motion(), pick(c.inner().Tracks(), sources)))
}

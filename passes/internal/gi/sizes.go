package gi

import (
	"math"
	"math/bits"

	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/gpu/graph"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/settings"
)

// qualities has the rows that the gather aims at, whatever the scene's height, its least stride,
// and the most samples that a cell takes in a frame.
var qualities = [...]struct{ rows, stride, cellSamples int }{
	settings.Low: {150, 4, 2}, settings.Medium: {216, 3, 2}, settings.High: {400, 2, 4}, settings.Ultra: {1080, 1, 4},
}

// sizes follow the gather's rows, so that no part of the work outweighs the rest in a small picture.
type sizes struct {
	stride                     int
	gather, volume, scouts     graph.Size
	filterLevels               int
	cellAngle                  float32 // A cell's side, at a distance of 1.
	slots                      int
	cellSamples, volumeSamples int
}

// sizesFor spaces a view's rays as those of the whole frame, so that the parts of a split screen take no more.
func sizesFor(b *frame.Builder) (s sizes) {
	q := qualities[b.Settings.GIQuality]
	s.stride = max((max(b.SceneSize.Height, b.WholeScene.Height)+q.rows/2)/q.rows, q.stride)
	s.gather = b.SceneSize.Divided(s.stride)
	s.filterLevels = max(bits.Len(uint(s.gather.Height/9)), 4)

	root := math.Sqrt(float64(s.gather.Height))
	detail := max(min(1.65*root, 9+0.6*root), 8) // 14 for 72 rows, and 23 for 540.
	s.cellAngle = float32(1.4 / detail)
	s.slots = int(detail*detail*128) / UpdateGroup * UpdateGroup
	s.cellSamples, s.volumeSamples = min(int(max(detail/5.5, 2)), q.cellSamples), 2*int(max(detail/7, 2))
	grid := func(rows int) graph.Size {
		return graph.Size{Width: min(max(rows*b.Width/b.Height, 3), 4*rows), Height: rows}
	}
	s.volume, s.scouts = grid(int(0.6*detail)|1), grid(int(3*detail))
	return s
}

func gridOf(s graph.Size) [2]int32 { return [2]int32{int32(s.Width), int32(s.Height)} }

func area(s graph.Size) int { return s.Width * s.Height }

func (s *sizes) volumeRays() int { return area(s.volume) * spirv.VolumeSlices * s.volumeSamples }

// layout is the sizes of every view, and their places in the cache's buffers.
type layout struct {
	views                   []viewLayout
	slots, samplesPerCell   int
	visits, reflectedVisits int
}

type viewLayout struct {
	sizes
	// Where its visits of each kind start. Those of the cells come before all.
	firstScout, firstVolume, firstGather, firstReflected int
}

func layoutFor(b *frame.Builder) (l layout) {
	for _, view := range b.All {
		s := sizesFor(view)
		l.views, l.slots, l.samplesPerCell = append(l.views, viewLayout{sizes: s}), l.slots+s.slots, max(l.samplesPerCell, s.cellSamples)
	}
	l.visits = l.slots * l.samplesPerCell
	for i := range l.views {
		v := &l.views[i]
		v.firstScout, v.firstReflected = l.visits, l.reflectedVisits
		v.firstVolume = v.firstScout + area(v.scouts)
		v.firstGather = v.firstVolume + v.volumeRays()
		l.visits = v.firstGather + area(v.gather.Divided(2))
		l.reflectedVisits += spirv.ReflectionKinds * area(v.gather.Divided(spirv.ReflectionVisitTile))
	}
	return l
}

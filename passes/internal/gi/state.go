package gi

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
	"github.com/keel/keel/internal/render/gpuscene"
	"github.com/keel/keel/scene"
)

// Before a shot that has no time budget, so many rounds carry light through as many bounces. The
// cells forget the noise of the first, which take one sample each.
const settlingRounds, roughRounds = 28, 16

// The frames that a mean remembers: while the scene changes, while only the camera moves, and at rest.
const (
	changingMemory = 16
	movingMemory   = 64
	stillMemory    = 256
)

// A change that was found fades by this factor in each frame, since its last bounces are too faint to tell from noise.
const lingering = 0.88

// state is the scene's, and says what this frame does.
type state struct {
	states   [frame.MaxViews]viewState
	updating CacheUpdate
	settling int
	cellRays int // In this frame.
	clock    uint32
	drawn    int // The last frame that had GI.
}

type viewState struct {
	constants  spirv.Cache
	tracing    Tracing
	froxelRays int     // In this frame.
	memory     float32 // 0 if there is no history.
	quiet      int     // The frames since the scene changed.
}

// startsShot reports whether a view on the screen has had a cut.
func startsShot(v *frame.View) bool {
	return v.Age == 0 && v.Role == frame.OnScreen && !v.Off && !v.Resumes
}

func (s *state) update(c *frame.Context, l *layout, lost bool) {
	if !c.Settings.Lighting {
		return
	}
	waits, wiped := c.Settings.BudgetMS == 0, lost || s.drawn != c.Counts.Frame-1 || c.NewScene
	reset := wiped || waits && slices.ContainsFunc(c.Views, startsShot)
	s.drawn, s.clock = c.Counts.Frame, s.clock+uint32(s.settling)+1
	if s.settling = 0; reset {
		s.clock, s.settling = 0, settlingRounds*int(frame.Bit(waits))
	}
	s.updating = CacheUpdate{Shift: c.Views[0].Shift, CellSamples: uint32(max(s.cellRays, 1)), MostCalm: 4 * stillMemory, Reset: frame.Bit(reset), Clock: s.clock}
	s.cellRays = c.Thinned(l.samplesPerCell, 1)
	if len(c.Views) > 1 && !reset {
		s.updating.Trend = TrendByCell
	} else if !reset && c.Views[0].Age > 0 {
		s.updating.Trend = TrendOfView
	}

	shared := spirv.Cache{Buckets: uint32(l.slots / spirv.BucketKeys), Clock: s.clock, ShotMask: 1<<bits.Len(uint(len(c.Views))) - 1}
	for i, v := range c.Views {
		shared.Shots[i] = shotOf(&v.Camera, l.views[i].cellAngle)
		if shared.Shots[i].Owner = uint32(i); v.Role == frame.InMirror {
			// Its own camera is behind the glass, from where the same surfaces would get a second set of coarser cells.
			shared.Shots[i].Owner, shared.Shots[i].CellSize = shared.Shots[i-1].Owner, shared.Shots[i-1].CellSize
		}
	}
	shared.Shots[len(c.Views)] = shotOf(&c.Views[0].NextShot, l.views[0].cellAngle)
	if !c.Views[0].CutsSoon { // Cells of a shot that never came may linger.
		shared.Shots[len(c.Views)] = shared.Shots[0]
	}
	for i, v := range c.Views {
		own := &s.states[i]
		v.Enable(spirv.FeatureGI, true)
		if own.follow(v, !wiped && v.Age > 0, s.settling > 0); v.Role == frame.OnScreen && !v.Off {
			s.updating.MostCalm = min(s.updating.MostCalm, float32(own.quiet+changingMemory))
		}
		own.aim(v, l, &shared, v.CutsSoon && s.settling == 0)
	}
}

// follow decides how long a view's means remember.
func (s *viewState) follow(v *frame.View, continues, settles bool) {
	switch s.quiet++; {
	case settles && !continues:
		s.quiet = 2 * stillMemory
	case !continues || v.Counts.BuildingTrees:
		s.quiet = 0
	case v.Relit():
		s.quiet = min(s.quiet, 2*changingMemory)
	}
	if v.Settings.BudgetMS != 0 && s.quiet < 2*changingMemory { // The cache is still filling.
		v.Unsettle()
	}
	if s.memory = min(max(float32(s.quiet)/2, 2), stillMemory) * float32(frame.Bit(continues)); v.Constants.History == spirv.HistoryMoved {
		s.memory = min(s.memory, movingMemory)
	}
}

// aim sets the constants of a view's rays. With ahead, its scouts are those of the next shot.
func (s *viewState) aim(v *frame.View, l *layout, shared *spirv.Cache, ahead bool) {
	own, c := &l.views[v.Index], &s.constants
	*c = *shared
	c.Shot, c.Stride = uint32(v.Index), int32(own.stride)
	c.FirstVolumeVisit, c.FirstGatherVisit, c.FirstReflectedVisit = uint32(own.firstVolume), uint32(own.firstGather), uint32(own.firstReflected)
	s.tracing = Tracing{Clock: c.Clock, Shot: c.Shot, FirstScoutVisit: uint32(own.firstScout)}
	s.froxelRays = 2 * v.Thinned(own.volumeSamples/2, 1)
	scouted := &v.Camera
	if ahead {
		scouted, s.tracing.Shot = &v.NextShot, uint32(len(l.views))
	}
	s.tracing.ScoutOrigin, s.tracing.ScoutDirection = scoutRays(scouted, cmp.Or(scouted.Aspect, float32(v.Width)/float32(v.Height)))
}

func shotOf(c *scene.Camera, cellAngle float32) spirv.Shot {
	return spirv.Shot{CellSize: cellSize(c, cellAngle), Clip: frame.ClipOf(c), IgnoredLayers: gpuscene.IgnoredLayers(c.Layers)}
}

// halfHeight returns that of a camera's view: at a distance of 1, unless it is orthographic.
func halfHeight(c *scene.Camera) float32 {
	projection := c.Projection(1)
	return -1 / projection[5]
}

// cellSize has cells grow with distance. Along a narrow view they grow more slowly, as the view does.
func cellSize(c *scene.Camera, angle float32) vecmath.Rows {
	rows := vecmath.RowsOf(c.View())
	if c.OrthoHeight != 0 {
		rows[2] = mgl32.Vec4{3: c.OrthoHeight}
	} else {
		rows[2] = rows[2].Mul(min(2.5*halfHeight(c), 1))
	}
	return vecmath.Rows{rows[0].Mul(angle), rows[1].Mul(angle), rows[2].Mul(angle)}
}

func scoutRays(c *scene.Camera, aspect float32) (origin, direction vecmath.Rows) {
	toWorld, half := c.View().Mat3().Transpose(), halfHeight(c)
	across := mgl32.Mat4FromCols(toWorld.Col(0).Mul(half*aspect).Vec4(0), toWorld.Col(1).Mul(half).Vec4(0), mgl32.Vec4{}, mgl32.Vec4{})
	across.SetCol(3, across.Mul4x1(c.Shift.Mul(2).Vec4(0, 0)))
	from, along := mgl32.Mat4{}, across
	if c.OrthoHeight != 0 {
		from, along = across, from
	}
	from.SetCol(3, from.Col(3).Add(c.Eye.Vec4(1)))
	along.SetCol(3, along.Col(3).Sub(toWorld.Col(2).Vec4(0)))
	return vecmath.RowsOf(from), vecmath.RowsOf(along)
}

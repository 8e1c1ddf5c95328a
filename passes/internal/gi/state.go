package gi

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/internal/data/spirv"
	"github.com/keel/keel/internal/render/frame"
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

// state is a view's, and says what this frame does.
type state struct {
	constants spirv.Cache
	tracing   Tracing
	updating  Updating
	settling  int
	memory    float32 // 0 if there is no history.

	drawn int // The last frame that had GI.
	quiet int // The frames since the scene changed.
}

func (s *state) update(v *frame.View, sizes *sizes, lost bool) {
	if v.Enable(spirv.FeatureGI, v.Settings.Lighting); !v.Settings.Lighting {
		return
	}
	waits := v.Settings.BudgetMS == 0
	reset := lost || s.drawn != v.Counts.Frame-1 || v.NewScene || waits && v.Age == 0
	continues := !reset && v.Age > 0
	s.drawn, s.quiet = v.Counts.Frame, s.quiet+1
	s.constants.Clock += uint32(s.settling) + 1
	if s.settling = 0; reset {
		s.constants.Clock = 0
	}
	switch {
	case reset && waits:
		s.settling, s.quiet = settlingRounds, 2*stillMemory
	case !continues || v.Counts.BuildingTrees:
		s.quiet = 0
	case v.Relit():
		s.quiet = min(s.quiet, 2*changingMemory)
	}
	if !waits && s.quiet < 2*changingMemory { // The cache is still filling.
		v.Unsettle()
	}
	s.updating = Updating{
		Shift: v.Shift, CellSamples: uint32(sizes.cellSamples), MostCalm: float32(min(s.quiet+changingMemory, 4*stillMemory)),
		Reset: frame.Bit(reset), FollowsTrend: frame.Bit(continues), Clock: s.constants.Clock,
	}
	if s.memory = min(max(float32(s.quiet)/2, 2), stillMemory) * float32(frame.Bit(continues)); v.Constants.History == spirv.HistoryMoved {
		s.memory = min(s.memory, movingMemory)
	}

	scouted, shot := &v.Camera, 0
	if v.CutsSoon && s.settling == 0 {
		scouted, shot = &v.NextShot, 1
	}
	c := &s.constants
	sizes.layOutVisits(c)
	c.Buckets, c.Stride = uint32(sizes.slots/spirv.BucketKeys), int32(sizes.stride)
	c.CellSize = [2]vecmath.Rows{cellSize(&v.Camera, sizes.cellAngle), cellSize(scouted, sizes.cellAngle)}
	s.tracing = Tracing{Clock: c.Clock, Shot: uint32(shot), CellSamples: uint32(sizes.cellSamples), VolumeSamples: uint32(sizes.volumeSamples)}
	s.tracing.ScoutOrigin, s.tracing.ScoutDirection = scoutRays(scouted, float32(v.Width)/float32(v.Height))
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
	from, along := mgl32.Mat4{}, across
	if c.OrthoHeight != 0 {
		from, along = across, from
	}
	from.SetCol(3, c.Eye.Vec4(1))
	along.SetCol(3, toWorld.Col(2).Mul(-1).Vec4(0))
	return vecmath.RowsOf(from), vecmath.RowsOf(along)
}

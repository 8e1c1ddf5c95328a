package workload

// Phase is what the lights are doing.
type Phase uint8

// The phases. Every shot is calm, but for one spike of another kind.
const (
	Calm      Phase = iota
	Storm           // Ramps in and out.
	Explosion       // Rises within a few frames, unannounced, and decays slowly.
	Squall          // Announced, and at full strength from its first frame.
)

func (p Phase) String() string { return [...]string{"calm", "storm", "explosion", "squall"}[p] }

var spikes = [...]Phase{Storm, Explosion, Squall, Explosion}

const (
	// In shares of a shot.
	spikeStart  = 0.4
	spikeLength = 0.3
	// In shares of a spike.
	stormRamp     = 0.3
	explosionRise = 0.25

	// However long the run, an explosion peaks within a sixth of a second.
	mostRiseFrames = 10
	// A shot has a calm frame on either side of a spike, or the run has fewer shots.
	fewestShotFrames = 4
)

// Moment is what one frame of a workload shows.
type Moment struct {
	Frame, Shot int
	Phase       Phase
	// Along is how far the camera has come through its shot, 0 to 1.
	Along float32
	// Surge is 0 when calm, and 1 at the peak of a spike.
	Surge float32
	// Cut marks the first frame of a shot, and Announced that of a squall.
	Cut, Announced bool
	// Jump marks a cut of a sequence that keeps its cuts from the renderer.
	Jump bool
}

// Weather returns the surge of a storm or a squall, and otherwise 0.
func (m Moment) Weather() float32 {
	if m.Phase == Storm || m.Phase == Squall {
		return m.Surge
	}
	return 0
}

// Timeline lays shots and spikes out in shares of a run, so that a short one has them all.
type Timeline struct {
	// Frames is the length of the run: at least 1.
	Frames int
	views  int
}

// Shots returns how many shots the run has.
func (t Timeline) Shots() int { return min(t.views, max(t.Frames/fewestShotFrames, 1)) }

// Span returns a shot's first frame and its length.
func (t Timeline) Span(shot int) (first, frames int) {
	first = t.first(shot)
	return first, t.first(shot+1) - first
}

func (t Timeline) first(shot int) int { return (shot*t.Frames + t.Shots() - 1) / t.Shots() }

// spike returns the first frame of a shot's spike, its length, and how many frames it rises for.
func (t Timeline) spike(shot int) (first, frames, rise int) {
	first, frames = t.Span(shot)
	first, frames = first+share(spikeStart, frames), max(share(spikeLength, frames), 1)
	switch spikes[shot%len(spikes)] {
	case Storm:
		rise = share(stormRamp, frames)
	case Explosion:
		rise = min(share(explosionRise, frames), mostRiseFrames)
	}
	return first, frames, max(rise, 1)
}

// Peak returns the first frame at which a shot's spike is at full strength.
func (t Timeline) Peak(shot int) int {
	first, _, rise := t.spike(shot)
	return first + rise - 1
}

// At returns the moment of a frame, counted from 0.
func (t Timeline) At(frame int) Moment {
	shot := frame * t.Shots() / t.Frames
	first, frames := t.Span(shot)
	m := Moment{Frame: frame, Shot: shot, Along: float32(frame-first) / float32(frames), Cut: frame == first && shot > 0}

	first, frames, rise := t.spike(shot)
	age, left := frame-first, first+frames-frame
	if age < 0 || left <= 0 {
		return m
	}
	m.Phase = spikes[shot%len(spikes)]
	m.Announced = m.Phase == Squall && age == 0
	fall := float32(left) / float32(max(share(stormRamp, frames), 1))
	if m.Phase == Explosion {
		fall = float32(left) / float32(frames-rise+1)
		fall *= fall
	}
	m.Surge = min(float32(age+1)/float32(rise), fall, 1)
	return m
}

func share(part float64, frames int) int { return int(part*float64(frames) + 0.5) }

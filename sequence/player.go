package sequence

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sort"
	"time"

	"github.com/keel/keel/internal/base/vecmath"
	"github.com/keel/keel/scene"
	"github.com/keel/keel/settings"
)

// Options adjusts how a sequence is played.
type Options struct {
	// Loop cuts back to the first shot after the last. Otherwise the end is held.
	// Either way, the world's animations run on.
	Loop bool
	// Pose sets the world's animations to a time. Nil means [scene.Scene.SetTime].
	Pose func(seconds float64)
}

// Frame is what a renderer needs to draw one moment.
type Frame struct {
	// Camera has Cut set on the first frame, after a cut and after a seek. A renderer passes
	// that on to its resolution controller.
	Camera scene.Camera
	// Elapsed is the time since the frame before. It is negative if time ran backward.
	Elapsed time.Duration
	// Load is for the renderer's ExpectLoad: this frame's shot's load over the last frame's.
	Load float32
	// Shot indexes the sequence's shots.
	Shot int
	// Events are those that were played over since the frame before, in order.
	// The player's next call reuses the slice.
	Events []Event
	// Done says that the last shot is over. A loop is never done.
	Done bool
}

// Player plays a sequence in a scene. It poses the scene, and sets its keyed lights.
// Its methods allocate nothing.
type Player struct {
	sequence *Sequence
	world    *scene.Scene
	options  Options

	starts   []time.Duration // Of each shot, and then the end.
	events   []Event         // By time.
	settings []settingKeys

	now     time.Duration
	unfired time.Duration // Events from this time on are still to fire.
	started bool
	fired   []Event
	keyed   settings.Settings // Reflection would move a local one to the heap.
}

// NewPlayer checks a sequence against a scene, and returns a player that stands at its start.
// The sequence must not change while it is played.
func NewPlayer(s *Sequence, world *scene.Scene, o Options) (*Player, error) {
	if s == nil || world == nil {
		return nil, errors.New("sequence: a player needs a sequence and a scene, and one is nil")
	}
	if err := s.check(world); err != nil {
		return nil, fmt.Errorf("sequence: %w", err)
	}
	if o.Pose == nil {
		o.Pose = world.SetTime
	}
	p := &Player{sequence: s, world: world, options: o, starts: []time.Duration{0}, fired: make([]Event, 0, len(s.Events))}
	p.events = slices.SortedStableFunc(slices.Values(s.Events), func(a, b Event) int { return cmp.Compare(a.At, b.At) })
	for i := range s.Shots {
		p.starts = append(p.starts, p.starts[i]+s.Shots[i].Length)
	}
	for i := range s.Settings {
		keys, err := s.Settings[i].parse()
		if err != nil {
			return nil, fmt.Errorf("sequence: setting %s: %w", s.Settings[i].Name, err)
		}
		p.settings = append(p.settings, keys)
	}
	return p, nil
}

// Time returns where the player stands. It counts on past the end, and through loops.
func (p *Player) Time() time.Duration { return p.now }

// Advance plays on by dt, and fires each event that it reaches. A negative dt plays backward,
// which fires none.
func (p *Player) Advance(dt time.Duration) Frame {
	to := p.now + dt
	f := p.show(to, p.LastCut(to) != p.LastCut(p.now))
	if dt < 0 {
		p.unfired = to
		return f
	}
	f.Events, p.unfired = p.eventsBetween(p.unfired, to), to+1
	return f
}

// Seek jumps to a time, and fires no events. Those from that time on fire when they are played
// over, even if they have fired before. A seek to where the player stands changes nothing.
func (p *Player) Seek(to time.Duration) Frame {
	if to != p.now {
		p.unfired = to
	}
	return p.show(to, to != p.now)
}

// Settings returns base, with the keyed settings as they are at the player's time.
func (p *Player) Settings(base settings.Settings) settings.Settings {
	p.keyed = base
	for _, keys := range p.settings {
		keys.apply(reflect.ValueOf(&p.keyed).Elem(), p.within(p.now))
	}
	return p.keyed
}

// LastCut returns the time of the latest cut that is not after at. The start counts as one.
// A renderer that begins there has all the history that a later frame draws on.
func (p *Player) LastCut(at time.Duration) time.Duration {
	within := p.within(at)
	shot := p.shotAt(within)
	for p.sequence.Shots[shot].Blend > 0 {
		shot--
	}
	if p.options.Loop {
		return at - within + p.starts[shot]
	}
	return p.starts[shot]
}

// NextShot returns the camera of a cut that comes within a second, for a renderer's ExpectCut.
func (p *Player) NextShot() (camera scene.Camera, soon bool) {
	within := p.within(p.now)
	shot := p.shotAt(within) + 1
	if p.sequence.NoCameraCuts || p.starts[shot]-within > time.Second || shot == len(p.sequence.Shots) && !p.options.Loop {
		return camera, false
	}
	next := &p.sequence.Shots[shot%len(p.sequence.Shots)]
	return next.at(0, p.world), next.Blend == 0
}

func (p *Player) length() time.Duration { return p.starts[len(p.starts)-1] }

// within returns a time as the sequence counts it.
func (p *Player) within(at time.Duration) time.Duration {
	if p.options.Loop {
		return (at%p.length() + p.length()) % p.length()
	}
	return min(max(at, 0), p.length())
}

func (p *Player) shotAt(within time.Duration) int {
	return sort.Search(len(p.sequence.Shots)-1, func(i int) bool { return p.starts[i+1] > within })
}

func (p *Player) show(at time.Duration, cut bool) Frame {
	s, within := p.sequence, p.within(at)
	s.applyWeather(p.world, within)
	p.options.Pose(at.Seconds())
	for i := range s.Lights {
		s.Lights[i].apply(p.world, within)
	}
	f := Frame{Elapsed: at - p.now, Load: 1, Shot: p.shotAt(within), Done: !p.options.Loop && at >= p.length()}
	if p.started {
		f.Load = p.load(within) / p.load(p.within(p.now))
	}
	f.Camera = p.camera(f.Shot, within)
	f.Camera.Name, f.Camera.Cut = s.Shots[f.Shot].Name, (cut || !p.started) && !s.NoCameraCuts
	p.now, p.started = at, true
	return f
}

// blended returns how far a shot has taken over from the one before, from 0 to 1.
func (p *Player) blended(shot int, within time.Duration) float32 {
	since, length := within-p.starts[shot], p.sequence.Shots[shot].Blend
	if since >= length {
		return 1
	}
	return vecmath.Smoothstep(0, 1, float32(float64(since)/float64(length)))
}

func (p *Player) camera(shot int, within time.Duration) scene.Camera {
	own := func(shot int) scene.Camera { return p.sequence.Shots[shot].at(within-p.starts[shot], p.world) }
	if share := p.blended(shot, within); share < 1 {
		return blend(own(shot-1), own(shot), share)
	}
	return own(shot)
}

func (p *Player) load(within time.Duration) float32 {
	shots, shot := p.sequence.Shots, p.shotAt(within)
	return vecmath.Lerp(cmp.Or(shots[max(shot-1, 0)].Load, 1), cmp.Or(shots[shot].Load, 1), p.blended(shot, within))
}

// eventsBetween includes both ends.
func (p *Player) eventsBetween(from, to time.Duration) []Event {
	p.fired = p.fired[:0]
	var first, last time.Duration // The starts of laps.
	if p.options.Loop && len(p.events) > 0 {
		// An event at the very end of a lap is due at the start of the next.
		first, last = max(from-p.within(from)-p.length(), 0), to
	}
	for lap := first; lap <= last; lap += p.length() {
		next := sort.Search(len(p.events), func(i int) bool { return lap+p.events[i].At >= from })
		for ; next < len(p.events) && lap+p.events[next].At <= to; next++ {
			p.fired = append(p.fired, p.events[next])
		}
	}
	return p.fired
}

package gpuscene

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/keel/keel/internal/data/residency"
	"github.com/keel/keel/internal/gpu"
)

// streaming changes which mips the textures have, by giving each a new image in place of its old one.
// While they all fit in the budget whole, it does nothing.
type streaming struct {
	held atomic.Int64 // The bytes of all their images.

	// The assets' lock guards these.
	textureBudget
	all             []*texture
	states          []*residency.Texture // Those of all.
	whole, resident int                  // The bytes of their present images, with every level and as they are.
	revision        int                  // Counts the changes that materials must follow.
	serial          int                  // Counts the images that have been given an index.
	indices         int                  // More than any of those.
	replaced        []replacedChain
	overBudget      bool
	warning         string // Of the last texture that could not be read again.

	// changing is held through a round of changes, and guards what follows.
	changing sync.Mutex
	planner  *residency.Planner
	round    []change
	device   *gpu.Device // For rounds beside the frames, which end with ctx.
	ctx      context.Context
	cancel   context.CancelFunc
}

// replacedChain is an image that scenes read until they have followed a revision.
type replacedChain struct {
	*mipChain
	revision int
}

// change gives a texture another top level. It holds a reference.
type change struct {
	*texture
	top  int
	grow bool
}

func (s *streaming) add(t *texture) {
	t.place, s.all, s.states = len(s.all), append(s.all, t), append(s.states, &t.Texture)
	s.whole, s.resident = s.whole+t.Bytes[0], s.resident+t.chain.bytes
}

// remove does nothing to a texture that was never added.
func (s *streaming) remove(t *texture) {
	last := len(s.all) - 1
	if t.place > last || s.all[t.place] != t {
		return
	}
	s.all[t.place], s.states[t.place], s.all[last].place = s.all[last], s.states[last], t.place
	s.all, s.states = slices.Delete(s.all, last, last+1), slices.Delete(s.states, last, last+1)
	s.whole, s.resident = s.whole-t.Bytes[0], s.resident-t.chain.bytes
}

func (s *streaming) close() {
	s.cancel()
	s.changing.Lock()
	defer s.changing.Unlock()
	if s.device != nil {
		_ = s.device.Close() // The last handle reports what validation has said.
	}
}

// streams reports whether some mips are missing, or should be. It needs the assets locked.
func (a *Assets) streams() bool {
	return a.streaming.resident != a.streaming.whole || a.streaming.whole > a.budget(0)
}

// Streams reports whether the textures do not all fit whole, so that shaders must say what they sample.
func (a *Assets) Streams() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.streams()
}

// A level fades in over this many frames, and a fade starts from at most fadeLevels above the new top.
const fadeSteps, fadeLevels = 4, 3

// swap needs the assets locked. Gradually, new levels fade in, and cached shadows stay unless their holes were coarse.
func (s *streaming) swap(t *texture, chain *mipChain, top int, gradually bool) {
	s.revision++
	s.replaced, s.resident = append(s.replaced, replacedChain{t.chain, s.revision}), s.resident+chain.bytes-t.chain.bytes
	if t.fade = 0; gradually && top < t.Top {
		t.fade = fadeSteps * min(t.Top-top, fadeLevels)
	}
	if !gradually || top < t.Top && t.Side>>t.Top < residency.CutoutSide {
		t.recast = s.revision
	}
	t.chain, t.Top, t.index, t.changed = chain, top, 0, s.revision
}

// discardReplaced lets go of the images that no frame can still come to read. It needs the assets locked.
func (a *Assets) discardReplaced() {
	followed := a.streaming.revision
	for _, sc := range a.scenes {
		if sc.drawing {
			followed = min(followed, sc.mipRevision)
		}
	}
	a.streaming.replaced = slices.DeleteFunc(a.streaming.replaced, func(r replacedChain) bool {
		if r.revision <= followed {
			a.garbage = append(a.garbage, r.mipChain)
		}
		return r.revision <= followed
	})
}

// plan sets the textures' targets. It needs changing, and the assets locked.
func (a *Assets) plan(afresh bool) {
	s := &a.streaming
	if s.planner == nil {
		s.planner = new(residency.Planner)
	}
	s.overBudget = !s.planner.Plan(s.states, a.budget(0), afresh)
}

// chooseRound picks changes toward the targets that fit in the budget together, and reports whether
// any are due. It reads at most so many bytes of images. It needs changing, and the assets locked.
func (a *Assets) chooseRound(work int, drained bool) (due bool) {
	s := &a.streaming
	shrinks := slices.ContainsFunc(s.all, func(t *texture) bool { return t.Target > t.Top })
	s.round = s.round[:0]
	for _, t := range s.all {
		if t.Target > t.Top || t.Target < t.Top && !shrinks && !t.unreadable {
			s.round = append(s.round, change{t, t.Target, !shrinks})
		}
	}
	slices.SortStableFunc(s.round, func(a, b change) int {
		if shrinks {
			return cmp.Compare(a.Bytes[a.top], b.Bytes[b.top])
		}
		return cmp.Compare(b.Rank(b.Top-1), a.Rank(a.Top-1))
	})
	due = len(s.round) > 0
	held := int(s.held.Load())
	room := a.budget(0) - held
	if shrinks && (drained || held == s.resident) && room < s.round[0].Bytes[s.round[0].top] { // The budget has fallen.
		room = max(held/16, s.round[0].Bytes[s.round[0].top])
	}
	s.round = slices.DeleteFunc(s.round, func(c change) bool {
		if c.Bytes[c.top] > room || work <= 0 {
			return true
		}
		if room -= c.Bytes[c.top]; c.grow {
			work -= c.work()
		}
		c.references++
		return false
	})
	return due
}

// runRound makes the changes that were chosen. It needs changing.
func (l *loader) runRound(gradually bool) error {
	var group errgroup.Group
	group.SetLimit(cmp.Or(l.workers, runtime.GOMAXPROCS(0)))
	for _, c := range l.streaming.round {
		group.Go(func() error {
			defer l.release(c.texture)
			if c.grow {
				return l.grow(c.texture, c.top, gradually)
			}
			err := l.shrink(c.texture, c.top, gradually)
			if isShortage(err) {
				err = l.shrink(c.texture, len(c.sizes)-1, gradually)
			}
			return err
		})
	}
	defer clear(l.streaming.round)
	return group.Wait()
}

// grow reads a texture's image again. Sending all its levels costs a third more than sending the
// new ones, and leaves the frames' queues alone.
func (l *loader) grow(t *texture, top int, gradually bool) error {
	chain, err := l.loadChain(t, t.texels, top)
	l.turn.Lock()
	err = cmp.Or(err, l.device.Send())
	l.turn.Unlock()
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err == nil && top < t.Top:
		l.streaming.swap(t, chain, top, gradually)
	case chain != nil:
		l.garbage = append(l.garbage, chain)
	case !isShortage(err):
		t.unreadable, l.streaming.warning = true, "a texture stays blurred: "+err.Error()
	}
	return err
}

// shrink copies the levels that stay, between two frames.
func (l *loader) shrink(t *texture, top int, gradually bool) error {
	l.turn.Lock()
	defer l.turn.Unlock()
	m, err := l.device.NewImage(gpu.Uploaded(t.whole.Smaller(top)), gpu.Memory{})
	if err != nil {
		return err
	}
	unused := l.chainOf(m, t, top)
	err = l.send(l.device, func(c *gpu.Commands) {
		if top <= t.Tail() { // Unless it has been pinned meanwhile.
			c.CopyImage(gpu.Source{Image: m}, gpu.Source{Image: t.chain.Image, Layout: gpu.Sampled.Layout()})
			l.streaming.swap(t, unused, top, gradually)
			unused = nil
		}
	})
	if unused != nil {
		unused.Close()
	}
	return err
}

// advance starts a round beside the frames, unless one is under way.
func (a *Assets) advance(device *gpu.Device) {
	s := &a.streaming
	if !s.changing.TryLock() {
		return
	}
	a.mu.Lock()
	a.plan(false)
	a.chooseRound(decodingBytes/2, false)
	a.mu.Unlock()
	if len(s.round) == 0 {
		s.changing.Unlock()
		return
	}
	if s.device == nil {
		s.device = device.Background()
	}
	go func() {
		defer s.changing.Unlock()
		// The frames report a lost device themselves.
		if isShortage(a.background(s.ctx, s.device, Preloading{BytesPerFrame: DefaultBytesPerFrame}).runRound(true)) {
			a.lowerCeiling(7, 8)
		}
	}()
}

// settle returns once the textures have the mips that they should. The caller's scene must not be drawing.
func (a *Assets) settle(l *loader, afresh bool) error {
	s := &a.streaming
	s.changing.Lock()
	defer s.changing.Unlock()
	for replan, drained := true, false; ; drained = true {
		a.mu.Lock()
		if replan {
			a.plan(afresh)
		}
		due := a.chooseRound(1<<62, drained)
		a.mu.Unlock()
		if !due || drained && len(s.round) == 0 {
			return nil
		}
		err := l.runRound(false)
		if replan = isShortage(err) && a.lowerCeiling(7, 8); err != nil && !replan {
			return err
		}
		if err := a.drain(l.device); err != nil {
			return err
		}
	}
}

// drain waits for the device, and frees the images that were replaced. It waits a little for other
// scenes that are in the middle of a frame.
func (a *Assets) drain(device *gpu.Device) error {
	for start := time.Now(); ; time.Sleep(time.Millisecond) {
		a.mu.Lock()
		a.retireGarbage(device)
		left := len(a.streaming.replaced)
		a.mu.Unlock()
		if left == 0 || time.Since(start) > idleAfter {
			return device.WaitIdle()
		}
	}
}

// pin gives a texture all its levels for good, from its image as that is now, so that they can be written.
func (sc *Scene) pin(t *texture) error {
	a := sc.assets
	a.mu.Lock()
	whole := t.Top == 0
	if whole {
		t.Bytes, t.Target = t.Bytes[:1], 0
	}
	a.mu.Unlock()
	if whole {
		return nil
	}
	texels := t.texels
	if t.source.Rect.Size() == t.size && gpu.HasPixels(t.source) {
		texels = *t.source
	}
	chain, err := sc.loader.loadChain(t, texels, 0)
	err = cmp.Or(err, sc.device.Send())
	a.mu.Lock()
	defer a.mu.Unlock()
	if err == nil {
		a.streaming.swap(t, chain, 0, false)
		t.Bytes, t.Target = t.Bytes[:1], 0
	} else if chain != nil {
		a.garbage = append(a.garbage, chain)
	}
	return err
}

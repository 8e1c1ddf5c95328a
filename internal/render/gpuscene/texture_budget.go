package gpuscene

import (
	"math"
	"math/bits"

	"github.com/keel/keel/internal/data/residency"
	"github.com/keel/keel/internal/gpu"
)

// textureBudget is what limits the memory of a device's textures. The assets' lock guards it.
type textureBudget struct {
	// available is their share of what all else leaves of the device's memory.
	available int
	// ceiling follows an allocation that failed, and holds for so many more frames.
	ceiling, ceilingFrames int
	// attempted is what the last load would have brought them to, and attemptedSpare its part of that above the tails.
	attempted, attemptedSpare int
}

const (
	measureFrames = 64  // Between two questions to the driver.
	ceilingFrames = 600 // Before textures may try to grow again.
)

// budget returns the bytes that textures may take, given one more limit in MiB, or 0. It needs the assets locked.
func (a *Assets) budget(limitMiB int) int {
	b := &a.streaming.textureBudget
	bytes := b.available
	if b.ceilingFrames > 0 {
		bytes = min(bytes, b.ceiling)
	}
	if limitMiB > 0 {
		bytes = min(bytes, limitMiB<<20)
	}
	for _, sc := range a.scenes {
		if sc.textureMiB > 0 {
			bytes = min(bytes, sc.textureMiB<<20)
		}
	}
	return bytes
}

// measure asks the device what is left for textures, if so many bytes of other things are to come.
// A quarter of that stays free for what frames allocate, and for gaps.
func (a *Assets) measure(device *gpu.Device, coming int) {
	budget, used := device.MemoryBudget()
	others := int(used) - int(a.streaming.held.Load()) + coming + int(a.comingTrees.Load())
	available := max(int(budget)-others, 0) / 4 * 3
	available &^= 1<<max(bits.Len(uint(available))-5, 0) - 1 // Small changes in other programs' use then change no picture.
	a.mu.Lock()
	defer a.mu.Unlock()
	if b := &a.streaming.textureBudget; math.Abs(float64(available-b.available)) > float64(b.available)/16 {
		b.available = available
	}
}

// followBudget is called in each frame.
func (sc *Scene) followBudget(limitMiB int) {
	a := sc.assets
	a.mu.Lock()
	b := &a.streaming.textureBudget
	due := len(a.streaming.all) > 0 && (sc.Tick%measureFrames == 0 || b.ceilingFrames == 1)
	sc.textureMiB, b.ceilingFrames = limitMiB, max(b.ceilingFrames-1, 0)
	a.mu.Unlock()
	if due {
		a.measure(sc.device, 0)
	}
}

// admit describes the textures among some keys, and chooses the levels that they start with.
func (l *loader) admit(keys []assetKey, names map[assetKey]string) error {
	var added []*residency.Texture
	var whole, coming int
	for _, key := range keys {
		k, ok := key.(textureKey)
		if !ok {
			coming += key.work()
			continue
		}
		t, err := k.describe(l.device, names[k])
		if err != nil {
			return err
		}
		put(&l.admitted, k, t)
		added, whole = append(added, &t.Texture), whole+t.Bytes[0]
	}
	if len(added) == 0 {
		return nil
	}
	l.measure(l.device, coming)
	l.mu.Lock()
	defer l.mu.Unlock()
	s, budget := &l.streaming, l.budget(l.limitMiB)
	if s.whole+whole > budget {
		residency.Admit(added, s.states, budget, budget-int(s.held.Load()))
	}
	s.attempted, s.attemptedSpare = s.resident, spareBytes(added)
	for _, t := range added {
		s.attempted += t.Bytes[t.Top]
	}
	return nil
}

// spareBytes returns those that some textures could give up.
func spareBytes(textures []*residency.Texture) (bytes int) {
	for _, t := range textures {
		bytes += t.Bytes[t.Top] - t.Bytes[t.Tail()]
	}
	return bytes
}

func (a *Assets) spareTextureBytes() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return max(spareBytes(a.streaming.states), a.streaming.attemptedSpare)
}

// endShortage lifts the ceiling, unless trees are still to show whether they fit. Measuring again will show what is really left.
func (a *Assets) endShortage() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.comingTrees.Load() == 0 {
		a.streaming.ceilingFrames = min(a.streaming.ceilingFrames, 1)
	}
}

// lowerCeiling holds the textures to a fraction of what they have, and reports whether they have any to give.
func (a *Assets) lowerCeiling(numerator, denominator int) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := &a.streaming
	if max(spareBytes(s.states), s.attemptedSpare) < leastSpare || a.budget(0) == 0 && s.ceilingFrames > 0 {
		return false
	}
	s.ceiling, s.ceilingFrames = min(max(s.resident, s.attempted), a.budget(0))/denominator*numerator, ceilingFrames
	s.attempted, s.attemptedSpare = 0, 0
	return true
}

// TextureBytes returns the device's memory that textures hold now, with those on their way in or out.
func (a *Assets) TextureBytes() uint64 { return uint64(a.streaming.held.Load()) }

// TextureWarning says why the textures are not as the budget would have them, or is empty.
func (sc *Scene) TextureWarning() string {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	if sc.assets.streaming.overBudget {
		return "textures are over their budget with only their smallest mips; raise texture-memory-mib, or free some of the device's memory"
	}
	return sc.assets.streaming.warning
}

// TexturesLack reports whether the device leaves them fewer than so many bytes, and they could use more.
func (sc *Scene) TexturesLack(bytes int) bool {
	sc.assets.mu.Lock()
	defer sc.assets.mu.Unlock()
	s := &sc.assets.streaming
	return s.available < min(bytes, s.whole)
}

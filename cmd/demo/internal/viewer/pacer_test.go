package viewer

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/keel/keel/engine"
)

// refreshesShown simulates ten seconds of a swapchain of three images with V-sync, and returns the refresh at which each frame appears.
func refreshesShown(p pacer, displayHz float64, work func() time.Duration) (shown []int) {
	const oversleep = 300 * time.Microsecond
	origin := time.Unix(1e9, 0)
	for now := origin; now.Sub(origin) < 10*time.Second; {
		now = now.Add(p.delay(now) + oversleep + work())
		next := int(math.Ceil(now.Sub(origin).Seconds() * displayHz))
		if n := len(shown); n >= 2 { // An image is free once the frame before the last is on the screen.
			if free := origin.Add(time.Duration(float64(shown[n-2]) / displayHz * float64(time.Second))); free.After(now) {
				now = free
			}
			next = max(next, shown[n-1]+1)
		}
		shown = append(shown, next)
	}
	return shown
}

func TestVSyncHoldsTheAskedRate(t *testing.T) {
	for _, c := range []struct {
		fps, displayHz, want float64
		reportedHz           int
	}{
		{60, 144, 60, 144}, {30, 144, 30, 144}, {120, 144, 120, 144}, {144, 144, 144, 144}, {240, 144, 144, 144}, {math.Inf(1), 144, 144, 144},
		{60, 144, 60, 0}, {30, 75, 30, 75}, {60, 120, 60, 120}, {30, 60, 30, 60}, {60, 59.94, 59.94, 60}, {60, 60.3, 60.3, 60}, {60, 24, 24, 24},
	} {
		random, each := rand.New(rand.NewPCG(1, 2)), c.displayHz/c.want
		for name, work := range map[string]func() time.Duration{
			"steady": func() time.Duration { return 2 * time.Millisecond },
			"uneven": func() time.Duration { return time.Duration(random.Float64() * 0.8 * float64(time.Second) / c.want) },
		} {
			shown := refreshesShown(newPacer(float32(1000/c.fps), c.reportedHz, engine.VSync), c.displayHz, work)[5:]
			if fps := float64(len(shown)-1) / float64(shown[len(shown)-1]-shown[0]) * c.displayHz; math.Abs(fps/c.want-1) > 0.003 {
				t.Errorf("%+v: %s work is shown at %.2f fps", c, name, fps)
			}
			for i := 1; i < len(shown) && name == "steady"; i++ {
				if stays := float64(shown[i] - shown[i-1]); stays < math.Floor(each) || stays > math.Ceil(each) {
					t.Fatalf("%+v: frame %d stays for %v refreshes", c, i, stays)
				}
			}
		}
	}
}

func TestFramesStartEvenlyAndDoNotHurryAfterAHitch(t *testing.T) {
	const ms, oversleep = time.Millisecond, time.Millisecond
	p, origin := pacer{period: 20 * ms}, time.Unix(1e9, 0)
	now := origin
	for i, c := range []struct{ start, work time.Duration }{{0, 3}, {20, 17}, {40, 1}, {60, 21}, {82, 5}, {100, 99}, {200, 1}, {220, 1}} {
		now = now.Add(p.delay(now))
		if got := now.Sub(origin); got != c.start*ms {
			t.Fatalf("frame %d starts at %v, want %v", i, got, c.start*ms)
		}
		now = now.Add(oversleep + c.work*ms)
	}
}

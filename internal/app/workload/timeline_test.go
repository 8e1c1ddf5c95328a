package workload

import (
	"testing"

	"pgregory.net/rapid"
)

func TestEveryShotIsCalmAroundOneSpike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := Timeline{Frames: rapid.IntRange(4, 2000).Draw(t, "frames"), views: rapid.IntRange(fewestShots, mostShots).Draw(t, "views")}
		next := 0
		for shot := range line.Shots() {
			first, frames := line.Span(shot)
			if first != next || line.At(first).Phase != Calm || line.At(first+frames-1).Phase != Calm {
				t.Fatalf("shot %d has %d frames from %d, and should start at %d and be calm at both ends", shot, frames, first, next)
			}
			if peak := line.At(line.Peak(shot)); peak.Surge != 1 || peak.Shot != shot || peak.Phase != spikes[shot%4] {
				t.Fatalf("the peak of shot %d is %+v", shot, peak)
			}
			for next < first+frames {
				m := line.At(next)
				if m.Shot != shot || m.Cut != (next == first && shot > 0) || m.Surge < 0 || m.Surge > 1 || (m.Surge == 0) != (m.Phase == Calm) {
					t.Fatalf("in shot %d: %+v", shot, m)
				}
				next++
			}
		}
		if next != line.Frames {
			t.Fatalf("the shots end at frame %d", next)
		}
	})
}

func TestTheShortestRunsHaveAFrame(t *testing.T) {
	for frames := 1; frames < fewestShotFrames; frames++ {
		line := Timeline{Frames: frames, views: 4}
		if line.Shots() != 1 || line.Peak(0) >= frames || line.At(frames-1).Shot != 0 {
			t.Errorf("%d frames: %d shots, with a peak at %d", frames, line.Shots(), line.Peak(0))
		}
	}
}

func TestSpikesPassTheBudgetOftenAndOnlyAnnouncedOnesStep(t *testing.T) {
	for views := fewestShots; views <= mostShots; views++ {
		line := Timeline{Frames: 3000, views: views}
		over, announced := 0, 0
		for frame := 1; frame < line.Frames; frame++ {
			m := line.At(frame)
			if 0.8+m.Surge*(1.25-0.8) > 1 { // The aims of calibration.
				over++
			}
			if m.Announced {
				announced++
			} else if step := m.Surge - line.At(frame-1).Surge; step > 0.101 {
				t.Errorf("%d views: frame %d rises by %v, unannounced", views, frame, step)
			}
		}
		if over < 360 || over > 600 || announced != (views+1)/4 {
			t.Errorf("%d views: %d frames are over, and %d announced; want 12 to 20%%, and one for each squall", views, over, announced)
		}
	}
}

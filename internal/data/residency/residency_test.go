package residency

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const mib = 1 << 20

// square returns a texture of four bytes a texel that holds only its tail.
func square(side int) *Texture {
	t := &Texture{Side: side, Top: TailOf(side)}
	for top := range t.Top + 1 {
		t.Bytes = append(t.Bytes, (side>>top)*(side>>top)*16/3)
	}
	return t
}

func seen(t *Texture, level int, share float32) *Texture {
	var samples [MaxLevels]float32
	samples[level] = share
	t.Note(&samples)
	return t
}

func sides(textures ...*Texture) (targets []int) {
	for _, t := range textures {
		targets = append(targets, t.Side>>t.Target)
	}
	return targets
}

func TestTheMostSeenLevelsComeFirst(t *testing.T) {
	cutout := square(4096)
	cutout.Cutout = true
	all := []*Texture{seen(square(4096), 0, 0.4), seen(square(4096), 0, 0.1), seen(square(4096), 3, 0.3), square(4096), cutout}
	for budget, want := range map[int][]int{
		500 * mib: {4096, 4096, 4096, 4096, 4096},
		// A level of 4096 makes a texture 85 MiB, and needs 21 more while it arrives.
		200 * mib:     {4096, 4096, 512, 512, 512},
		140 * mib:     {4096, 2048, 512, 512, 512},
		150 * mib:     {4096, 2048, 1024, 1024, 1024},
		6*mib + mib/4: {512, 512, 512, 256, 512},
		0:             {64, 64, 64, 64, 64},
	} {
		if fits := new(Planner).Plan(all, budget, true); !slices.Equal(sides(all...), want) || fits != (budget > 0) {
			t.Errorf("in %d MiB the sides are %v, want %v", budget/mib, sides(all...), want)
		}
	}
}

func TestAHeldLevelYieldsOnlyToAMuchBetterOne(t *testing.T) {
	held, rival := square(4096), square(4096)
	held.Top = 0
	for frame := range 4 * halfLife {
		var share float32
		if frame == 0 {
			share = 0.2
		}
		new(Planner).Plan([]*Texture{seen(held, 0, share), seen(rival, 0, 0.1)}, 140*mib, false)
		// With its bonus, it is worth 0.4 at first, and so as much as its rival after two half-lives.
		if frame < 2*halfLife-4 && held.Target != 0 || frame > 2*halfLife+4 && rival.Target != 0 {
			t.Fatalf("in frame %d, the sides are %v", frame, sides(held, rival))
		}
	}
}

func TestNewTexturesStartAtASizeThatLeavesHalfTheBudget(t *testing.T) {
	var added []*Texture
	for range 128 {
		added = append(added, square(4096))
	}
	for room, want := range map[int]int{512 * mib: 512, 50 * mib: 256, 0: 64} {
		if Admit(added, nil, 512*mib, room); 4096>>added[0].Top != want {
			t.Errorf("with room for %d MiB, the side is %d, want %d", room/mib, 4096>>added[0].Top, want)
		}
	}
}

func TestAnyPlanFitsAndIgnoresTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) *Texture {
			m := square(rapid.IntRange(1, 16384).Draw(t, "side"))
			m.Top, m.Cutout = rapid.IntRange(0, m.Tail()).Draw(t, "top"), rapid.Bool().Draw(t, "cutout")
			return seen(m, rapid.IntRange(0, MaxLevels-1).Draw(t, "level"), rapid.Float32Range(0, 1).Draw(t, "share"))
		}), 1, 12).Draw(t, "textures")
		budget, afresh := rapid.IntRange(mib, 4000*mib).Draw(t, "budget"), rapid.Bool().Draw(t, "afresh")
		var p Planner
		p.Plan(all, budget, afresh)
		want, total, spare := sides(all...), 0, 0
		for _, m := range all {
			if total += m.Bytes[m.Target]; m.Target < m.Tail() {
				spare = max(spare, m.Bytes[m.Target+1])
			}
		}
		reversed := slices.Clone(all)
		slices.Reverse(reversed)
		if p.Plan(reversed, budget, afresh); total+spare > budget || !slices.Equal(sides(all...), want) {
			t.Fatalf("%v take %d and %d more of %d bytes; reversed, they are %v", want, total, spare, budget, sides(all...))
		}
	})
}

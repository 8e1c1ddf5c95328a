package scaling

// Shedding is a second way to save time, for when the width has none left to give. The estimator
// never sees it: each frame is taken back to what it would have cost with nothing shed. So the scene
// widens only into room that remains once all the work is back, and the two cannot trade with each other.
type shedding struct {
	share float64
	roomy int // Frames in a row in which less would have done.
}

const (
	// The share of a frame that shedding all is taken to save. Feedback makes up for any true share
	// under twice this, so it is set high.
	fullSaving = 0.4

	// Shedding aims this far under the time that starts it, and eases only with room for the second.
	// What it saves is known less well than what width does, so both are wider than those of the scale.
	shedSlack, shedRoom = 0.02, 0.06

	mostShedStep = 0.25 // In one frame, but for the first of a shot.
	calmFrames   = 20
	// Work comes back by a share of what could, in each frame.
	easeShare           = 0.1
	leastEase, mostEase = 0.005, 0.04
)

// kept is the share of its time that a frame still takes.
func kept(shed float64) float64 { return 1 - fullSaving*shed }

// steer takes the forecast at the least width with nothing shed, and the most that it may be.
// With atOnce, the reason for the present share is gone, or the picture is about to change anyway.
func (s *shedding) steer(forecastMS, limitMS float64, atOnce bool) {
	needed := func(slack float64) float64 { return clamp((1-limitMS/(1+slack)/forecastMS)/fullSaving, 0, 1) }
	least, aim, most := needed(0), needed(shedSlack), needed(shedRoom)
	if aim == 0 {
		most = 0 // The rest of the room is for width to take.
	}
	switch {
	case atOnce && least == 0:
		*s = shedding{}
	case atOnce:
		*s = shedding{share: aim}
	case s.share < least:
		*s = shedding{share: min(aim, s.share+mostShedStep)}
	case s.share <= most, s.roomy == 0 && most > 0 && s.share < most+mostEase: // Too little to start for.
		s.roomy = 0
	case s.roomy < calmFrames:
		s.roomy++
	default:
		s.share = max(s.share-clamp(easeShare*(s.share-most), leastEase, mostEase), most)
	}
}

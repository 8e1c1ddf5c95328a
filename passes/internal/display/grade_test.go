package display

import (
	"testing"

	"github.com/keel/keel/hdr"
	"github.com/keel/keel/internal/render/grading"
	"github.com/keel/keel/settings"
)

func TestANeutralGradeTakesNoStepAndAFullOneAllocatesNothing(t *testing.T) {
	s := settings.Campaign()
	if g := newGrading(&s, grading.Summary{}); g.Looks[0].Steps|g.Looks[1].Steps != 0 {
		t.Errorf("the steps are %b and %b", g.Looks[0].Steps, g.Looks[1].Steps)
	}
	s.Temperature, s.Saturation, s.Gain[0] = 5000, 1.5, 1.1
	lut := grading.Summarize(&hdr.LUT{Input: hdr.ACEScct, Curve: hdr.Table{Size: 2, Max: [3]float32{1, 1, 1}, Values: [][3]float32{{}, {1, 1, 1}}}})
	var g Grading
	allocations := testing.AllocsPerRun(5, func() { g = newGrading(&s, lut) })
	if allocations > 0 || g.Looks[1].Steps != StepLight|StepLUTBeforeToneMap|StepLiftGammaGain|StepSaturation {
		t.Errorf("the steps are %b, after %v allocations", g.Looks[1].Steps, allocations)
	}
}

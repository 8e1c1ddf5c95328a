package report

import (
	"cmp"
	"slices"
)

// Cut is the first frame after one, beside the frames of its shot.
type Cut struct {
	Frame int `json:"frame"`
	// Shot indexes the workload's shots.
	Shot     int     `json:"shot"`
	GPUMS    float64 `json:"gpu_ms"`
	MedianMS float64 `json:"shot_median_gpu_ms"`
	// Ratio is GPUMS over MedianMS.
	Ratio float64 `json:"ratio"`
	// Occluded is the frame's count, and OccludedNext that of the one after it in the shot.
	Occluded     int `json:"occluded"`
	OccludedNext int `json:"occluded_next"`
}

// findCuts also takes a jump that the renderer was not told of.
func findCuts(rows []Row) (cuts []Cut) {
	for i := range rows {
		first := &rows[i]
		if !first.Cut && !first.Jump {
			continue
		}
		shot := []float64{first.GPUMS}
		for next := i + 1; next < len(rows) && !rows[next].Cut && !rows[next].Jump && rows[next].Shot == first.Shot; next++ {
			shot = append(shot, rows[next].GPUMS)
		}
		cut := Cut{
			Frame: first.Frame, Shot: first.Shot, GPUMS: first.GPUMS, MedianMS: Median(shot),
			Occluded: first.Occluded, OccludedNext: rows[i+min(len(shot)-1, 1)].Occluded,
		}
		if cut.MedianMS > 0 {
			cut.Ratio = cut.GPUMS / cut.MedianMS
		}
		cuts = append(cuts, cut)
	}
	return cuts
}

// WorstCuts returns the few with the highest ratios, from the worst.
func (s *Summary) WorstCuts() []Cut {
	const most = 12
	worst := slices.SortedStableFunc(slices.Values(s.Cuts), func(a, b Cut) int { return cmp.Compare(b.Ratio, a.Ratio) })
	return worst[:min(len(worst), most)]
}

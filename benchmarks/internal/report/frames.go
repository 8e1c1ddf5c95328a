package report

import "github.com/keel/keel/internal/app/workload"

// Row is one frame's own figures.
type Row struct {
	workload.Moment
	GPUMS, CPUMS, FixedMS, ScaledMS, Scale, Shed float64
	// UpdateMS is the CPU's time before Render: for animation, the sequence and significance.
	UpdateMS float64

	SceneSize                               [2]int
	Occluded, Triangles, Lights, ShadowMaps int
	// OcclusionReset is why occlusion history was dropped, if it was.
	OcclusionReset string
}

// fullWidthMS estimates the frame's GPU time at scale 1. It is too high for a narrowed frame,
// by the work that did not shrink with it.
func (r *Row) fullWidthMS() float64 { return r.FixedMS + r.ScaledMS }

func (r *Row) missed(budgetMS float64) bool { return budgetMS > 0 && max(r.GPUMS, r.CPUMS) > budgetMS }

// wholeMS is the time from frame to frame that a game would have, whose CPU and GPU work side by side.
func (r *Row) wholeMS() float64 { return max(r.GPUMS, r.CPUMS+r.UpdateMS) }

func (r *Row) missedWithUpdate(budgetMS float64) bool { return budgetMS > 0 && r.wholeMS() > budgetMS }

// Summary is what the frames add up to.
type Summary struct {
	Frames int `json:"frames"`
	// BudgetMS is 0 if there was none, and no frame then counts as missed.
	BudgetMS      float64 `json:"budget_ms"`
	Missed        int     `json:"missed"`
	MissedPercent float64 `json:"missed_percent"`
	// NativePercent is the share of the frames that were drawn at full width.
	NativePercent float64 `json:"native_percent"`
	MeanScale     float64 `json:"mean_scale"`
	LeastScale    float64 `json:"least_scale"`
	// ShedPercent is the share of the frames in which rays and detail gave way, and MostShed by how much at most.
	ShedPercent float64     `json:"shed_percent"`
	MostShed    float64     `json:"most_shed"`
	GPUMS       Percentiles `json:"gpu_ms"`
	CPUMS       Percentiles `json:"cpu_ms"`
	UpdateMS    Percentiles `json:"update_ms"`
	// CalmGPUMS is the median of the frames outside spikes.
	CalmGPUMS     float64 `json:"calm_gpu_ms"`
	LeastOccluded int     `json:"least_occluded"`
	MostOccluded  int     `json:"most_occluded"`
	// WorstCutRatio is the highest Ratio of the Cuts, or 0 if there are none.
	WorstCutRatio float64 `json:"worst_cut_ratio"`
	Cuts          []Cut   `json:"cuts,omitempty"`
}

// Record keeps at least one frame, and all that follows from them. The workload must have their shots.
func (r *Report) Record(rows []Row, budgetMS float64) {
	r.Rows, r.Summary, r.Pacing = rows, summarize(rows, budgetMS), pacingOf(rows, budgetMS)
}

func summarize(rows []Row, budgetMS float64) Summary {
	s := Summary{Frames: len(rows), BudgetMS: budgetMS, LeastScale: 1, LeastOccluded: rows[0].Occluded, Cuts: findCuts(rows)}
	var gpu, cpu, update, calm []float64
	var native, shed, scales float64
	for i := range rows {
		r := &rows[i]
		gpu, cpu, update = append(gpu, r.GPUMS), append(cpu, r.CPUMS), append(update, r.UpdateMS)
		s.LeastOccluded, s.MostOccluded = min(s.LeastOccluded, r.Occluded), max(s.MostOccluded, r.Occluded)
		if r.Phase == workload.Calm {
			calm = append(calm, r.GPUMS)
		}
		if r.missed(budgetMS) {
			s.Missed++
		}
		if r.Scale == 1 {
			native++
		}
		if s.MostShed = max(s.MostShed, r.Shed); r.Shed > 0 {
			shed++
		}
		scales += r.Scale
		s.LeastScale = min(s.LeastScale, r.Scale)
	}
	frames := float64(len(rows))
	s.MissedPercent, s.NativePercent, s.MeanScale = 100*float64(s.Missed)/frames, 100*native/frames, scales/frames
	s.ShedPercent = 100 * shed / frames
	s.GPUMS, s.CPUMS, s.UpdateMS, s.CalmGPUMS = percentiles(gpu), percentiles(cpu), percentiles(update), Median(calm)
	for _, cut := range s.Cuts {
		s.WorstCutRatio = max(s.WorstCutRatio, cut.Ratio)
	}
	return s
}

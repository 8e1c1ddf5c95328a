package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/keel/keel/internal/app/workload"
)

// Row is one frame's own figures.
type Row struct {
	workload.Moment
	GPUMS, CPUMS, FixedMS, ScaledMS, Scale float64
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

// Summary is what the frames add up to.
type Summary struct {
	Frames int `json:"frames"`
	// BudgetMS is 0 if there was none, and no frame then counts as missed.
	BudgetMS      float64 `json:"budget_ms"`
	Missed        int     `json:"missed"`
	MissedPercent float64 `json:"missed_percent"`
	// NativePercent is the share of the frames that were drawn at full width.
	NativePercent float64     `json:"native_percent"`
	MeanScale     float64     `json:"mean_scale"`
	LeastScale    float64     `json:"least_scale"`
	GPUMS         Percentiles `json:"gpu_ms"`
	CPUMS         Percentiles `json:"cpu_ms"`
	UpdateMS      Percentiles `json:"update_ms"`
	// CalmGPUMS is the median of the frames outside spikes.
	CalmGPUMS     float64 `json:"calm_gpu_ms"`
	LeastOccluded int     `json:"least_occluded"`
	MostOccluded  int     `json:"most_occluded"`
	// WorstCutRatio is the highest Ratio of the Cuts, or 0 if there are none.
	WorstCutRatio float64 `json:"worst_cut_ratio"`
	Cuts          []Cut   `json:"cuts,omitempty"`
}

// Summarize adds up at least one frame.
func Summarize(rows []Row, budgetMS float64) Summary {
	s := Summary{Frames: len(rows), BudgetMS: budgetMS, LeastScale: 1, LeastOccluded: rows[0].Occluded, Cuts: findCuts(rows)}
	var gpu, cpu, update, calm []float64
	var native, scales float64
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
		scales += r.Scale
		s.LeastScale = min(s.LeastScale, r.Scale)
	}
	frames := float64(len(rows))
	s.MissedPercent, s.NativePercent, s.MeanScale = 100*float64(s.Missed)/frames, 100*native/frames, scales/frames
	s.GPUMS, s.CPUMS, s.UpdateMS, s.CalmGPUMS = percentiles(gpu), percentiles(cpu), percentiles(update), Median(calm)
	for _, cut := range s.Cuts {
		s.WorstCutRatio = max(s.WorstCutRatio, cut.Ratio)
	}
	return s
}

func (r *Report) writeCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "frame,gpu_ms,cpu_ms,scale,scene_width,scene_height,fixed_ms,scaled_ms,occluded,cut,missed,shot,phase,lights,triangles,shadow_maps,update_ms,occlusion_reset")
	bit := map[bool]int{true: 1}
	for i := range r.Rows {
		f := &r.Rows[i]
		fmt.Fprintf(out, "%d,%.6f,%.6f,%.6f,%d,%d,%.6f,%.6f,%d,%d,%d,%d,%s,%d,%d,%d,%.6f,%s\n",
			f.Frame, f.GPUMS, f.CPUMS, f.Scale, f.SceneSize[0], f.SceneSize[1], f.FixedMS, f.ScaledMS, f.Occluded,
			bit[f.Cut], bit[f.missed(r.BudgetMS)], f.Shot, f.Phase, f.Lights, f.Triangles, f.ShadowMaps, f.UpdateMS, f.OcclusionReset)
	}
	return out.Flush()
}

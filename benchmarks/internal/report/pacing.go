package report

import "slices"

// Pacing is how evenly the frames came. A frame's time here is the longer of the GPU's and the CPU's,
// with the scene's update.
type Pacing struct {
	MissedWithUpdate        int     `json:"missed_with_update"`
	MissedWithUpdatePercent float64 `json:"missed_with_update_percent"`
	// MeanFPS is the rate that all the frames would run at, Low1FPS that of the slowest 1%, and
	// Low01FPS that of the slowest 0.1%. Each takes at least one frame.
	MeanFPS  float64 `json:"mean_fps"`
	Low1FPS  float64 `json:"low_1_fps"`
	Low01FPS float64 `json:"low_0_1_fps"`
	// StutterPercent is the share of the frames that took over 1.5 times the median of those around them.
	// WorstStutter is the highest such ratio.
	StutterPercent float64       `json:"stutter_percent"`
	WorstStutter   float64       `json:"worst_stutter"`
	Shots          []ShotSummary `json:"shots"`
	Curves         Curves        `json:"curves"`
}

// ShotSummary is what the frames of one shot add up to, over all the times that it was played.
type ShotSummary struct {
	// Shot indexes the workload's shots.
	Shot      int         `json:"shot"`
	Frames    int         `json:"frames"`
	Missed    int         `json:"missed"`
	MeanScale float64     `json:"mean_scale"`
	GPUMS     Percentiles `json:"gpu_ms"`
	CPUMS     Percentiles `json:"cpu_ms"`
	Low1FPS   float64     `json:"low_1_fps"`
}

const stutterRatio, stutterNeighbours = 1.5, 8

func gpuMS(f *Row) float64 { return f.GPUMS }
func cpuMS(f *Row) float64 { return f.CPUMS }

func pacingOf(rows []Row, budgetMS float64) *Pacing {
	times := Series(rows, (*Row).wholeMS)
	p := &Pacing{
		MeanFPS: slowestFPS(times, 1), Low1FPS: slowestFPS(times, 100), Low01FPS: slowestFPS(times, 1000),
		Shots: summarizeShots(rows, budgetMS), Curves: curvesOf(rows, budgetMS),
	}
	var stutters int
	for i, ms := range times {
		if rows[i].missedWithUpdate(budgetMS) {
			p.MissedWithUpdate++
		}
		// With the frame itself in the middle, a step in the load is no stutter.
		if usual := Median(times[max(i-stutterNeighbours, 0):min(i+stutterNeighbours+1, len(times))]); usual > 0 {
			if p.WorstStutter = max(p.WorstStutter, ms/usual); ms > stutterRatio*usual {
				stutters++
			}
		}
	}
	frames := float64(len(rows))
	p.MissedWithUpdatePercent, p.StutterPercent = 100*float64(p.MissedWithUpdate)/frames, 100*float64(stutters)/frames
	return p
}

// slowestFPS returns the rate of the slowest frame in each so many, or 0 if they took no time.
func slowestFPS(times []float64, oneIn int) float64 {
	sorted := slices.Sorted(slices.Values(times))
	if ms := Mean(sorted[len(sorted)-max(len(sorted)/oneIn, 1):]); ms > 0 {
		return 1000 / ms
	}
	return 0
}

func summarizeShots(rows []Row, budgetMS float64) (shots []ShotSummary) {
	var byShot [][]Row
	for _, row := range rows {
		for row.Shot >= len(byShot) {
			byShot = append(byShot, nil)
		}
		byShot[row.Shot] = append(byShot[row.Shot], row)
	}
	for shot, rows := range byShot {
		if len(rows) > 0 {
			s := summarize(rows, budgetMS)
			shots = append(shots, ShotSummary{shot, s.Frames, s.Missed, s.MeanScale, s.GPUMS, s.CPUMS, slowestFPS(Series(rows, (*Row).wholeMS), 100)})
		}
	}
	return shots
}

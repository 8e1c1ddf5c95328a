package report

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/keel/keel/internal/app/workload"
	"github.com/keel/keel/internal/base/inputfile"
	"github.com/keel/keel/internal/base/limits"
)

// writeCSV writes no text that came from a user, which a spreadsheet might run as a formula.
func (r *Report) writeCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "frame,gpu_ms,cpu_ms,scale,scene_width,scene_height,fixed_ms,scaled_ms,occluded,cut,missed,shot,phase,lights,triangles,shadow_maps,update_ms,occlusion_reset,missed_with_update,shed")
	bit := map[bool]int{true: 1}
	for i := range r.Rows {
		f := &r.Rows[i]
		fmt.Fprintf(out, "%d,%.6f,%.6f,%.6f,%d,%d,%.6f,%.6f,%d,%d,%d,%d,%s,%d,%d,%d,%.6f,%s,%d,%.6f\n",
			f.Frame, f.GPUMS, f.CPUMS, f.Scale, f.SceneSize[0], f.SceneSize[1], f.FixedMS, f.ScaledMS, f.Occluded,
			bit[f.Cut], bit[f.missed(r.BudgetMS)], f.Shot, f.Phase, f.Lights, f.Triangles, f.ShadowMaps, f.UpdateMS, f.OcclusionReset,
			bit[f.missedWithUpdate(r.BudgetMS)], f.Shed)
	}
	return out.Flush()
}

// pacingFromCSV finds what an older report lacks in its table of frames. It returns nil if the file
// is missing, or is that of another run.
func (r *Report) pacingFromCSV(path string) *Pacing {
	text, err := inputfile.ReadText(nil, path, limits.TableBytes)
	if err != nil {
		return nil
	}
	var header []string
	var rows []Row
	table, sound := inputfile.NewCSV(text, "gpu_ms"), true
	for cells := range table.Rows() {
		if header == nil {
			header = cells
			continue
		}
		cell := func(name string) string {
			if i := slices.Index(header, name); i >= 0 && i < len(cells) {
				return cells[i]
			}
			return ""
		}
		number := func(name string) float64 {
			x, err := table.Number(cell(name))
			sound = sound && err == nil && x >= 0 && x <= largestNumber
			return x
		}
		row := Row{
			Moment: workload.Moment{Frame: len(rows), Shot: int(number("shot")), Cut: number("cut") != 0},
			GPUMS:  number("gpu_ms"), CPUMS: number("cpu_ms"), UpdateMS: number("update_ms"), FixedMS: number("fixed_ms"), ScaledMS: number("scaled_ms"),
			Scale: number("scale"), Occluded: int(number("occluded")),
		}
		for row.Phase < workload.Squall && row.Phase.String() != cell("phase") {
			row.Phase++
		}
		if rows = append(rows, row); !sound || row.Shot >= len(r.Workload.Shots) || len(rows) > r.Frames {
			return nil
		}
	}
	if len(rows) != r.Frames || len(rows) == 0 || math.Abs(slices.Max(Series(rows, gpuMS))-r.GPUMS.Max) > 1e-6 {
		return nil
	}
	return pacingOf(rows, r.BudgetMS)
}

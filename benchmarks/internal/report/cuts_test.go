package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/keel/keel/internal/app/workload"
)

func TestCutsAreJudgedByTheirOwnShots(t *testing.T) {
	var rows []Row
	for i, ms := range []float64{50, 3, 2, 2, 8, 10, 10, 4} {
		moment := workload.Moment{Frame: i, Shot: (i + 2) / 3, Cut: i == 1 || i == 7, Jump: i == 4}
		rows = append(rows, Row{Moment: moment, GPUMS: ms, Scale: 1, Occluded: 990 + i})
	}
	r := &Report{Workload: Workload{Shots: make([]Shot, 4)}}
	r.Record(rows, 0)
	want := []Cut{{1, 1, 3, 2, 1.5, 991, 992}, {4, 2, 8, 10, 0.8, 994, 995}, {7, 3, 4, 4, 1, 997, 997}}
	if !slices.Equal(r.Cuts, want) || r.WorstCutRatio != 1.5 || r.LeastOccluded != 990 || r.MostOccluded != 997 {
		t.Errorf("got %+v", r.Summary)
	}
	var page strings.Builder
	if err := (view{Report: r}).writePage(&page); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"Worst cut</dt><dd>1.50", "Occluded instances, by frame"} {
		if !strings.Contains(page.String(), text) {
			t.Errorf("the page lacks %q", text)
		}
	}
}

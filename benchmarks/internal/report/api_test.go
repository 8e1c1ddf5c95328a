package report

import (
	"strings"
	"testing"

	"github.com/keel/keel/internal/test/apitest"
)

func TestPromises(t *testing.T) {
	var header strings.Builder
	if err := new(Report).writeCSV(&header); err != nil {
		t.Fatal(err)
	}
	lines := apitest.JSON[Report]("report.json:")
	for column := range strings.SplitSeq(strings.TrimSpace(header.String()), ",") {
		lines = append(lines, "frames.csv: "+column)
	}
	apitest.Check(t, "../../../api/report.txt", lines)
}

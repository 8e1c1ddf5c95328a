package report

import (
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
)

//go:embed page.html page.css
var pageFiles embed.FS

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"mib":     func(bytes uint64) string { return fmt.Sprintf("%.1f MiB", mebibytes(bytes)) },
	"percent": func(part, whole float64) float64 { return tenths(100 * part / whole) },
	"plus":    func(a, b float64) float64 { return a + b },
	"jpeg": func(data []byte) template.URL {
		return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(data))
	},
}).ParseFS(pageFiles, "page.html", "page.css"))

type page struct {
	*Report
	Time, Scale, Occluded, Percentile *chart
	Lanes                             []lane
	MemoryBars                        []memoryBar
}

type memoryBar struct {
	Name  string
	Bytes uint64
	Width float64 // In percent of the longest.
}

func (r *Report) writePage(w io.Writer) error {
	m := &r.Memory
	bars := []memoryBar{
		{Name: "Vulkan, in all", Bytes: m.Device},
		{Name: "Transient targets", Bytes: m.Transient},
		{Name: "The same, if none were aliased", Bytes: m.Unaliased},
		{Name: "Go heap", Bytes: m.GoHeap},
	}
	for i := range bars {
		bars[i].Width = tenths(100 * float64(bars[i].Bytes) / float64(max(m.Device, m.Unaliased, m.GoHeap, 1)))
	}
	return pageTemplate.Execute(w, page{r, r.timeChart(), r.scaleChart(), r.occludedChart(), r.percentileChart(), r.lanes(), bars})
}

package lighting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/keel/keel/internal/data/lightmap"
)

// Report says where a bake's memory went.
type Report struct {
	// Density is in texels a metre, and ProbeSpacing in metres, as they came to fit the memory.
	Density, ProbeSpacing float32
	// Width and Height are the lightmap's. Texels counts those that show some surface.
	Width, Height, Texels int
	Probes                int
	// These are on a device.
	LightmapBytes, ProbeBytes int
	// Nodes have the largest first.
	Nodes []NodeReport
	// Warnings list what was left out, one line each.
	Warnings []string
}

// NodeReport is one node's part of the lightmap.
type NodeReport struct {
	Name string
	// Area is in square metres. It counts both sides of a mesh that has a double-sided material.
	Area  float64
	Bytes int
	// Unwrapped says that the baker made its coordinates, and did not use the mesh's own.
	Unwrapped bool
}

func (b *baker) warn(format string, args ...any) {
	b.report.Warnings = append(b.report.Warnings, fmt.Sprintf(format, args...))
}

// reportMemory notes the memory of the sheets, once they are placed.
func (b *baker) reportMemory() {
	r, m := &b.report, &b.file.Lightmap
	r.Density, r.Width, r.Height, r.LightmapBytes = b.Density, m.Width, m.Height, m.Width*m.Height*lightmap.TexelBytes
	for _, s := range b.sheets {
		if !s.back {
			r.Nodes = append(r.Nodes, NodeReport{Name: b.survey.Meshes[s.node].Label(), Unwrapped: s.own == nil})
		}
		n := &r.Nodes[len(r.Nodes)-1]
		n.Area, n.Bytes = n.Area+s.area, n.Bytes+len(s.raster.Texels)*lightmap.TexelBytes
	}
	slices.SortStableFunc(r.Nodes, func(a, b NodeReport) int { return cmp.Compare(b.Bytes, a.Bytes) })
}

// String returns the report as a table.
func (r Report) String() string {
	var text strings.Builder
	total := r.LightmapBytes + r.ProbeBytes
	fmt.Fprintf(&text, "%.2f MB on the device\n", float64(total)/1e6)
	fmt.Fprintf(&text, "lightmap: %.3g texels a metre, %d×%d, of which %d show a surface\n", r.Density, r.Width, r.Height, r.Texels)
	fmt.Fprintf(&text, "probes: %d, %.3g m apart\n", r.Probes, r.ProbeSpacing)
	for _, warning := range r.Warnings {
		fmt.Fprintln(&text, "warning:", warning)
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\nMB\tshare\tm²\tcoordinates\t\n")
	row := func(bytes int, area, coordinates, name string) {
		fmt.Fprintf(table, "%.2f\t%.1f%%\t%s\t%s\t  %s\n", float64(bytes)/1e6, 100*float64(bytes)/float64(max(total, 1)), area, coordinates, name)
	}
	between := r.LightmapBytes
	for _, n := range r.Nodes {
		row(n.Bytes, fmt.Sprintf("%.1f", n.Area), [...]string{"own", "unwrapped"}[index(n.Unwrapped)], n.Name)
		between -= n.Bytes
	}
	row(between, "", "", "(between nodes)")
	row(r.ProbeBytes, "", "", "(probes)")
	_ = table.Flush() // A Builder takes all.
	return text.String()
}

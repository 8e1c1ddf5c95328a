package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
)

//go:embed page.html page.css
var pageFiles embed.FS

//go:embed hover.js
var hoverSource string

// hoverScript has the line ends that a browser hashes, whatever those of the checkout.
var hoverScript = strings.ReplaceAll(hoverSource, "\r", "")

var pageTemplate = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"mib":     func(bytes uint64) string { return fmt.Sprintf("%.1f MiB", mebibytes(bytes)) },
	"percent": func(part, whole float64) float64 { return tenths(100 * part / whole) },
	"plus":    func(a, b float64) float64 { return a + b },
	"median":  Median,
	"purpose": purposeOf,
	"jpeg": func(data []byte) template.URL {
		return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(data))
	},
	"script": func() template.JS { return template.JS(hoverScript) },
	"scriptHash": func() string {
		sum := sha256.Sum256([]byte(hoverScript))
		return base64.StdEncoding.EncodeToString(sum[:])
	},
}).ParseFS(pageFiles, "page.html", "page.css"))

func (v view) writePage(w io.Writer) error { return pageTemplate.Execute(w, v) }

// Tone is the class that colours the headline.
func (v view) Tone() string {
	switch {
	case !v.Diff && v.Held():
		return "good"
	case !v.Diff && v.BudgetMS > 0:
		return "bad"
	case v.Diff && len(v.Comparison.Costs) > 0 && len(v.Mismatches(v.Comparison.baseline)) == 0:
		return v.Comparison.gpuTotal().tone()
	}
	return ""
}

func (c Change) tone() string {
	switch {
	case !c.Clear():
		return ""
	case c.Now > c.Baseline:
		return "bad"
	}
	return "good"
}
